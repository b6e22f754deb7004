"""`detect`: everything that is the same for all methods."""

import cv2
import numpy as np

from standout.arrays import Array, Finding, Floats, Method, RGBImage, SaliencyMap
from standout.closer import PHOTO, look_closer, second_look_of
from standout.errors import require
from standout.images import Photo, Source, read
from standout.methods import DEFAULT, FAST, METHODS, as_method
from standout.result import NO_HEADS, Result
from standout.subject.masks import read_mask
from standout.working import working_image

__all__ = [
    "Result",
    "detect",
    "from_mask",
    "is_coarse",
    "is_hurried",
    "run_method",
    "unseen",
    "working_image",
    "working_side",
]

WORKING_SIZE = 400  # For a callable that states none.


def detect(source: Source, method: str | Method = DEFAULT) -> Result:
    """Find what stands out in a picture.

    Args:
        source: A path, bytes, a binary file, a PIL image, or a grey, RGB or RGBA array of uint8,
            uint16 or floats from 0 to 1.
        method: A name, a method object, or any function from an RGB array to a map.

    Raises:
        ImageError: The picture cannot be read.
        UsageError: The method is unknown, cannot load its model, or returns no map from 0 to 1.
    """
    method = as_method(method)
    photo = read(source)
    image = working_image(photo, working_side(method))
    saliency, heads = run_method(method, image)
    if look := second_look_of(method):
        saliency = look_closer(look, photo, saliency, PHOTO)
    return Result(photo, saliency, heads, hurried=is_hurried(method), coarse=is_coarse(method))


def from_mask(source: Source, mask: Source) -> Result:
    """Return the result whose subject is what your own mask marks. No method runs.

    Args:
        source: The picture, as `detect` takes it.
        mask: Another, which may be rough, and of any size that has the picture's shape. It marks
            the subject by white or a colour on black, by numbers other than 0, or by opacity.

    Raises:
        ImageError: Either cannot be read, or the mask has another shape.
        NothingSalient: The mask marks nothing.
    """
    photo = read(source)
    return Result(photo, read_mask(mask, photo), chosen=True)


def unseen(photo: Photo, method: Method) -> Result:
    """Return a result to choose from, without running the method: it has no subject yet."""
    if hasattr(method, "check_model"):
        method.check_model()
    return Result(photo, np.zeros((1, 1), np.float32), hurried=is_hurried(method))


def is_hurried(method: Method) -> bool:
    """Tell whether this is the fast built-in network, which a slow matte would make pointless."""
    kind = f"{type(method).__module__}.{type(method).__name__}"
    return kind == f"standout.methods.{METHODS[FAST].target}" and not getattr(method, "model", None)


def is_coarse(method: Method) -> bool:
    """Tell whether this is a network of ours, whose map is larger than what it saw."""
    return getattr(method, "coarse", False)


def working_side(method: Method) -> int:
    """Return the long side of the largest picture that the method is given."""
    return getattr(method, "working_size", WORKING_SIZE)


def run_method(method: Method, image: RGBImage) -> Finding:
    """Return the method's checked map and any heads; a flat picture has zeros, and no heads."""
    first = image[0, 0].astype(float)
    if cv2.inRange(image, first - 1, first + 1).all():
        return Finding(np.zeros(image.shape[:2], np.float32), NO_HEADS)
    saliency, heads = method.find(image) if hasattr(method, "find") else (method(image), NO_HEADS)
    return Finding(_checked(np.array(saliency, np.float32, order="C")), _checked_heads(heads))


def _checked(saliency: Array) -> SaliencyMap:
    require(
        saliency.ndim == 2 and saliency.size > 0,
        f"a method must return a 2-D map, not an array of shape {saliency.shape}",
    )
    low, high = saliency.min(), saliency.max()
    require(
        low >= -1e-3 and high <= 1 + 1e-3,
        f"a method must return values from 0 to 1, not from {low:g} to {high:g}",
    )
    return saliency.clip(0, 1, out=saliency)


def _checked_heads(heads: Floats) -> Floats:
    boxes = np.array(heads, float) if len(heads) else NO_HEADS
    require(
        boxes.shape[1:] in ((4,), (5,)) and np.isfinite(boxes).all(),
        "a method's heads must be rows of left, top, right, bottom and any score",
    )
    boxes = np.column_stack([boxes, np.ones(len(boxes))])[:, :5].clip(0, 1)
    return boxes[(boxes[:, :2] < boxes[:, 2:4]).all(axis=1)]
