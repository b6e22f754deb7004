"""Bringing maps and masks of any type to the one form that the measures take."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from standout.arrays import Array, Bytes, Floats, Mask
from standout.errors import require


def as_mask(mask: ArrayLike) -> Mask:
    """Return a boolean mask from a boolean, 0 to 1, 8-bit or 16-bit one, grey or RGB."""
    grey = _grey(mask, "mask")
    if grey.dtype == bool:
        return grey.view(np.uint8) != 0  # Pillow's 1-bit arrays hold 255 for True.
    top = grey.max()
    require(np.isfinite(top), "the mask holds NaN or infinity")
    middle = 0.5 if top <= 1 else 128 if top <= 255 else 128 * 257
    require(top <= 1 or top > middle, f"a mask runs from 0 to 1 or to 255, and this to {top}")
    return grey > middle


def as_map(saliency: ArrayLike, *, stretch: bool) -> tuple[Array, Array]:
    """Return the map as float64 from 0 to 1, and the level from 0 to 255 of each pixel."""
    grey = _grey(saliency, "map")
    if grey.dtype == np.uint8:
        low, high = grey.min(), grey.max()
        table = _unit(np.arange(256).clip(low, high) / 255, stretch)
        return cv2.LUT(grey, table), cv2.LUT(grey, _levels(table))
    if grey.dtype.kind == "f":  # Single precision stays, so that k / 255 lands on level k.
        values = grey.astype(np.result_type(grey, np.float32), copy=False)
    else:
        values = grey / {"b": 1, "u": 65535, "i": 255}[grey.dtype.kind]
    values = _unit(values, stretch)
    return values.astype(np.float64), _levels(values)


def _unit(values: Floats, stretch: bool) -> Floats:
    low, high = values.min(), values.max()
    require(np.isfinite(low) and np.isfinite(high), "the map holds NaN or infinity")
    if stretch and high > low:
        return (values - low) / (high - low)
    require(low >= 0 and high <= 1, f"the map runs from {low:g} to {high:g}, not from 0 to 1")
    return values


def _levels(values: Floats) -> Bytes:
    return (values * 255).astype(np.uint8)


def _grey(picture: ArrayLike, what: str) -> Array:
    array = np.asarray(picture)
    require(array.dtype.kind in "buif", f"the {what} must be an array of numbers")
    if array.ndim == 3 and array.shape[2] in (1, 3):
        array = np.maximum.reduce(np.moveaxis(array, 2, 0).copy())
    require(
        array.ndim == 2 and array.size,
        f"the {what} must have the shape (height, width) or (height, width, 3), not {array.shape}",
    )
    return np.ascontiguousarray(array)
