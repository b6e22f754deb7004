"""What a lens, a sensor and a codec do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Bytes, RGBImage
from standout.vision.scaling import resize, scaled, size_of
from training.refiner.strands import log_uniform, noise


def defocused(picture: RGBImage, alpha: Bytes, rng: Generator) -> list[Bytes]:
    """Soften both alike: a little everywhere, or much where the subject leaves the focal plane."""
    if rng.random() < 0.75:
        blur = log_uniform(0.4, 1.1, rng)
        return [cv2.GaussianBlur(part, (0, 0), blur) for part in (picture, alpha)]
    blur, share = rng.uniform(1, 3), (0.5 + noise(size_of(alpha), 300, rng)).clip(0, 1)
    return [
        cv2.blendLinear(cv2.GaussianBlur(part, (0, 0), blur), part, share, 1 - share)
        for part in (picture, alpha)
    ]


def shaken(picture: RGBImage, alpha: Bytes, rng: Generator) -> list[Bytes]:
    """Smear both along one direction."""
    x, y = np.rint(rng.normal(0, (2.5, 1.2)).clip((-6, -3), (6, 3))).astype(int)
    kernel, middle = np.zeros((2 * abs(y) + 1, 2 * abs(x) + 1), np.float32), np.abs([x, y])
    cv2.line(kernel, middle - (x, y), middle + np.array([x, y]), 1)
    return [cv2.filter2D(part, -1, kernel / kernel.sum()) for part in (picture, alpha)]


def developed(picture: RGBImage, rng: Generator) -> RGBImage:
    """Add noise, sharpening and JPEG's faults, each now and then."""
    if rng.random() < 0.6:
        grain = rng.standard_normal((*picture.shape[:2], 1), np.float32) * log_uniform(0.5, 5, rng)
        picture = cv2.convertScaleAbs((picture + grain).clip(0))
    if rng.random() < 0.2:
        amount = rng.uniform(0.3, 1.2)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.blur(picture, (3, 3)), -amount, 0)
    return _compressed(picture, rng.integers(60, 98)) if rng.random() < 0.55 else picture


def streamed(picture: RGBImage, rng: Generator) -> RGBImage:
    """Return a video's frame: coarsely quantised, with colour at half size, and then deblocked."""
    size = size_of(picture)
    small = _compressed(resize(picture, scaled(size, rng.uniform(0.7, 1))), rng.integers(20, 65))
    return resize(cv2.GaussianBlur(small, (3, 3), rng.uniform(0.3, 0.7)), size)


def _compressed(picture: RGBImage, quality: int) -> RGBImage:
    encoded = cv2.imencode(".jpg", picture[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, int(quality)))[1]
    return cv2.cvtColor(cv2.imdecode(encoded, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)
