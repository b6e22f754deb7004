"""Frequency-tuned saliency [Achanta et al. 2009], with the constants of the authors' code."""

from dataclasses import dataclass

import cv2
import numpy as np

from standout.arrays import Array, Floats, RGBImage, SaliencyMap
from standout.parameters import Parameters, WorkingSize
from standout.vision.colour import rgb_to_lab
from standout.vision.scaling import stretch


@dataclass(frozen=True, kw_only=True)
class FT(Parameters):
    """A pixel is salient if its slightly blurred colour is far from the picture's mean."""

    working_size: WorkingSize = 400

    def __call__(self, image: RGBImage) -> SaliencyMap:
        lab = rgb_to_lab(image)
        channels = zip(cv2.split(binomial_blur(lab)), cv2.mean(lab), strict=False)
        squares = [np.square(channel - mean) for channel, mean in channels]
        return stretch(np.sum(squares, axis=0)).astype(np.float32)


def binomial_blur(lab: Floats) -> Floats:
    """Blur with [1 2 1] / 4 each way, with the weights rescaled where they leave the picture."""
    taps = np.array([1, 2, 1], np.float32) / 4
    blurred: Array = cv2.sepFilter2D(lab, -1, taps, taps, borderType=cv2.BORDER_CONSTANT)
    for lines in blurred, blurred.swapaxes(0, 1):
        lines[[0, -1]] *= 4 / 3 if len(lines) > 1 else 2
    return blurred
