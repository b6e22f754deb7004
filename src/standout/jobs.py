"""What a command or a request asks of each photo. Nothing heavy loads until a job is made."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from standout.errors import require
from standout.options import Choosing, Crop, Cutout, Mask, Output
from standout.options.base import options_of

if TYPE_CHECKING:
    from PIL.Image import Image

    from standout.arrays import Method
    from standout.images import Photo
    from standout.result import Result


@dataclass(frozen=True)
class Job:
    """Makes one picture of a photo, or several, or with no output only states what it found."""

    output: Output | None = None
    variants: tuple[tuple[str, str], ...] = ()
    """The name and the text of each option that repeats, such as a crop's sizes and aspects."""
    choosing: Choosing = Choosing()  # noqa: RUF009  (frozen)

    def __post_init__(self) -> None:
        _ = self.outputs  # Each is checked now.

    @classmethod
    def from_text(cls, kind: type[Output], texts: Mapping[str, Any], choosing: Choosing) -> Job:
        """Return the job for an output's options, as the command line and a query spell them."""
        repeating = [option.name for option in options_of(kind) if option.about.repeats]
        variants = tuple((name, text) for name in repeating for text in texts.get(name, ()))
        single = {name: text for name, text in texts.items() if name not in repeating}
        return cls(kind(**single, **dict(variants[:1])), variants, choosing)

    @cached_property
    def outputs(self) -> dict[str, Output]:
        """Each output, under the text that asked for it."""
        if not (self.output and self.variants):
            return {"": self.output} if self.output else {}
        unset = {name: None for name, _ in self.variants}
        changes: dict[str, Any] = {text: {**unset, name: text} for name, text in self.variants}
        return {text: replace(self.output, **change) for text, change in changes.items()}

    @property
    def command(self) -> str:
        """The name of the command that does this."""
        return self.output.command if self.output else "objects"

    @property
    def method(self) -> str:
        """The method to use if none is named."""
        return (self.output or Output).method

    def tags(self) -> list[str]:
        """Return what tells the pictures apart in their names."""
        # A colon cannot stand in a file's name on Windows.
        tags = [re.sub("[:/]", "-", "".join(text.lower().split())) for text in self.outputs]
        require(len(set(tags)) == len(tags), f"{', '.join(self.outputs)}: one is given twice")
        return tags if len(tags) > 1 else [""]

    def extension(self, input_name: str) -> str:
        """Return the default extension of the pictures."""
        from standout.images import extension_like

        return extension_like(input_name) if isinstance(self.output, Crop) else "png"

    def detect(self, photo: Photo, method: Method) -> Result:
        """Return the result that any choices start from."""
        from standout.detection import detect, from_mask, unseen

        if mask := self.choosing.picture:
            return from_mask(photo, mask)
        if self.choosing.starts_afresh and isinstance(self.output, Cutout | Mask):
            return unseen(photo, method)  # Neither the method's map nor its heads would be used.
        return detect(photo, method)

    def render(self, found: Result) -> list[Image]:
        """Return one picture for each tag."""
        result = _chosen(found, self.choosing)
        return [result.render(output) for output in self.outputs.values()]

    def facts(self, found: Result) -> dict[str, Any]:
        """Return as JSON data the crops' windows, or else what was found."""
        result = _chosen(found, self.choosing)
        if not self.outputs:
            return describe(result)
        crops = {text: list(result.crop_box(**vars(crop))) for text, crop in self.outputs.items()}
        return {"width": result.size[0], "height": result.size[1], "crops": crops}


@dataclass(frozen=True)
class Chooser:
    """Applies a mask and choices to a result that is there already, as a clip's first is."""

    choosing: Choosing

    def __call__(self, found: Result) -> Result:
        from standout.detection import from_mask

        mask = self.choosing.picture
        return _chosen(from_mask(found.photo, mask) if mask else found, self.choosing)


def _chosen(found: Result, choosing: Choosing) -> Result:
    """Nobody sees the results in between, so every number is that of an object of the first."""
    result = found
    for verb, choice in choosing.steps:
        result = result.changed(verb, choice, numbered=found)
    return result


def describe(result: Result) -> dict[str, Any]:
    """Return what was found as JSON data."""
    objects = [
        {"box": list(found.box), "area": found.area, "score": found.score}
        for found in result.objects()
    ]
    return {
        "width": result.size[0],
        "height": result.size[1],
        "objects": objects,
        "heads": [list(head) for head in result.heads()],
        "focal_point": list(result.focal_point),
        "confidence": result.confidence,
    }
