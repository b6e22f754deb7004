"""What a staged product stands in front of."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Array, RGBImage, Size
from standout.images import read
from standout.vision.scaling import resize, size_of
from standout.working import working_image
from training.examples import Example
from training.synthetic import gradient, paste


def any_window(photo: RGBImage, size: Size, share: float, rng: Generator) -> tuple[slice, slice]:
    """Return a window in the shape of `size`, whose sides are a share of the largest that fit."""
    extent = np.array(size_of(photo))
    width, height = np.maximum(np.array(size) * min(extent / size) * share, 1).astype(int)
    left, top = rng.integers(0, extent - (width, height) + 1)
    return np.s_[top : top + height, left : left + width]


def place_beside(example: Example, size: Size, rng: Generator) -> RGBImage | None:
    """Return a part of the photo that holds none of its subject, if a large one does."""
    for share in np.linspace(0.8, 0.3, 30):
        window = any_window(example.photo, size, share, rng)
        if not example.mask[window].any():
            return resize(example.photo[window], size)
    return None


@lru_cache(maxsize=256)
def read_backdrop(path: Path) -> RGBImage:
    return working_image(read(path), 640)


def surface(backdrops: Sequence[Path], size: Size, rng: Generator) -> RGBImage:
    """Return a part of one of the backdrops, in focus or not."""
    photo = read_backdrop(backdrops[rng.integers(len(backdrops))])
    part = resize(photo[any_window(photo, size, rng.uniform(0.6, 1), rng)], size)
    return cv2.stackBlur(part, (int(rng.choice([1, 1, 1, 5, 15])),) * 2)


def studio(colour: Array, backdrops: Sequence[Path], size: Size, rng: Generator) -> RGBImage:
    """Return a wall of about this colour, often with a floor or a table in front of it."""

    def painted(drift: float, variation: float) -> RGBImage:
        paint = gradient(colour + rng.normal(0, drift), variation, size, rng)
        if not backdrops or rng.random() < 0.7:
            return paint
        grain, depth = surface(backdrops, size, rng), rng.uniform(0.2, 1)
        grain = cv2.merge([cv2.cvtColor(grain, cv2.COLOR_RGB2GRAY)] * 3)
        return cv2.addWeighted(paint, 1, grain, depth, -depth * cv2.mean(grain)[0])

    wall = painted(8, rng.choice([2, 6, 14]))
    if rng.random() < 0.5:
        return wall
    floor = surface(backdrops, size, rng) if backdrops and rng.random() < 0.4 else painted(25, 8)
    horizon = size[1] * rng.uniform(0.45, 0.85) + np.arange(size[0]) * rng.normal(0, 0.04)
    below = (np.arange(size[1])[:, None] - horizon) / rng.choice([1, 4, 30])
    return paste(floor, wall, np.uint8(255 * below.clip(0, 1)))
