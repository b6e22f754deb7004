"""What two neighbouring frames tell: where pixels go, what moves by itself, and any cut."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from standout.arrays import Array, Floats, RGBImage, Size
from standout.vision.scaling import fitted, resize, size_of

FLOW_SIDE = 320
MISMATCH = 12.0  # The change of colour along the flow, in levels, that halves the trust in it.
ASTRAY = 2.0  # So does a miss by this many of its pixels, going there and back.
CUT = 0.7  # The share of the frames' contrast that the flow leaves unexplained at a cut.
SLOW = 0.5  # The speed that tells nothing even in a perfect flow, in its pixels a frame.
NOISE = 5.0  # What adds to that speed, in medians of what the camera does not explain.
_GRAIN = 2.0  # Levels by which flat frames may differ without a cut.
_LEAST_SIDE = 48  # The flow's patches need room at every level of its pyramid.
_SAMPLES = np.s_[6::12, 6::12]


@dataclass(frozen=True)
class Link:
    """How a frame relates to one neighbour."""

    places: Floats
    """(height, width, 2) at the map's size: the (x, y) of each pixel in the neighbour."""
    trust: Floats
    """(height, width) at the map's size: how sure that place is, from 0 to 1."""
    own_motion: Floats
    """(height, width, 2) at the flow's size: the flow, less the camera's part."""
    pan: tuple[float, float] = (0, 0)
    """The camera's part in the middle of the frame, as shares of the long side."""


def flow_image(image: RGBImage) -> RGBImage:
    """Return the frame at the size that flow is measured at."""
    width, height = fitted(size_of(image), FLOW_SIDE)
    return resize(image, (max(width, _LEAST_SIDE), max(height, _LEAST_SIDE)))


def links(first: RGBImage, second: RGBImage, map_size: Size) -> tuple[Link, Link] | None:
    """Link each of two flow images to the other; return None if there is a cut between them."""
    there, back = optical_flow(first, second), optical_flow(second, first)
    errors = mismatch(first, second, there), mismatch(second, first, back)
    if np.mean([error.mean() for error in errors]) > CUT * contrast(first, second) + _GRAIN:
        return None
    return _link(there, back, errors[0], map_size), _link(back, there, errors[1], map_size)


def _link(flow: Floats, reverse: Floats, error: Floats, map_size: Size) -> Link:
    places = grid(size_of(flow)) + flow
    astray = length(flow + fetch(reverse, places, cv2.BORDER_REPLICATE))
    trust = 1 / (1 + np.square(error / MISMATCH) + np.square(astray / ASTRAY))
    stretched = cv2.transform(resize(flow, map_size), np.diag(np.divide(map_size, size_of(flow))))
    own = without_camera(places)
    x, y = (flow - own)[len(flow) // 2, flow.shape[1] // 2] / max(flow.shape[:2])
    return Link(grid(map_size) + stretched, resize(trust, map_size), own, (float(x), float(y)))


def mismatch(frame: RGBImage, neighbour: RGBImage, flow: Floats) -> Floats:
    """Return the local mean change of colour along the flow, in levels."""
    there = fetch(neighbour, grid(size_of(flow)) + flow, cv2.BORDER_REPLICATE)
    change = cv2.transform(cv2.absdiff(frame, there), np.full((1, 3), 1 / 3))
    return cv2.blur(change, (3, 3)).astype(np.float32)


def optical_flow(frame: RGBImage, neighbour: RGBImage) -> Floats:
    """Return each pixel's (x, y) step to the neighbour, by DIS [Kroeger et al. 2016]."""
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    search.setFinestScale(1)
    first, second = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in (frame, neighbour))
    return search.calc(first, second, None)  # type: ignore[call-overload]


def without_camera(places: Floats) -> Floats:
    """Return what is left of each pixel's step once a homography explains the larger half."""
    here = grid(size_of(places))
    samples = (points[_SAMPLES].reshape(-1, 2) for points in (here, places))
    camera, _ = cv2.findHomography(next(samples), next(samples), cv2.LMEDS, maxIters=50)
    if camera is None:
        return np.zeros_like(places)
    return places - cv2.perspectiveTransform(here, camera)


def moving(back: Link | None, ahead: Link | None, map_size: Size) -> Floats:
    """Return how surely each pixel moves by itself, from 0 to 1.

    True motion is opposite towards the two neighbours, and the flow's errors seldom are.
    """
    if back and ahead:
        velocity: Array = cv2.addWeighted(ahead.own_motion, 0.5, back.own_motion, -0.5, 0)
    elif only := back or ahead:
        velocity = only.own_motion
    else:
        return np.zeros(map_size[::-1], np.float32)
    speed = length(velocity)
    signal = np.square(speed / (SLOW + NOISE * float(np.median(speed[_SAMPLES]))))
    return resize(signal / (1 + signal), map_size)


def boxes_along(boxes: Floats, back: Link) -> Floats:
    """Return the boxes of the frame before, in shares of it, moved as their middles have."""
    size = np.array(size_of(back.places))
    middles = ((boxes[:, :2] + boxes[:, 2:4]) / 2 * size).astype(int).clip(0, size - 1)
    steps = (middles - back.places[middles[:, 1], middles[:, 0]]) / size
    return np.hstack([(boxes[:, :4] + np.tile(steps, 2)).clip(0, 1), boxes[:, 4:]])


def contrast(*images: RGBImage) -> float:
    """Return the mean distance, in levels, of the pixels from their own image's mean colour."""
    samples = np.array([image[_SAMPLES] for image in images], np.float32)
    return float(np.abs(samples - samples.mean(axis=(1, 2), keepdims=True)).mean())


def length(vectors: Array) -> Array:
    """Return the length of each pixel's (x, y)."""
    x, y = cv2.split(vectors)
    return np.sqrt(x * x + y * y)  # cv2.magnitude rounds differently from run to run.


def fetch(array: Array, places: Floats, border: int = cv2.BORDER_CONSTANT) -> Array:
    """Return the array's values at the places; by default, zero outside it."""
    return cv2.remap(array, places, None, cv2.INTER_LINEAR, borderMode=border)


@lru_cache(maxsize=4)
def grid(size: Size) -> Floats:
    """Return the (x, y) of each pixel."""
    return np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size)))
