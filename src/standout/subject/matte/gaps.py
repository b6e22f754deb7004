"""A plain backdrop, where it shows through foliage, mesh or curls that the map has filled.

Its colour alone would also take a white pot or a label, so several signs have to agree.
"""

import cv2
import numpy as np

from standout.arrays import Bytes, Mask, RGBImage
from standout.subject.matte.filling import spread
from standout.subject.matte.limits import open_work
from standout.subject.shapes import grown, joined
from standout.vision.scaling import resize, scaled, size_of

WIDEST = 14
"""Half the width of a gap, at most, in pixels of the first pass."""
_LEAST_LACE = 0.01  # As a share of the subject.
_SURE = 252  # A map doubts real gaps a little, and stripes or lettering not at all.
_LEAST_GAPS = 10
_PLAIN = 12  # The levels by which most of such a backdrop differs from its smoothed self.
_APART = 30  # The levels by which most strands differ from it.
_SHADE = 0.2  # How far the backdrop in a gap may be towards the strands' colour.
_PURE = 0.88  # Of what is nearer to the backdrop than to the strands, the share that is so pure.


def keyed(image: RGBImage, belief: Bytes, alpha: Bytes) -> Bytes | None:
    """Return the most opacity that each pixel may have, or None if no gap is certain.

    `alpha` is the first pass's, and the image may be larger.
    """
    inside, size = alpha > 127, size_of(image)
    lace = open_work(inside, 1)
    clear, strands = ~grown(alpha > 8, 2), lace & (alpha > 200) & grown(~inside, 2)
    beside = clear & grown(lace, WIDEST)
    if (lace & inside).sum() < _LEAST_LACE * inside.sum() or not (beside.any() and strands.any()):
        return None
    fine = _from_backdrop(image, clear)
    rough = resize(fine, size_of(alpha))
    least, contrast = np.percentile(rough[strands], (10, 50))
    if np.percentile(rough[beside], 90) > _PLAIN or least < _APART:
        return None
    work = joined(lace | open_work(inside & (rough > contrast / 2), 1), lace & inside)
    pale = (fine < contrast / 2) & _enlarged(inside, size)
    pale &= ~joined(pale, ~grown(~pale, round(WIDEST * len(image) / len(alpha))))
    pale, pure = joined(pale, _enlarged(grown(work, WIDEST), size)), fine < _SHADE * contrast
    middles = ~grown(~pale, 1)
    if cv2.connectedComponents((middles & pure).view(np.uint8))[0] <= _LEAST_GAPS:
        return None
    if pure[middles].mean() < _PURE or np.median(resize(belief, size)[middles]) >= _SURE:
        return None
    gaps = grown(joined(pale, pure), 1)
    return np.where(gaps, cv2.convertScaleAbs(fine, alpha=255 / contrast), np.uint8(255))


def _from_backdrop(image: RGBImage, clear: Mask) -> Bytes:
    """Return how far each pixel is from the backdrop, which is known where the mask says."""
    cells = scaled(size_of(clear), 1 / 8)
    known = resize(clear * np.uint8(255), cells) == 255
    backdrop = cv2.convertScaleAbs(spread(resize(image, cells), known.astype(np.float32)))
    return np.maximum.reduce(cv2.split(cv2.absdiff(image, resize(backdrop, size_of(image)))))


def _enlarged(mask: Mask, size: tuple[int, int]) -> Mask:
    return cv2.resize(mask.view(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT).view(bool)
