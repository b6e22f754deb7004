"""Rectangles of pixels."""

import math
from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    """Upright pixels in Pillow's order; `right` and `bottom` are just outside the box."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and the columns, to index an array with."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def rescaled(self, old: tuple[int, int], new: tuple[int, int]) -> Box:
        """Return the smallest box that covers this one when its picture changes size."""
        return Box(
            self.left * new[0] // old[0],
            self.top * new[1] // old[1],
            -(-self.right * new[0] // old[0]),
            -(-self.bottom * new[1] // old[1]),
        )


def covering(left: float, top: float, right: float, bottom: float) -> Box:
    """Return the smallest box of whole pixels around these coordinates."""
    return Box(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))


def union(boxes: Iterable[Box]) -> Box:
    """Return the smallest box around all the boxes."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def within(box: Box, size: tuple[int, int]) -> Box:
    """Return the part of a box that lies inside a picture."""
    left, top, right, bottom = box
    return Box(max(left, 0), max(top, 0), min(right, size[0]), min(bottom, size[1]))


def around(box: Box, room: float, size: tuple[int, int]) -> Box:
    """Return a box with this many pixels more on each side, as far as its picture has them."""
    left, top, right, bottom = box
    return within(covering(left - room, top - room, right + room, bottom + room), size)
