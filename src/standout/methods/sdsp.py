"""Saliency from three simple priors [Zhang, Gu and Li 2013], as in the authors' code."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import cv2
import numpy as np

from standout.arrays import Array, Floats, RGBImage, SaliencyMap
from standout.parameters import Between, Parameters, WorkingSize
from standout.vision.colour import rgb_to_lab
from standout.vision.scaling import resize, size_of, stretch

SIDE = 256
D50 = (0.9642, 1.0, 0.8251)


@dataclass(frozen=True, kw_only=True)
class SDSP(Parameters):
    """Salient pixels pass a band-pass filter, lie near the middle and have warm colours."""

    working_size: WorkingSize = 400
    omega0: Annotated[float, Between(1e-4, 0.5)] = 0.002
    """The filter's centre frequency, in cycles a pixel."""
    sigma_f: Annotated[float, Between(0.1, 100)] = 6.2
    sigma_d: Annotated[float, Between(1, 10_000)] = 114
    sigma_c: Annotated[float, Between(1e-4, 10)] = 0.25

    def __call__(self, image: RGBImage) -> SaliencyMap:
        lightness, a, b = cv2.split(rgb_to_lab(resize(image, (SIDE, SIDE)), white=D50))
        saliency = (
            frequency_prior([lightness, a, b], self.omega0, self.sigma_f)
            * location_prior(self.sigma_d)
            * colour_prior(a, b, self.sigma_c)
        )
        return stretch(resize(saliency, size_of(image))).astype(np.float32)


def frequency_prior(channels: list[Array], omega0: float, sigma: float) -> Floats:
    """Return the norm of the channels after a log-Gabor filter."""
    gains = _log_gabor(omega0, sigma)
    responses = (cv2.idft(cv2.dft(channel) * gains, flags=cv2.DFT_SCALE) for channel in channels)
    return np.sqrt(sum(np.square(response) for response in responses))


def location_prior(sigma: float) -> Floats:
    """Return a bell around pixel (128, 128), counted from 1."""
    bell = np.exp(-(((np.arange(1, SIDE + 1, dtype=np.float32) - SIDE // 2) / sigma) ** 2))
    return np.outer(bell, bell)


def colour_prior(a: Array, b: Array, sigma: float) -> Floats:
    """Return nearly 1 but for the picture's greenest and bluest colours."""
    return 1 - np.exp(-(stretch(a) ** 2 + stretch(b) ** 2) / sigma**2)


@lru_cache(maxsize=4)
def _log_gabor(omega0: float, sigma: float) -> Floats:
    """Return the filter's gains, laid out as OpenCV packs the spectrum of a real picture."""
    # Real and imaginary parts stand side by side along each row, and down the two outer columns.
    packed = (np.arange(SIDE) + 1) // 2 / SIDE
    down = np.tile(np.fft.fftfreq(SIDE)[:, None], SIDE)
    down[:, [0, -1]] = packed[:, None]
    radius = np.hypot(down, packed)
    passed = (radius > 0) & (radius <= 0.5)
    gains = np.exp(-(np.log(np.where(passed, radius, 1) / omega0) ** 2) / (2 * sigma**2))
    return (gains * passed).astype(np.float32)
