"""Changing an array's size or its range of values."""

import cv2
import numpy as np

from standout.arrays import Array, Floats, Size


def size_of(array: Array) -> Size:
    """Return (width, height)."""
    return array.shape[1], array.shape[0]


def scaled(size: Size, factor: float) -> Size:
    """Return the size times a factor, and at least one pixel each way."""
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def fitted(size: Size, long_side: int) -> Size:
    """Return the size shrunk, if need be, so that its long side is at most `long_side`."""
    return scaled(size, min(1.0, long_side / max(size)))


def resize(array: Array, size: Size) -> Array:
    """Resample without aliasing; an array that already has the size is returned as it is."""
    # Halving is OpenCV's fast exact average; what remains is too small a step to alias much.
    while True:
        width, height = size_of(array)
        if width % 2 or height % 2 or width < 2 * size[0] or height < 2 * size[1]:
            break
        array = cv2.resize(array, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
    if (width, height) == size:
        return array
    much_smaller = width > 1.5 * size[0] or height > 1.5 * size[1]
    if much_smaller and (width < size[0] or height < size[1]):
        # Area averaging needs both sides to shrink, so the side that grows goes second.
        return resize(resize(array, (min(width, size[0]), min(height, size[1]))), size)
    return cv2.resize(
        array, size, interpolation=cv2.INTER_AREA if much_smaller else cv2.INTER_LINEAR
    )


def stretch(values: Array) -> Floats:
    """Map the smallest value to 0 and the largest to 1; constant values give zeros."""
    low, high = values.min(), values.max()
    if high - low <= 1e-7 * max(abs(high), abs(low)):
        return np.zeros_like(values, np.result_type(values, np.float32))
    return (values - low) / (high - low)
