"""`detect`: everything that is the same for all methods."""

import cv2
import numpy as np

from standout.arrays import Array, Bytes, Method, RGBImage, SaliencyMap, Size
from standout.errors import require
from standout.images import Photo, Source, read
from standout.methods import DEFAULT, as_method
from standout.result import Result
from standout.vision.scaling import fitted, resize

__all__ = ["Result", "detect", "run_method", "working_image", "working_side"]

WORKING_SIZE = 400  # For a callable that states none.


def detect(source: Source, method: str | Method = DEFAULT) -> Result:
    """Find what stands out in a picture.

    `source` is a path, bytes, a binary file, a PIL image, or a grey, RGB or RGBA array of uint8,
    uint16 or floats from 0 to 1. `method` is a name, a method object, or any function from an RGB
    array to a map. Raises ImageError if the picture cannot be read.
    """
    method = as_method(method)
    photo = read(source)
    image = working_image(photo, working_side(method))
    return Result(photo, run_method(method, image))


def working_side(method: Method) -> int:
    """Return the long side of the largest picture that the method is given."""
    return getattr(method, "working_size", WORKING_SIZE)


def working_image(photo: Photo, long_side: int) -> RGBImage:
    """Return the picture as a method sees it: opaque, and no larger than `long_side`."""
    size = fitted(photo.size, long_side)
    pixels = photo.pixels(at_least=size)
    return resize(pixels, size) if pixels.shape[2] == 3 else _over_backdrop(pixels, size)


def run_method(method: Method, image: RGBImage) -> SaliencyMap:
    """Return the method's checked map, or zeros for a flat picture."""
    first = image[0, 0].astype(float)
    if cv2.inRange(image, first - 1, first + 1).all():
        return np.zeros(image.shape[:2], np.float32)
    return _checked(np.array(method(image), np.float32, order="C"))


def _over_backdrop(rgba: Bytes, size: Size) -> RGBImage:
    """Shrink, and fill what is transparent with a shade that the visible part stands out from."""
    premultiplied = resize(cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA), size)
    colour, alpha = premultiplied[..., :3], premultiplied[..., 3:] / np.float32(255)
    backdrop = 255 if colour.mean() < 176 * alpha.mean() else 64
    return np.rint(colour + backdrop * (1 - alpha)).clip(0, 255).astype(np.uint8)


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
