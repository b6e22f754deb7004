"""The feature channels of Yamanaka et al.: lightness, colour and edge."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import cv2
import numpy as np

from standout.arrays import Array, Floats, RGBImage
from standout.vision.colour import planes_of, rgb_to_lab

Channel = Literal["lightness", "colour", "edge"]
CHANNELS: tuple[Channel, ...] = ("lightness", "colour", "edge")
_LEAST_SPREAD = 2.0  # A barely visible difference in CIELAB. Less than this is not magnified.


class Palette(NamedTuple):
    """A quantised feature."""

    bins: Array
    """(height, width): each pixel's bin."""
    points: Floats
    """(bins, dimensions): the mean feature of each bin."""

    def histogram(self, weights: Floats) -> Floats:
        """Return the sum in each bin of (height, width) weights."""
        return np.bincount(self.bins.ravel(), weights.ravel(), len(self.points)).astype(float)


def features(image: RGBImage, channels: Iterable[Channel], edge_blur: float) -> list[Floats]:
    """Return each channel as (dimensions, height, width), scaled to unit variance.

    Edge intensity is averaged over `edge_blur` pixels, which turns it into a measure of texture.
    """
    lab = planes_of(rgb_to_lab(image))
    planes = {"lightness": lab[:1], "colour": lab[1:]}
    return [
        standardized(edge_intensity(lab[0], edge_blur)[None] if name == "edge" else planes[name])
        for name in channels
    ]


def edge_intensity(lightness: Floats, blur: float) -> Floats:
    """Return the root of the gradient's length, in a range like that of lightness."""
    dx, dy = cv2.Sobel(lightness, -1, 1, 0), cv2.Sobel(lightness, -1, 0, 1)
    gradient = np.sqrt(dx * dx + dy * dy) / 8  # cv2.magnitude rounds differently from run to run.
    return 10 * np.sqrt(blurred(gradient, blur))


def blurred(plane: Array, sigma: float) -> Floats:
    """Return a Gaussian blur, which may be 0 pixels wide."""
    return np.asarray(cv2.GaussianBlur(plane, (0, 0), sigma)) if sigma > 0.1 else plane


def standardized(feature: Floats) -> Floats:
    """Centre a feature and scale its dimensions together to unit variance."""
    centred = feature - feature.mean(axis=(1, 2), keepdims=True)
    return centred / np.sqrt(np.square(centred).mean() + _LEAST_SPREAD**2)


def quantise(feature: Floats, steps: int) -> Palette:
    """Cut (dimensions, height, width) into cubes, `steps` along its widest range.

    Only cubes that hold a pixel become bins.
    """
    values = feature.reshape(len(feature), -1)
    offsets = values - values.min(axis=1, keepdims=True)
    cube = np.zeros(values.shape[1], np.intp)
    for offset in offsets * (0.999 * steps / max(float(offsets.max()), 1e-6)):
        cube = cube * steps + offset.astype(np.intp)
    counts = np.bincount(cube)
    used = counts > 0
    points = np.column_stack([np.bincount(cube, value)[used] / counts[used] for value in values])
    bins = (np.cumsum(used) - 1).take(cube)
    return Palette(bins.reshape(feature.shape[1:]), points)
