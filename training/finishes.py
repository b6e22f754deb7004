"""What makes a part of a staged thing look like its background, though it still belongs to it."""

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Bytes, Floats, RGBImage, Size
from standout.vision.scaling import size_of
from training.augment import LUMA
from training.synthetic import paste


def toned(cutout: Bytes, level: float, rng: Generator) -> Bytes:
    """Return the thing as if it were made in one shade, such as white or black."""
    grey, alpha = cutout[..., :3] @ LUMA, cutout[..., 3] / 255
    relief = (grey - alpha * grey.sum() / alpha.sum()) * rng.uniform(0.25, 0.6)
    shade = np.uint8((level * alpha + relief).clip(0, 255 * alpha))
    return np.dstack([shade, shade, shade, cutout[..., 3]])


def partly_toned(cutout: Bytes, level: float, rng: Generator) -> Bytes:
    """Return the thing with its lower part in one shade, like a pot, a stand or a dark coat."""
    height, width = cutout.shape[:2]
    across = np.linspace(-1, 1, width)
    seam = (
        rng.uniform(0.35, 0.75) + rng.normal(0, 0.05) * across - rng.normal(0.05, 0.1) * across**2
    )
    below = (np.arange(height)[:, None] - height * seam) / rng.choice([1, 3, 12])
    return paste(toned(cutout, level, rng), cutout, np.uint8(255 * below.clip(0, 1)))


def dyed(cutout: Bytes, rng: Generator) -> Bytes:
    """Return the thing with its red, green and blue in any order."""
    return cutout.take([*rng.permutation(3), 3], axis=2)


def printed(cutout: Bytes, picture: RGBImage, rng: Generator) -> Bytes:
    """Return the thing with a picture on it, as on a screen or a pack. Its subject is not ours."""
    solid = np.pad(np.uint8(cutout[..., 3] > 250), 1)
    depth = cv2.distanceTransform(solid, cv2.DIST_C, 3)[1:-1, 1:-1]
    face = np.uint8(depth > rng.uniform(0.08, 0.5) * depth.max()) * np.uint8(255)
    picture = cv2.cvtColor(cv2.resize(picture, size_of(cutout)), cv2.COLOR_RGB2RGBA)
    return paste(picture, cutout, cv2.blur(face, (2, 2)))


def glossy(layer: Bytes, scene: RGBImage, rng: Generator) -> Bytes:
    """Return the thing with the scene's colours in patches. Its own relief shows through."""
    alpha = layer[..., 3:] / np.float32(255)
    relief = layer[..., :3] - alpha * _mean_around(layer, 31)
    mirrored = cv2.stackBlur(scene, (int(rng.choice([9, 31, 91])),) * 2)
    colours = (alpha * mirrored + relief * rng.uniform(0.3, 0.9)).clip(0, 255 * alpha)
    patches = _patches(size_of(layer), 5, rng) * rng.uniform(0.6, 1)
    return paste(np.dstack([np.uint8(colours), layer[..., 3]]), layer, np.uint8(patches))


def partly_blurred(layer: Bytes, rng: Generator) -> Bytes:
    """Return the thing as a wide aperture shows it, with some of it out of focus."""
    blurred = cv2.stackBlur(layer, (2 * int(rng.integers(2, 6)) + 1,) * 2)
    return paste(blurred, layer, _patches(size_of(layer), 3, rng))


def _mean_around(layer: Bytes, side: int) -> Floats:
    total = cv2.blur(layer.astype(np.float32), (side, side))
    return 255 * total[..., :3] / (total[..., 3:] + 1e-3)


def _patches(size: Size, across: int, rng: Generator) -> Bytes:
    """Return soft blots that cover about two fifths of the frame."""
    field = cv2.resize(rng.normal(0, 1, (across, across)), size, interpolation=cv2.INTER_CUBIC)
    return np.uint8(255 * (2 * field).clip(0, 1))
