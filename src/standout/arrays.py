"""Names for the kinds of array that pass between the packages."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Floats = NDArray[np.floating[Any]]
type Bytes = NDArray[np.uint8]
type RGBImage = NDArray[np.uint8]
"""(height, width, 3), sRGB."""
type SaliencyMap = NDArray[np.float32]
"""(height, width), from 0 to 1."""
type Mask = NDArray[np.bool_]
type Labels = NDArray[np.int32]
"""(height, width) region numbers, from 0 without gaps."""
type Size = tuple[int, int]
"""(width, height), as Pillow and OpenCV order them."""
type Method = Callable[[RGBImage], Array]
"""Anything that turns a picture into a map from 0 to 1, of any size."""


class Finding(NamedTuple):
    """What a method's `find(image)` returns. A method need not have one."""

    map: SaliencyMap
    heads: Floats
    """A row a head, largest first: left, top, right and bottom as shares of the picture, and
    optionally how sure the method is of it, from 0 to 1."""
