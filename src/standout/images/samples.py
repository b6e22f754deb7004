"""Samples as a file or an array holds them, and their depth."""

from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from standout.arrays import Array
from standout.images.limits import Unreadable

_OVERSHOOT = 0.01  # Resampling leaves floats a little outside their range.
_STRIP_PIXELS = 1 << 18
# Cameras and scanners store 8, 10 or 12 bits in 16 without saying so.
_USUAL_WHITES = (2**8 - 1, 2**10 - 1, 2**12 - 1, 2**16 - 1)


class Samples(NamedTuple):
    """A decoded picture, neither turned nor converted."""

    colour: Array
    """(height, width, channels): 1 for grey, 3 for RGB, 4 for inks."""
    alpha: Array | None = None
    white: float = 255
    """The level that stands for full scale, in both."""

    @classmethod
    def split(cls, array: Array, white: float | None = None) -> Samples:
        """Take grey or RGB, with or without alpha. By default its type's whole range is used."""
        array = np.atleast_3d(array)
        white = white or (1 if array.dtype.kind == "f" else np.iinfo(array.dtype).max)
        if array.shape[2] % 2:
            return cls(array, None, white)
        return cls(array[..., :-1], array[..., -1], white)

    def unmultiplied(self) -> Samples:
        """Undo the multiplication of colour by alpha."""
        colour, alpha, white = self
        assert alpha is not None
        gain = np.divide(white, alpha, out=np.zeros(alpha.shape, np.float32), where=alpha > 0)
        levels = colour * gain[..., None]
        if colour.dtype.kind != "f":
            levels = np.rint(levels).clip(0, white).astype(colour.dtype)
        return Samples(levels, alpha, white)


def array_samples(array: Array) -> Samples:
    """Return a checked copy of a user's array."""
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels > 4 or array.size == 0:
        raise Unreadable(
            f"shape {array.shape} is not an image; "
            "expected (height, width) or (height, width, 1 to 4 channels)"
        )
    if array.dtype.kind == "f":
        low, high = _finite_range(array)
        if low < -_OVERSHOOT or high > 1 + _OVERSHOOT:
            raise Unreadable(f"float samples must be from 0 to 1, not from {low:g} to {high:g}")
        return Samples.split(rescaled(array, 0, 1, np.uint8))
    if array.dtype.kind != "u" or array.itemsize > 2:
        raise Unreadable(f"samples must be uint8, uint16 or float, not {array.dtype}")
    return Samples.split(np.array(array, array.dtype.newbyteorder("="), order="C"))


def image_samples(image: Image.Image) -> Samples:
    """Return a copy of a PIL image's samples."""
    if image.mode.startswith(("I", "F")):  # Pillow holds 16-bit grey as I too.
        grey, hidden = np.asarray(image), image.info.get("transparency")
        white = 1 if image.mode == "F" else 65535
        return Samples(grey[..., None], None if hidden is None else (grey != hidden) * white, white)
    if image.mode == "CMYK":
        return Samples(_to_array(image, "CMYK"))
    if image.mode in ("La", "RGBa"):
        image = image.convert(image.mode.upper())
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    return Samples.split(_to_array(image, f"{mode}A" if image.has_transparency_data else mode))


def _to_array(image: Image.Image, mode: str) -> Array:
    """Copy in strips: converting at once would hold the picture twice more."""
    width, height = image.size
    array = np.empty((height, width, len(mode)), np.uint8)
    for rows in strips(array):
        strip = image.crop((0, rows.start, width, rows.stop))
        array[rows] = np.atleast_3d(strip if strip.mode == mode else strip.convert(mode))  # type: ignore[call-overload]
    return array


def strips(array: Array) -> list[slice]:
    """Return runs of rows that are small enough to work on in floats."""
    height, step = len(array), max(1, _STRIP_PIXELS // array.shape[1])
    return [slice(top, min(top + step, height)) for top in range(0, height, step)]


def rescaled(levels: Array, black: float, white: float, dtype: type[np.integer]) -> Array:
    """Spread the levels from black to white over a type's range, and clip what lies outside."""
    top = np.iinfo(dtype).max
    if levels.dtype == dtype and (black, white) == (0, top):
        return levels
    if levels.dtype == np.uint16 and dtype is np.uint8 and black == 0:
        return cv2.convertScaleAbs(levels, alpha=top / white).reshape(levels.shape)
    result = np.empty(levels.shape, dtype)
    for rows in strips(levels):
        strip = (levels[rows].clip(black, None).astype(np.float32) - black) / (white - black)
        result[rows] = np.rint(strip.clip(0, 1) * top)
    return result


def likely_range(samples: Samples) -> tuple[float, float]:
    """Guess the levels of black and white from those in use. For a method's eyes only."""
    colour, alpha, white = samples
    if white <= 255 and colour.dtype.kind == "u":
        return 0, white
    low, high = _finite_range(colour if alpha is None else np.where(alpha[..., None], colour, 0))
    if colour.dtype.kind != "f" and low >= 0 and white > _USUAL_WHITES[-2]:
        return 0, min((level for level in (*_USUAL_WHITES, white) if level >= high), default=high)
    return min(low, 0), max(high, white)


def mostly_clipped(samples: Samples) -> bool:
    """Tell whether the samples are in some unit of their own, such as metres."""
    return bool(np.mean((samples.colour < 0) | (samples.colour > samples.white)) > 0.5)


def _finite_range(levels: Array) -> tuple[float, float]:
    low, high = float(levels.min()), float(levels.max())
    if not np.isfinite([low, high]).all():
        raise Unreadable("the samples include NaN or infinity")
    return low, high
