"""Saying which thing is meant."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast, get_args

from standout.errors import UsageError, require
from standout.options.base import About, Options
from standout.options.values import Corners, Point, read_box, read_point

if TYPE_CHECKING:
    from standout.images import Photo

Verb = Literal["select", "add", "remove"]

VERBS: tuple[Verb, ...] = get_args(Verb)
CHOICE_HELP = (
    "Select, add or remove a thing: N, its number from 0 in what `objects` lists; X,Y, a point on "
    "it from 0 to 1; or LEFT,TOP,RIGHT,BOTTOM, its box in pixels. These repeat, and apply in order."
)


def _read_index(value: Any) -> int:
    try:
        index = int(value) if isinstance(value, str) else operator.index(value)
    except TypeError, ValueError:
        raise UsageError(f"{value!r} is not an object's number; name a point= or a box=") from None
    require(index >= 0, f"objects are numbered from 0, so there is no object {index}")
    return index


@dataclass(frozen=True)
class Choice(Options):
    """One thing in a photo."""

    index: Annotated[int | None, About("An object's number, from 0.", _read_index)] = None
    _: KW_ONLY
    point: Annotated[Point | None, About("An (x, y) on it, from 0 to 1.", read_point)] = None
    box: Annotated[
        Corners | None, About("Its (left, top, right, bottom), in pixels.", read_box)
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            [self.index, self.point, self.box].count(None) == 2,
            "give one of an object's number, a point and a box",
        )

    @classmethod
    def from_text(cls, text: str) -> Choice:
        """Read N, X,Y or LEFT,TOP,RIGHT,BOTTOM."""
        name = {0: "index", 1: "point", 3: "box"}.get(text.count(","))
        require(
            name and (name != "index" or text.strip().isdecimal()),
            f"{text!r} is not an object's number, a point X,Y or a box LEFT,TOP,RIGHT,BOTTOM",
        )
        return cls(**{name: text})  # type: ignore[arg-type]

    def __str__(self) -> str:
        if self.point is not None:
            return "at the point {:g},{:g}".format(*self.point)
        if self.box is not None:
            return "in the box {},{},{},{}".format(*self.box)
        return f"in object {self.index}"


@dataclass(frozen=True)
class Choosing:
    """All that a command or a request says of which thing is meant."""

    steps: tuple[tuple[Verb, Choice], ...] = ()
    mask: Path | Photo | None = None

    def __post_init__(self) -> None:
        _ = self.picture  # A file that is no picture is refused now.

    @classmethod
    def from_text(cls, pairs: Iterable[Sequence[str]], mask: Path | None = None) -> Choosing:
        """Read verbs with their texts. Selecting again adds, or the first would be pointless."""
        steps: list[tuple[Verb, Choice]] = []
        for verb, text in pairs:
            again = verb == "select" and any(earlier == "select" for earlier, _ in steps)
            steps.append(("add" if again else cast(Verb, verb), Choice.from_text(text)))
        return cls(tuple(steps), mask)

    @property
    def starts_afresh(self) -> bool:
        """Whether a point or a box replaces the subject, and no number refers to the old one."""
        first = bool(self.steps) and self.steps[0][0] == "select"
        return first and all(choice.index is None for _, choice in self.steps)

    @cached_property
    def picture(self) -> Photo | None:
        """The mask, read once for all photos."""
        if self.mask is None:
            return None
        from standout.images import read

        return read(self.mask)
