"""A picture's own alpha: whether it is a cut-out already, and how it meets the matte."""

import cv2
import numpy as np

from standout.arrays import Bytes, Mask, SaliencyMap, Size
from standout.box import Box
from standout.subject.matte import alpha_of, foreground
from standout.subject.shapes import grown, nearest
from standout.vision.scaling import fitted, resize, size_of

HAZE = 0.08  # Opacity up to this share of the picture's greatest does not count as something.
_FRAME_FILL = 0.95  # Of its box, at least, for a photo with bars or rounded corners.
_ALL = 0.95  # Of what is visible. A subject this large is a boxy thing, trimmed to its outline.
_OUTLINE_SIDE = 1024
_RIM = 3  # How far short of a transparent edge a method's outline may stop, in pixels of its map.


def visible(alpha: Bytes) -> Bytes:
    """Return 255 where there is more than a haze, and 0 elsewhere."""
    return cv2.threshold(alpha, HAZE * alpha.max(), 255, cv2.THRESH_BINARY)[1]  # type: ignore[return-value]


def visible_box(alpha: Bytes) -> Box | None:
    """Return the box around all that is more than a haze."""
    left, top, width, height = cv2.boundingRect(visible(alpha))
    return Box(left, top, left + width, top + height) if width else None


def is_cut_out(alpha: Bytes) -> bool:
    """Tell a thing on transparency from a photo: a rectangle that spans the picture one way."""
    seen = visible(alpha)
    _, _, width, height = cv2.boundingRect(seen)
    spans = width == alpha.shape[1] or height == alpha.shape[0]
    return not (spans and cv2.countNonZero(seen) >= _FRAME_FILL * width * height)


def is_all_subject(alpha: Bytes, saliency: SaliencyMap) -> bool:
    """Tell whether a picture is cut out already, by its shape or because a map takes all of it."""
    if is_cut_out(alpha):
        return True
    seen = resize(visible(alpha), size_of(saliency)) > 127
    return bool((saliency[seen] > 0.5).sum() >= _ALL * seen.sum() > 0)


def own_outline(alpha: Bytes) -> SaliencyMap:
    """Return the map of a picture that is cut out already: all that can be seen of it."""
    return cells(alpha, fitted(size_of(alpha), _OUTLINE_SIDE)).astype(np.float32)


def cells(alpha: Bytes, size: Size) -> Mask:
    """Return the pixels of a map that hold anything visible, however thin."""
    return cv2.resize(visible(alpha), size, interpolation=cv2.INTER_AREA) > 0


def matte_of(pixels: Bytes, belief: SaliencyMap, **how: bool) -> Bytes:
    """Return what to keep of RGB or RGBA pixels. It draws no edge where they have their own."""
    if pixels.shape[2] == 3:
        return alpha_of(pixels, belief, **how)
    seen, inside = cells(pixels[..., 3], size_of(belief)), belief > 0.5
    if not (inside & seen).any():
        return np.zeros(pixels.shape[:2], np.uint8)
    if not (grown(inside & seen, 1) & seen & ~inside).any():  # Each visible part is in or out.
        whole = nearest(inside, seen) * np.uint8(255)
        return cv2.resize(whole, size_of(pixels), interpolation=cv2.INTER_NEAREST_EXACT)  # type: ignore[return-value]
    rim = grown(~seen, _RIM)
    extended = np.where(rim, nearest(belief, ~rim), belief) if not rim.all() else belief
    # What is thinner than the rim, such as lettering, keeps the belief that it has.
    extended = np.where(seen & ~grown(~rim, 2 * _RIM), belief, extended)
    return alpha_of(np.ascontiguousarray(pixels[..., :3]), extended, **how)


def opacity(pixels: Bytes, matte: Bytes) -> Bytes:
    """Return the cut-out's alpha, as a new array."""
    if pixels.shape[2] == 3:
        return matte.copy()
    return cv2.multiply(matte, pixels[..., 3], scale=1 / 255)  # type: ignore[return-value]


def cut_out(pixels: Bytes, matte: Bytes) -> Bytes:
    """Return RGBA with straight alpha; what is transparent is zero in every channel."""
    if pixels.shape[2] == 3:
        return foreground(pixels, matte)
    rgba = foreground(np.ascontiguousarray(pixels[..., :3]), matte)
    rgba[..., 3] = alpha = opacity(pixels, matte)
    return cv2.copyTo(rgba, alpha)  # type: ignore[return-value]
