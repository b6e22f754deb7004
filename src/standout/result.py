"""What `detect` returns: a map, and all that can be made of it."""

from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np
from PIL import Image

from standout import options
from standout.arrays import Bytes, Floats, Mask, SaliencyMap, Size
from standout.box import Box, covering, within
from standout.errors import NothingSalient
from standout.images import Photo, encode
from standout.options import Choice, Crop, CropBox, Cutout, Output, Point, takes
from standout.options.choices import Verb
from standout.subject import editing
from standout.subject.canvas import render_crop
from standout.subject.composing import compose
from standout.subject.crop import choose_window
from standout.subject.heads import is_own
from standout.subject.objects import Object, Subject, analysis_size
from standout.subject.overlay import heat_overlay
from standout.subject.transparency import (
    is_all_subject,
    matte_of,
    opacity,
    own_outline,
    visible_box,
)
from standout.vision.scaling import fitted, resize, size_of

NO_HEADS = np.zeros((0, 5))
_PREVIEW_SIDE = 640
_FULLY_SEEN = 4  # A pixel counts in full once it is a quarter opaque.


class Result:
    """What stands out in one picture. Coordinates are upright pixels of the whole picture."""

    def __init__(
        self,
        photo: Photo,
        saliency: SaliencyMap,
        heads: Floats = NO_HEADS,
        *,
        chosen: bool = False,
        hurried: bool = False,
        coarse: bool = False,
    ) -> None:
        """`saliency` is a method's map of the photo, at any size; `heads` have their scores.

        A `chosen` map shows the subject alone, with its outline at 0.5. A `hurried` result
        takes the quicker matte. A `coarse` map always has its outline redrawn.
        """
        self.photo, self._saliency, self._heads, self._chosen = photo, saliency, heads, chosen
        self._hurried, self.coarse = hurried, coarse
        self._first: Result | None = None

    @property
    def source(self) -> Path | None:
        """The picture's path, if it had one."""
        return self.photo.path

    @property
    def size(self) -> Size:
        """The picture's (width, height)."""
        return self.photo.size

    @cached_property
    def map(self) -> SaliencyMap:
        """float32 (height, width) from 0 to 1; 0 where the picture is transparent."""
        return self.map_at(self.size)

    def map_at(self, size: Size) -> SaliencyMap:
        """Return the map at another `size`, (width, height), without making the full one."""
        saliency = resize(self._saliency, size)
        saliency = saliency.copy() if saliency is self._saliency else saliency
        if (alpha := self.photo.alpha) is not None:
            saliency *= resize(cv2.convertScaleAbs(alpha, alpha=_FULLY_SEEN), size)
            saliency /= 255
        return np.minimum(saliency, 1, out=saliency)  # Interpolation can round upward.

    def alpha(self) -> Bytes:
        """Return uint8 (height, width): the cut-out's opacity, all 0 if nothing is salient."""
        return opacity(self.photo.seen(), self.matte)

    def mask(self, threshold: float | None = None) -> Mask:
        """Return bool (height, width): where `alpha()` is over half.

        Args:
            threshold: Cut the map at this level instead, specks included.

        Raises:
            UsageError: The threshold is not from 0 to 1.
        """
        level = options.Mask(threshold).threshold
        return self.alpha() > 127 if level is None else self.map > level

    def objects(self) -> list[Object]:
        """Return the separate objects, most salient first."""
        return self.subject.objects

    def heads(self) -> list[Box]:
        """Return the heads, largest first; after a choice, those of what was chosen."""
        return list(self.subject.heads)

    @property
    def focal_point(self) -> Point:
        """The (x, y) of the most salient object, from 0 to 1; the middle if there is none."""
        return self.subject.focal_point

    @property
    def confidence(self) -> float:
        """How far to trust this result, from 0 to 1; 0 if nothing is salient."""
        return self.subject.confidence

    @takes(Choice)
    def select(self, choice: Choice) -> Self:
        """Return a result of one thing alone: one of `objects()`, or any at a point or in a box.

        Raises:
            NothingSalient: There is no such thing.
        """
        return self.changed("select", choice, numbered=self)

    @takes(Choice)
    def add(self, choice: Choice) -> Self:
        """Return a result with one more thing. A number is that of an object before any choice.

        Raises:
            NothingSalient: There is no such thing.
        """
        return self.changed("add", choice, numbered=self._first or self)

    @takes(Choice)
    def remove(self, choice: Choice) -> Self:
        """Return a result without one of `objects()`, or what is at a point or in a box.

        Raises:
            NothingSalient: There is nothing to remove.
        """
        return self.changed("remove", choice, numbered=self)

    def changed(self, verb: Verb, choice: Choice, numbered: Result) -> Self:
        """Return the result after a choice, whose number is that of an object of `numbered`."""
        if verb == "select":
            belief = editing.chosen_thing(self.photo, numbered.subject, choice)
        else:
            change = editing.added if verb == "add" else editing.removed
            belief = change(self.photo, self.subject, numbered.subject, choice)
        result = copy(self)  # As in pickling, without what was worked out from the old map.
        result._saliency, result._chosen, result._first = belief, True, self._first or self
        if choice.index is None and (verb == "select" or belief.size > self._saliency.size):
            result.coarse = True  # No finer map is left than that of the thing looked for.
        return result

    @takes(CropBox)
    def crop_box(self, crop: Crop) -> Box:
        """Return the part of the picture that `crop` shows, given the same arguments."""
        return within(choose_window(self.subject, crop), self.size)

    @takes(Crop)
    def crop(self, crop: Crop) -> Image.Image:
        """Return the best window, at an exact (width, height) or in a width / height aspect.

        The window is as large as the picture allows, unless the options say otherwise.

        Raises:
            ImageError: The picture's pixels cannot be read.
        """
        return self.render(crop)

    @takes(Cutout)
    def cutout(self, cutout: Cutout) -> Image.Image:
        """Return the subject at full resolution: RGBA, or RGB over an opaque background.

        `margin` is a share of the subject's long side, or of the canvas's short side.

        Raises:
            ImageError: The picture's pixels, or the background's, cannot be read.
            NothingSalient: There is no subject.
        """
        return self.render(cutout)

    def overlay(self, long_side: int | None = None) -> Image.Image:
        """Return the picture under its map in false colour, no larger than `long_side`."""
        size = fitted(self.size, long_side or max(self.size))
        return heat_overlay(resize(self.photo.seen(at_least=size), size), self.map_at(size))

    def render(self, output: Output) -> Image.Image:
        """Return a picture. The errors are those of `crop` and `cutout`.

        Args:
            output: A `Crop`, `Cutout`, `Mask` or `Map` of `standout.options`.
        """
        match output:
            case Crop():
                window = choose_window(self.subject, output)
                return render_crop(self.photo, window, output)
            case Cutout():
                if not (self.objects() and (box := visible_box(self.alpha()))):
                    raise NothingSalient(f"{self.photo.name}: nothing salient to cut out")
                return compose(self.photo, self.matte, box, output)
            case options.Mask():
                image = Image.fromarray(self.mask(output.threshold).view(np.uint8) * 255)
            case options.Map(overlay=True):
                image = self.overlay()
            case options.Map():
                image = Image.fromarray(cv2.convertScaleAbs(self.map_at(self.size), alpha=255))
            case _:
                raise TypeError(f"render() takes options, such as Cutout(), not {output!r}")
        return self.photo.keeping(credit=output.keep_credit).label(image)

    @cached_property
    def subject(self) -> Subject:
        """The stage that the mask, the objects, the crops and the cut-out all come from."""
        heads = {covering(*(row[:4] * (self.size * 2)).round(3)): row[4] for row in self._heads}
        if self._chosen:
            inside = self._saliency > 0.5
            own = {head: sure for head, sure in heads.items() if is_own(head, self.size, inside)}
            return Subject(self._saliency, self.size, own, settled=True)
        if self.photo.alpha is not None and is_all_subject(self.photo.alpha, self._saliency):
            return Subject(own_outline(self.photo.alpha), self.size, heads, settled=True)
        size = analysis_size(size_of(self._saliency), self.size)
        return Subject(self.map_at(size), self.size, heads)

    @cached_property
    def matte(self) -> Bytes:
        """The stage after the subject: `alpha()`, but without the picture's own transparency."""
        if not self.objects():
            return np.zeros(self.size[::-1], np.uint8)
        pixels, belief = self.photo.seen(), self.subject.belief
        return matte_of(pixels, belief, thorough=not self._hurried, coarse=self.coarse)

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("map", "subject", "matte")}

    def __repr__(self) -> str:
        return f"<Result of {self.photo.name}, {self.size[0]} x {self.size[1]}>"

    def _repr_png_(self) -> bytes:
        return encode(self.overlay(_PREVIEW_SIDE), "png")
