"""Colour spaces."""

import cv2
import numpy as np

from standout.arrays import Array, Floats, RGBImage

_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_RGB_TO_XYZ = np.array(
    [
        [0.412453, 0.357580, 0.180423],
        [0.212671, 0.715160, 0.072169],
        [0.019334, 0.119193, 0.950227],
    ]
)
_ROOTS_TO_LAB = np.array([[0, 116, 0, -16], [500, -500, 0, 0], [0, 200, -200, 0]], np.float32)
_KNEE = np.float32(216 / 24389)
_STRIP_PIXELS = 8192  # Temporaries this small stay in the cache.
D65 = (0.950456, 1.0, 1.088754)


def rgb_to_lab(
    image: RGBImage, *, white: tuple[float, float, float] = D65, decode_gamma: bool = True
) -> Floats:
    """Return float32 CIELAB (height, width, 3), with L from 0 to 100.

    OpenCV's own conversion is not used: it interpolates a coarse table, which each process
    must first build.
    """
    levels = (_LINEAR if decode_gamma else _LEVELS).astype(np.float32)
    to_xyz = (_RGB_TO_XYZ / np.array(white)[:, None]).astype(np.float32)
    lab = np.empty(image.shape, np.float32)
    rows = max(1, _STRIP_PIXELS // image.shape[1])
    for top in range(0, len(image), rows):
        xyz = cv2.transform(cv2.LUT(image[top : top + rows], levels), to_xyz)
        # The straight toe is the cube root's tangent at the knee, so the two can be added.
        above = np.maximum(xyz, _KNEE)
        roots = np.cbrt(above) + (xyz - above) * np.float32(841 / 108)
        cv2.transform(roots, _ROOTS_TO_LAB, lab[top : top + rows])
    return lab


def planes_of(image: Array) -> Floats:
    """Return a float32 copy laid out as (channels, height, width)."""
    return np.array(np.moveaxis(image, 2, 0), np.float32, order="C")


def hue(image: RGBImage) -> Floats:
    """Return the HSV hue, from 0 to 1."""
    return cv2.cvtColor(image.astype(np.float32), cv2.COLOR_RGB2HSV)[..., 0] / np.float32(360)
