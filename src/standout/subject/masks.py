"""Reading a user's own mask, however it was saved."""

import cv2
import numpy as np

from standout.arrays import Array, Bytes, SaliencyMap, Size
from standout.errors import ImageError, NothingSalient
from standout.images import Photo, Source, read
from standout.subject.objects import Subject, analysis_size, same_shape
from standout.subject.shapes import grown
from standout.subject.transparency import is_cut_out
from standout.vision.scaling import fitted, resize, size_of

_FEW = 32  # Up to this many levels are labels, not degrees.
_SPECK = 0.002  # What a user marks is meant, unless it is a slip of the hand.
_STRAY = 0.0005  # The share of pixels that compression may blacken beside a dark colour.
_SIDES = (400, 800, 2048)


def read_mask(mask: Source, photo: Photo) -> SaliencyMap:
    """Return the belief in what a mask of the photo marks."""
    if isinstance(mask, np.ndarray) and _is_plane(mask):
        name, marks = "the mask", mask if mask.ndim == 2 else np.squeeze(mask)
    else:
        picture = read(_as_picture(mask))
        name = str(picture.path or "the mask")
        marks = _marks(picture.seen(), name)
    _check_shape(size_of(marks), photo, name)
    belief = _coarsest(_degrees(marks, name))
    belief = resize(belief, analysis_size(size_of(belief), photo.size))
    if belief.max() <= 0.5:
        raise NothingSalient(f"{photo.name}: {name} marks nothing; mark the subject in white")
    return Subject(belief, photo.size, threshold=0.5, speck=_SPECK).belief


def _is_plane(array: Array) -> bool:
    """Tell whether an array is one number a pixel, as it is or as a model's batch of one."""
    return array.size > 0 and (array.ndim == 2 or array.ndim > 2 == np.squeeze(array).ndim)


def _as_picture(mask: Source) -> Source:
    if isinstance(mask, np.ndarray) and mask.dtype.kind in "bi":
        return mask.astype(int).clip(0, 255).astype(np.uint8)
    return mask


def _marks(pixels: Bytes, name: str) -> Array:
    """Return one number for each pixel, which is least where the mask marks nothing."""
    red, green, blue, *alpha = cv2.split(pixels)
    brightest, darkest = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    if alpha:
        shown = brightest[alpha[0] > 0]
        black_and_white = ((shown < 32) | (shown > 223)).mean() > 0.9 if shown.size else False
        if is_cut_out(pixels[..., 3]) or not (black_and_white and np.ptp(shown) > 127):
            return alpha[0]
    chroma = brightest - darkest
    tinted = np.count_nonzero(chroma > 3) > 0.1 * chroma.size  # Any grey picture may be a map.
    if tinted and _has_many_colours(pixels) and not _are_labels(brightest):
        raise ImageError(f"{name}: this looks like a photo; a mask is white on black")
    has_black = np.count_nonzero((brightest < 128) & (chroma < 32)) > _STRAY * chroma.size
    if darkest.max() > 223 and chroma.max() > 63 and not has_black:
        return chroma  # A colour, painted on white.
    return brightest


def _has_many_colours(pixels: Bytes) -> bool:
    """Tell whether a few colours fall far short of covering the picture, however pale it is."""
    small = resize(pixels[..., :3], fitted(size_of(pixels), 256)).astype(int)
    coarse = 16 * (small - small.min()) // (np.ptp(small) + 1)
    counts = np.bincount((coarse @ (1, 16, 256)).ravel())
    return bool(np.sort(counts)[-8:].sum() < 0.75 * counts.sum())


def _degrees(marks: Array, name: str) -> SaliencyMap:
    """Return from 0 to 1 how surely each pixel is marked."""
    if marks.dtype.kind not in "biuf" or not np.isfinite(marks).all():
        raise ImageError(f"{name}: a mask's values must be finite numbers")
    values = marks.astype(np.float32)
    low, high = values.min(), values.max()
    if marks.dtype.kind == "f" and low < -0.01:
        return (1 + np.tanh(values / 2)) / 2  # A model's logits.
    if marks.dtype.kind == "f" and high <= 1.01:
        return values.clip(0, 1)
    if low == high:
        return (values > 0).astype(np.float32)
    return (
        (values > low).astype(np.float32) if _are_labels(marks) else (values - low) / (high - low)
    )


def _are_labels(marks: Array) -> bool:
    """Tell numbers or colours for things from degrees: labels are few, and have crisp edges."""
    if marks.dtype == np.uint8:
        levels = np.flatnonzero(cv2.calcHist([marks], [0], None, [256], [0, 256]))
    else:
        levels = np.unique(marks)
    if len(levels) > _FEW or levels.tolist() in ([0, 127, 255], [0, 128, 255]):  # Or a trimap.
        return False
    # Compression leaves a crisp mask with a few levels of noise, next to both black and white.
    return len(levels) < 4 or not (levels[-1] > _FEW and levels[-1] - levels[-2] < 4)


def _coarsest(belief: SaliencyMap) -> SaliencyMap:
    """Return a mask at the least size that keeps its thin parts.

    The matte moves an outline by a few of the map's pixels, so this gives a rough one most room.
    """
    belief = resize(belief, fitted(size_of(belief), _SIDES[-1]))
    inside = belief > 0.5
    for side in _SIDES:
        small = resize(belief, fitted(size_of(belief), side))
        again, cell = resize(small, size_of(belief)) > 0.5, -(-max(belief.shape) // side)
        if not (inside & ~grown(again, 2 * cell) | ~inside & ~grown(~again, 2 * cell)).any():
            break
    return small


def _check_shape(size: Size, photo: Photo, name: str) -> None:
    if not same_shape(size, photo.size):
        turned = "; is one of them turned?" if same_shape(size[::-1], photo.size) else ""
        raise ImageError(
            "{}: it is {} x {}, and {} has another shape, {} x {}{}".format(
                photo.name, *photo.size, name, *size, turned
            )
        )
