"""What `detect` returns: a map, and all that can be made of it."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from standout.arrays import Mask, SaliencyMap, Size
from standout.errors import NothingSalient, require
from standout.images import Photo, encode
from standout.subject.box import Box, covering
from standout.subject.crop import Point, choose_window
from standout.subject.framing import (
    Colour,
    check_size,
    frame_cutout,
    heat_overlay,
    render_window,
    within,
)
from standout.subject.matte import cut_out
from standout.subject.objects import Object, Subject
from standout.vision.scaling import fitted, resize, scaled

_ANALYSIS_PIXELS = 400 * 400
_PREVIEW_SIDE = 640
_FULLY_SEEN = 4  # A pixel counts in full once it is a quarter opaque.


class Result:
    """What stands out in one picture. Coordinates are upright pixels of the whole picture."""

    def __init__(self, photo: Photo, saliency: SaliencyMap) -> None:
        """`saliency` is a method's map of the photo, at any size."""
        self.photo, self._saliency = photo, saliency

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
        """Return the map at another (width, height), without making the full one."""
        saliency = resize(self._saliency, size)
        saliency = saliency.copy() if saliency is self._saliency else saliency
        if (alpha := self.photo.alpha) is not None:
            saliency *= resize(cv2.convertScaleAbs(alpha, alpha=_FULLY_SEEN), size)
            saliency /= 255
        return np.minimum(saliency, 1, out=saliency)  # Interpolation can round upward.

    def mask(self, threshold: float | None = None) -> Mask:
        """Return bool (height, width): where the map is above a threshold chosen for it."""
        require(threshold is None or 0 <= threshold <= 1, "threshold must be from 0 to 1")
        return self.map > (self._subject.threshold if threshold is None else threshold)

    def objects(self) -> list[Object]:
        """Return the separate objects, most salient first."""
        return self._subject.objects

    @property
    def focal_point(self) -> Point:
        """The (x, y) of the most salient object, from 0 to 1; the middle if there is none."""
        return self._subject.focal_point

    @property
    def confidence(self) -> float:
        """How far to trust this result, from 0 to 1; 0 if nothing is salient."""
        return self._subject.confidence

    def crop_box(
        self, aspect: float | None = None, *, size: Size | None = None, **framing: Any
    ) -> Box:
        """Return the part of the picture that `crop` shows, given the same arguments."""
        framing.pop("background", None)
        return within(self._window(aspect, size, **framing), self.size)

    def crop(
        self,
        size: Size | None = None,
        aspect: float | None = None,
        *,
        background: Colour | None = None,
        **framing: Any,
    ) -> Image.Image:
        """Return the best window, at an exact (width, height) or in a width / height aspect.

        The window is as large as the picture allows, unless `framing` says otherwise:

        zoom: close in on the subject, leaving `margin` (0.1 of its size) on each side.
        focus: centre the window on this (x, y), from 0 to 1, instead of on the subject.
        keep: a (left, top, right, bottom) that must be inside the window.
        pad: add bars of `background` rather than cut a subject that does not fit.
        """
        window = self._window(aspect, size, **framing)
        size = (window.width, window.height) if size is None else size
        return render_window(self.photo, window, size, background)

    def cutout(
        self,
        *,
        trim: bool = False,
        margin: float = 0,
        canvas: Size | None = None,
        background: Colour | None = None,
    ) -> Image.Image:
        """Return the subject as RGBA at full resolution. Raises NothingSalient if there is none.

        `trim` crops to the subject; `canvas` then scales it to fit a (width, height). `margin`
        is a share of the subject's long side, or of the canvas's short side.
        """
        if self._subject.mask.any():
            subject = self._subject
            rgba = cut_out(self.photo.pixels(), subject.saliency, subject.threshold)
            if (image := Image.fromarray(rgba)).getbbox():
                return frame_cutout(image, trim, margin, canvas, background)
        raise NothingSalient(f"{self.photo.name}: nothing salient to cut out")

    def overlay(self, long_side: int | None = None) -> Image.Image:
        """Return the picture under its map in false colour, no larger than `long_side`."""
        size = fitted(self.size, long_side or max(self.size))
        return heat_overlay(resize(self.photo.pixels(at_least=size), size), self.map_at(size))

    @cached_property
    def _subject(self) -> Subject:
        factor = min(1, math.sqrt(_ANALYSIS_PIXELS / self.photo.pixel_count))
        return Subject(self.map_at(scaled(self.size, factor)), self.size)

    def _window(
        self, aspect: float | None, size: Size | None, keep: Box | None = None, **framing: Any
    ) -> Box:
        require((aspect is None) != (size is None), "give either a size or an aspect")
        if size is not None:
            check_size(size)
            aspect, framing["min_width"] = size[0] / size[1], size[0]
        assert aspect is not None
        keep = None if keep is None else covering(*keep)
        return choose_window(self._subject, aspect, keep=keep, **framing)

    def __getstate__(self) -> dict[str, Any]:
        return {"photo": self.photo, "_saliency": self._saliency}

    def __repr__(self) -> str:
        return f"<Result of {self.photo.name}, {self.size[0]} x {self.size[1]}>"

    def _repr_png_(self) -> bytes:
        return encode(self.overlay(_PREVIEW_SIDE), "png")
