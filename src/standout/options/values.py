"""Checking one option's value. Each reader also takes the command line's spelling of it."""

import math
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from standout.box import Box, covering
from standout.errors import UsageError, require

if TYPE_CHECKING:
    from standout.images import Photo

Colour = str | tuple[int, ...]
Point = tuple[float, float]
Corners = tuple[float, float, float, float]

_DIGITS = r"(?:\d{1,9}(?:\.\d*)?|\.\d+)(?:e-\d+)?"  # Programs print a small float as 1e-05.
_NUMBER, _SIGNED = f"({_DIGITS})", f"(-?{_DIGITS})"
_WHOLE = r"(\d{1,9})"


def read_size(value: Any) -> tuple[int, int]:
    """Read (width, height), or WIDTHxHEIGHT."""
    from standout.images import MAX_PIXELS

    pattern = f"{_WHOLE}[xX\u00d7]{_WHOLE}"
    sides = _numbers(value, pattern, 2, "a size such as 256x256")
    require(
        all(side.is_integer() and side > 0 for side in sides),
        f"a size is two whole numbers above 0, not {value}",
    )
    width, height = map(int, sides)
    require(
        width * height <= MAX_PIXELS,
        f"{width} x {height} is over the limit of {MAX_PIXELS:,} pixels",
    )
    return width, height


def read_aspect(value: Any) -> float:
    """Read width / height, or WIDTH:HEIGHT."""
    pattern = f"{_NUMBER}(?:[:/]{_NUMBER})?"
    width, height, *_ = *_numbers(value, pattern, 1, "a shape such as 16:9"), 1
    require(width > 0 and height > 0, f"an aspect has two sides above 0, unlike {value!r}")
    require(1e-18 <= width / height <= 1e18, f"no picture has the aspect {value!r}")
    return width / height


def read_threshold(value: Any) -> float:
    """Read a level of a map."""
    (level,) = _numbers(value, _SIGNED, 1, "a threshold from 0 to 1")
    require(0 <= level <= 1, f"threshold must be from 0 to 1, not {value}")
    return level


def read_share(value: Any, name: str, most: float) -> float:
    """Read a share from 0 to `most`, or a percentage."""
    spelt = isinstance(value, str)
    text = "0%" if spelt and value == "0" else value
    (number,) = _numbers(text, f"{_NUMBER}%", 1, f"a {name} such as 5%")
    share, limit = (number / 100, f"{100 * most:g}%") if spelt else (number, most)
    require(0 <= share <= most, f"the {name} must be from 0 to {limit}, not {value}")
    return share


def read_point(value: Any) -> Point:
    """Read (x, y), or X,Y, each from 0 to 1."""
    x, y = _numbers(value, ",".join([_NUMBER] * 2), 2, "a point such as 0.5,0.3")
    require(
        0 <= x <= 1 and 0 <= y <= 1,
        f"a point is an x and a y in 0..1, as shares of the width and height, not {value}",
    )
    return x, y


def read_box(value: Any) -> Box:
    """Read (left, top, right, bottom) in pixels, or the same with commas."""
    pattern = ",".join([_SIGNED] * 4)
    left, top, right, bottom = _numbers(value, pattern, 4, "a box such as 10,20,300,400")
    require(
        left < right and top < bottom,
        f"the box {value} is empty; a box is left, top, right and bottom",
    )
    require(
        max(right, bottom) > 1 or all(side.is_integer() for side in (left, top, right, bottom)),
        f"a box is in pixels, not in shares like {value}",
    )
    return covering(left, top, right, bottom)


def read_colour(value: Any) -> tuple[int, ...]:
    """Read a CSS colour, `transparent`, or three or four levels, as four levels."""
    from PIL import ImageColor

    try:
        if isinstance(value, str):
            levels = ImageColor.getrgb("#00000000" if value == "transparent" else value)
        else:
            levels = tuple(bytes(iter(value)))  # type: ignore[assignment]
        require(len(levels) in (3, 4) and max(levels) <= 255, "not a colour")
    except ValueError, TypeError:
        raise UsageError(f"{value!r} is not a colour; try white or '#ff8800'") from None
    return (*levels, 255)[:4]


def read_background(value: Any) -> tuple[int, ...] | Path | Photo:
    """Read a colour, or else a picture from any source. A colour's name wins over a file's."""
    from standout.images import read

    if isinstance(value, str):
        try:
            return read_colour(value)
        except UsageError:
            require(
                os.path.exists(value),  # noqa: PTH110  (never raises)
                f"{value!r} is not a colour, such as white or '#ff8800', nor a picture's file",
            )
    elif isinstance(value, tuple | list | int | float) or getattr(value, "ndim", None) == 1:
        return read_colour(value)
    return Path(value) if isinstance(value, str | os.PathLike) else read(value)


def _numbers(value: Any, pattern: str, count: int, wanted: str) -> tuple[float, ...]:
    """Return the numbers in a text that matches the pattern, or else `count` finite ones."""
    try:
        if isinstance(value, str):
            if match := re.fullmatch(pattern, "".join(value.split())):
                return tuple(float(number) for number in match.groups() if number)
        else:
            numbers = tuple(map(float, [value] if count == 1 else value))
            if len(numbers) == count and all(map(math.isfinite, numbers)):
                return numbers
    except TypeError, ValueError, OverflowError:
        pass
    raise UsageError(f"{value!r} is not {wanted}")
