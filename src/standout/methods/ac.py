"""Local colour contrast [Achanta et al. 2008], with the constants of the authors' code."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np

from standout.arrays import Array, Floats, RGBImage, SaliencyMap
from standout.parameters import Between, Parameters, WorkingSize
from standout.vision.colour import rgb_to_lab
from standout.vision.scaling import stretch


@dataclass(frozen=True, kw_only=True)
class AC(Parameters):
    """A pixel is salient if its colour is far from the mean of the windows around it."""

    working_size: WorkingSize = 400
    radii: Annotated[tuple[float, ...], Between(0, 1)] = (1 / 2, 1 / 4, 1 / 8)
    """The windows' half-widths, as shares of the short side."""
    lightness_weight: Annotated[float, Between(0, 10)] = 2.55
    """The authors' 8-bit Lab has L from 0 to 255."""

    def __call__(self, image: RGBImage) -> SaliencyMap:
        lightness, a, b = cv2.split(rgb_to_lab(image))
        channels = self.lightness_weight * lightness, a, b
        contrast = np.zeros_like(a)
        for share in self.radii:
            radius = int(share * min(image.shape[:2]) + 0.5)
            for channel in channels:
                contrast += np.square(channel - window_means(channel, radius))
        return stretch(contrast).astype(np.float32)


def window_means(channel: Array, radius: int) -> Array:
    """Return the mean of the square window around each pixel, clipped to the picture."""
    window = (2 * radius + 1,) * 2
    sums = cv2.boxFilter(channel, -1, window, normalize=False, borderType=cv2.BORDER_CONSTANT)
    return sums / np.outer(*(_window_lengths(n, radius) for n in channel.shape))


def _window_lengths(n: int, radius: int) -> Floats:
    before = np.minimum(np.arange(n, dtype=np.float32), radius)
    return before + 1 + before[::-1]
