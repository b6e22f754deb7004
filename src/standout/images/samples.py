"""From samples of any depth and layout to 8-bit RGB or RGBA."""

import cv2
import numpy as np

from standout.arrays import Array, Bytes

# Cameras and scanners store 8, 10 or 12 bits in 16 without saying so.
_DEPTHS = (8, 10, 12, 16)
_OVERSHOOT = 0.01  # Resampling leaves floats a little outside their range.


def array_to_pixels(array: Array) -> Bytes:
    """Return a copy of a grey, RGB or RGBA array as RGB, or RGBA if any of it is transparent."""
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels > 4 or array.size == 0:
        raise ValueError(
            f"shape {array.shape} is not an image; "
            "expected (height, width) or (height, width, 1 to 4 channels)"
        )
    array = array.reshape(*array.shape[:2], channels)
    colour = to_bytes(array[..., : 1 if channels < 3 else 3])
    if channels < 3:
        colour = cv2.cvtColor(colour, cv2.COLOR_GRAY2RGB)
    return colour if channels % 2 else with_alpha(colour, to_bytes(array[..., -1]))


def with_alpha(rgb: Bytes, alpha: Bytes) -> Array:
    """Add alpha unless all is opaque. Colour that cannot be seen is dropped."""
    if alpha.min() == 255:
        return rgb
    rgba = cv2.cvtColor(cv2.copyTo(rgb, alpha), cv2.COLOR_RGB2RGBA)
    rgba[..., 3] = alpha
    return rgba


def to_bytes(samples: Array) -> Array:
    """Return uint8, uint16 or unit floats as a new, contiguous uint8 array."""
    if samples.dtype == np.uint8:
        return np.array(samples, order="C")
    if samples.dtype.kind == "u" and samples.itemsize == 2:
        brightest = samples.max()
        white = next(2**bits - 1 for bits in _DEPTHS if brightest < 2**bits)
    elif samples.dtype.kind == "f":
        low, high = _finite_range(samples)
        if low < -_OVERSHOOT or high > 1 + _OVERSHOOT:
            raise ValueError(f"float samples must be from 0 to 1, not from {low:g} to {high:g}")
        white = 1
    else:
        raise ValueError(f"samples must be uint8, uint16 or float, not {samples.dtype}")
    levels = np.multiply(samples, 255 / white, dtype=np.float32, order="C")
    return np.rint(levels, out=levels).clip(0, 255, out=levels).astype(np.uint8)


def measurements_to_bytes(samples: Array) -> Array:
    """As `to_bytes`, for a file's deep samples, which may be in any unit."""
    low, high = _finite_range(samples)
    if samples.dtype.kind != "f" and low >= 0 and high < 2**16:
        return to_bytes(samples.astype(np.uint16, copy=False))
    low, high = min(low, 0), max(high, 1)
    return to_bytes((samples.astype(np.float32) - low) / (high - low))


def _finite_range(samples: Array) -> tuple[float, float]:
    low, high = float(samples.min()), float(samples.max())
    if not np.isfinite([low, high]).all():
        raise ValueError("the samples include NaN or infinity")
    return low, high
