"""What the refiner may not change: the map decides the subject, and it only the outline."""

import cv2
import numpy as np

from standout.arrays import Bytes, Mask, SaliencyMap
from standout.subject.shapes import grown, joined, parts_of
from standout.vision.scaling import resize, size_of

INWARD, OUTWARD = 14, 24
"""How far the outline may move, in pixels of the first pass."""
OPEN_WORK = 2.2
"""A straight outline crosses a window once. Where a map's crosses it this often, gaps may open."""
NARROW = 3
"""Half the width of such a gap, at most."""
_FADE = 0.3  # The last share of that way, over which the refiner's freedom ends.
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_FAINT = 8  # Levels of alpha that count as none, or as all.
_MOST_LOST = 0.75  # Of a separate part of the map, or of a hole in it.
_CEILING = np.interp(np.arange(256), (0, 128, 160), (0, 128, 255)).astype(np.uint8)
_UNDECIDED = 64
_SURE = 230  # A hole that the map is less sure of may be filled.


def confine(alpha: Bytes, belief: Bytes, scale: float) -> Bytes:
    """Return alpha without new holes, loose specks, lost parts or changes far from the outline.

    `scale` is the number of pixels here to one of the first pass.
    """
    lace = open_work(belief > 127, scale)
    belief = _without_doubtful_holes(belief, lace)
    inside = belief > 127
    narrow = round(NARROW * scale)
    gaps = lace & ~grown(~grown(alpha > 127, narrow), 2 * narrow)
    alpha = np.maximum(alpha, deep_in(inside, INWARD * scale) * ~gaps)
    alpha = np.minimum(alpha, ~deep_in(~inside, OUTWARD * scale))
    alpha = ~(~alpha * joined(~alpha > _FAINT, ~inside | gaps))
    alpha = _without_wide_holes(alpha, inside, narrow)
    alpha *= joined(alpha > _FAINT, inside)
    alpha = _with_every_part(alpha, belief, 127)
    return ~_with_every_part(~alpha, ~belief, _SURE)


def within_map(alpha: Bytes, belief: SaliencyMap) -> Bytes:
    """Return alpha, but outside the map's outline never more than the map."""
    levels = resize(np.asarray(cv2.convertScaleAbs(belief, alpha=255), np.uint8), size_of(alpha))
    return np.minimum(alpha, cv2.LUT(levels, _CEILING))


def open_work(inside: Mask, scale: float) -> Mask:
    """Return where a subject is not solid, such as foliage, spokes or loose hair."""
    side = 2 * round(OUTWARD * scale) + 1
    pixels = inside.view(np.uint8)
    outline = cv2.dilate(pixels, _CROSS) - pixels
    return cv2.boxFilter(outline, cv2.CV_16U, (side, side), normalize=False) > OPEN_WORK * side


def _without_doubtful_holes(belief: Bytes, lace: Mask) -> Bytes:
    """Fill each hole in which the map stays undecided: the tracer would only widen it."""
    outside, decided = belief <= 127, (belief < _UNDECIDED) | lace
    decided[[0, -1]] = decided[:, [0, -1]] = True
    return np.where(outside & ~joined(outside, decided), np.uint8(255), belief)


def _without_wide_holes(alpha: Bytes, inside: Mask, reach: int) -> Bytes:
    """Fill each wide opening that the map lacks, even if a crack joins it to the background."""
    cores = ~grown(alpha > 127, reach)
    if not (cores & inside).any():
        return alpha
    holes = cores & ~joined(cores, ~inside)
    return np.where(grown(holes, 3 * reach) & inside, np.uint8(255), alpha)


def _with_every_part(alpha: Bytes, belief: Bytes, level: int) -> Bytes:
    """Put back each separate part of the map that rises above a level, if most of it is gone."""
    inside = belief > 127
    gone = inside & (alpha <= 127)
    count, _ = cv2.connectedComponents(inside.view(np.uint8))
    if count <= 2 and np.count_nonzero(gone) <= _MOST_LOST * np.count_nonzero(inside):
        return alpha  # The usual case, which needs no statistics.
    labels, statistics = parts_of(inside)
    lost = np.bincount(labels[gone], minlength=len(statistics))
    for part in np.flatnonzero(lost > _MOST_LOST * statistics[:, cv2.CC_STAT_AREA]):
        left, top, width, height, _ = statistics[part]
        box = np.s_[top : top + height, left : left + width]
        if belief[box][own := labels[box] == part].max() > level:
            np.copyto(alpha[box], belief[box], where=own)
    return alpha


def deep_in(region: Mask, reach: float) -> Bytes:
    """Return 255 from `reach` within the region, and 0 until shortly before that."""
    depth = cv2.distanceTransform(region.view(np.uint8), cv2.DIST_L2, 3)
    rise = (depth - (1 - _FADE) * reach).clip(0, _FADE * reach)
    return np.asarray(cv2.convertScaleAbs(rise, alpha=255 / (_FADE * reach)), np.uint8)
