"""A second look at a picture, zoomed in on a small subject."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from standout.arrays import Finding, Method, RGBImage, SaliencyMap
from standout.box import Box, around
from standout.images import Photo, read
from standout.subject.objects import Subject
from standout.subject.shapes import grown, joined, means_by_part, parts_of
from standout.vision.scaling import resize, scaled, size_of
from standout.working import working_image

type Look = Callable[[RGBImage], Finding]

ROOM = 0.15  # Around the subject, on each side, as a share of its long side.
LEAST_ROOM = 0.05  # As a share of the picture's long side.
CONFIRMED = 0.3  # The share of a part that the second look must find, to have a say in it.
_MINOR = 0.1  # A part under this share of the largest does not widen the window.
_SIDE = 500


class Zoom(NamedTuple):
    """How to look again."""

    shares: tuple[float, float]
    """Of the picture, between which a window goes from counting in full to not at all."""
    weight: float
    """Of the second look, against the first."""
    growth: float
    """The most that the map's sides may grow by, to hold the finer outline."""
    reach: float = 0
    """How far from the subject a new part may lie, as a share of the picture's long side."""


PHOTO = Zoom(shares=(0.54, 0.55), weight=0.8, growth=2.5)
FRAME = Zoom(shares=(0.55, 0.8), weight=0.7, growth=2, reach=0.035)
"""A steadied map holds what other frames showed, but is late with what a post was hiding."""


def second_look_of(method: Method) -> Look | None:
    """Return how to look again, if this is a method that does."""
    return method.look if getattr(method, "looks_closer", False) else None  # type: ignore[attr-defined]


def is_small(saliency: SaliencyMap, zoom: Zoom) -> bool:
    """Tell whether a map has a subject for which a second look counts in full."""
    window = _window(saliency)
    return window.width * window.height <= zoom.shares[0] * saliency.size


def look_closer(look: Look, photo: Photo, saliency: SaliencyMap, zoom: Zoom) -> SaliencyMap:
    """Return a map with a small subject's outline redrawn. No part of it goes, and none comes
    from beyond the zoom's reach."""
    first = size_of(saliency)
    window = _window(saliency)
    share = window.width * window.height / saliency.size
    if not (weight := float(np.interp(share, zoom.shares, (zoom.weight, 0)))):
        return saliency
    size = scaled(first, max(1, min(zoom.growth, 1 / math.sqrt(share), photo.size[0] / first[0])))
    saliency, window = resize(saliency, size), window.rescaled(first, size)
    sides = window.width, window.height
    pixels = photo.seen(at_least=scaled(size, _SIDE / max(sides)))
    part = working_image(read(pixels[window.rescaled(size, size_of(pixels)).slices]), _SIDE)
    closer, inside = saliency.copy(), saliency > 0.5
    closer[window.slices] = resize(look(part).map, sides)
    closer *= joined(closer > 0.1, grown(inside, round(zoom.reach * max(size))))
    labels, stats = parts_of(inside)
    missed = means_by_part(closer > 0.5, labels, stats[1:, cv2.CC_STAT_AREA]) < CONFIRMED
    if missed.any():
        closer = np.maximum(closer, saliency * grown(np.r_[False, missed][labels], 2))
    return saliency + weight * (closer - saliency)


def _window(saliency: SaliencyMap) -> Box:
    """Return the window around a map's subject; the whole map if it has none."""
    size = size_of(saliency)
    box = Subject(saliency, size, threshold=0.5, speck=_MINOR).box or Box(0, 0, *size)
    return around(box, max(ROOM * max(box.width, box.height), LEAST_ROOM * max(size)), size)
