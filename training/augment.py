"""Random changes to a photo and its mask."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Bytes, RGBImage, Size

LUMA = np.array([0.299, 0.587, 0.114])


def reframe(photo: RGBImage, mask: Bytes, size: Size, rng: Generator) -> tuple[RGBImage, Bytes]:
    """Crop or zoom out, stretch, turn and flip, in one resampling to the given size."""
    extent = np.array(photo.shape[1::-1])
    zoom = rng.uniform(0.65, 1.02) if rng.random() < 0.85 else rng.uniform(1, 1.9)
    window = extent * zoom * math.exp(rng.uniform(-0.1, 0.1)) ** np.array([1, -1])
    centre = (extent - 1) / 2 + (extent - window) * rng.uniform(-0.5, 0.5, 2)
    angle = rng.uniform(-17, 17) if rng.random() < 0.3 else 0
    linear = cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2] * window / size
    linear[:, 0] *= rng.choice([-1, 1])
    matrix = np.column_stack([linear, centre - linear @ (np.array(size) - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    border = cv2.BORDER_REPLICATE if rng.random() < 0.5 else cv2.BORDER_CONSTANT
    fill = [(0, 0, 0), (255, 255, 255), tuple(rng.uniform(0, 255, 3))][rng.integers(3)]
    return (
        cv2.warpAffine(photo, matrix, size, flags=flags, borderMode=border, borderValue=fill),
        cv2.warpAffine(mask, matrix, size, flags=flags, borderMode=border),
    )


def recolour(photo: RGBImage, rng: Generator) -> RGBImage:
    """Jitter saturation, contrast, brightness and tint; now and then, drop the colour."""
    saturation = 0 if rng.random() < 0.06 else rng.uniform(0.65, 1.35)
    contrast, tint = rng.uniform(0.75, 1.25), rng.uniform(0.93, 1.07, (3, 1))
    linear = contrast * tint * (saturation * np.eye(3) + (1 - saturation) * LUMA)
    offset = np.full(3, 128 * (1 - contrast) + rng.uniform(-25, 25))
    return cv2.transform(photo, np.column_stack([linear, offset]))


def degrade(photo: RGBImage, rng: Generator) -> RGBImage:
    """Now and then, blur the photo or add noise to it."""
    if rng.random() < 0.08:
        photo = cv2.GaussianBlur(photo, (0, 0), rng.uniform(0.6, 1.6))
    if rng.random() < 0.15:
        noise = rng.standard_normal(photo.shape, np.float32) * rng.uniform(0, 40)
        photo = (photo + noise).clip(0, 255).astype(np.uint8)
    return photo
