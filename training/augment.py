"""Random changes to a photo and its labels."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Array, Bytes, RGBImage, Size
from training.examples import Example

LUMA = np.array([0.299, 0.587, 0.114])


def any_view(extent: Size, rng: Generator) -> Array:
    """Return a window's centre and sides: most of the photo, or now and then more than all."""
    zoom = rng.uniform(0.72, 1.02) if rng.random() < 0.87 else rng.uniform(1, 1.8)
    sides = np.array(extent) * zoom
    return np.array([np.array(extent) / 2 + (extent - sides) * rng.uniform(-0.5, 0.5, 2), sides])


def view_of(mask: Bytes, size: Size, zoom: float, rng: Generator) -> Array:
    """Return a window in the shape of `size`. At a zoom of 1 it just holds the mask's object."""
    corner, box = np.reshape(cv2.boundingRect(np.uint8(mask > 127)), (2, 2))
    extent = np.array(mask.shape[::-1])
    sides = np.array(size) * min(zoom * max(*box / size, 0.3), *extent / size * 1.15)
    centre = corner + box / 2 + (sides - box) * rng.uniform(-0.25, 0.25, 2)
    return np.array([np.clip(centre, *np.sort([sides / 2, extent - sides / 2], axis=0)), sides])


def reframe(example: Example, view: Array, size: Size, rng: Generator) -> Example:
    """Take a view, stretched, turned and flipped, in one resampling to the given size."""
    centre, sides = view
    sides = sides * math.exp(rng.uniform(-0.08, 0.08)) ** np.array([1, -1])
    angle = rng.uniform(-15, 15) if rng.random() < 0.2 else 0
    linear = cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2] * sides / size
    linear[:, 0] *= rng.choice([-1, 1])
    matrix = np.column_stack([linear, centre - 0.5 - linear @ (np.array(size) - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    border = cv2.BORDER_REFLECT if rng.random() < 0.5 else cv2.BORDER_CONSTANT
    fill = [(0, 0, 0), (255, 255, 255), tuple(rng.uniform(0, 255, 3))][rng.integers(3)]
    photo, mask, heads = example.photo, example.mask, example.heads
    if border == cv2.BORDER_REFLECT and (sides > 1.2 * np.array(mask.shape[::-1])).any():
        border = cv2.BORDER_REPLICATE  # A mirror that deep would show heads that have no box.
    if heads is not None:
        middles = ((heads[:, :2] + heads[:, 2:]) / 2 - centre) @ np.linalg.inv(linear).T
        reach = (heads[:, 2:] - heads[:, :2]) / 2 * size / sides
        heads = np.hstack([middles - reach, middles + reach]) + np.tile(size, 2) / 2
    return Example(
        cv2.warpAffine(photo, matrix, size, flags=flags, borderMode=border, borderValue=fill),
        cv2.warpAffine(mask, matrix, size, flags=flags, borderMode=border),
        heads,
    )


def recolour(photo: RGBImage, rng: Generator) -> RGBImage:
    """Jitter saturation, contrast, brightness and tint; now and then, drop the colour."""
    saturation = 0 if rng.random() < 0.06 else rng.uniform(0.65, 1.35)
    contrast, tint = rng.uniform(0.75, 1.25), rng.uniform(0.93, 1.07, (3, 1))
    linear = contrast * tint * (saturation * np.eye(3) + (1 - saturation) * LUMA)
    offset = np.full(3, 128 * (1 - contrast) + rng.uniform(-25, 25))
    return cv2.transform(photo, np.column_stack([linear, offset]))


def relight(photo: RGBImage, rng: Generator) -> RGBImage:
    """Now and then, make the photo low-key, burnt out, or unevenly lit in colour."""
    if rng.random() < 0.8:
        return photo
    gamma, gain = [(rng.uniform(1.2, 2.2), rng.uniform(0.5, 1)), (0.8, 1.1), (1, 1)][
        rng.integers(3)
    ]
    curve = cv2.convertScaleAbs(255 * gain * np.linspace(0, 1, 256) ** gamma)
    lamps = rng.normal(0, 0.2, (3, 3, 1)) + rng.normal(0, rng.choice([0.02, 0.02, 0.3]), (3, 3, 3))
    if rng.random() < 0.35:  # One lamp, of any colour, that leaves the rest in deep shade.
        lamps -= rng.exponential(0.7, (3, 3, 1)) + rng.exponential(0.8, 3) * (rng.random() < 0.3)
    light = cv2.resize(cv2.convertScaleAbs(128 * np.exp(lamps * (gamma >= 1))), photo.shape[1::-1])
    return cv2.multiply(cv2.LUT(photo, curve), light, scale=1 / 128)


def varied(photo: RGBImage, rng: Generator) -> RGBImage:
    """Apply every change that leaves the labels as they are."""
    return degrade(relight(recolour(photo, rng), rng), rng)


def degrade(photo: RGBImage, rng: Generator) -> RGBImage:
    """Now and then, blur the photo, add noise to it or compress it."""
    if rng.random() < 0.08:
        photo = cv2.GaussianBlur(photo, (0, 0), rng.uniform(0.6, 1.6))
    if rng.random() < 0.1:
        noise = rng.standard_normal(photo.shape, np.float32) * rng.uniform(0, 25)
        photo = (photo + noise).clip(0, 255).astype(np.uint8)
    if rng.random() < 0.15:
        quality = cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 95))
        photo = cv2.imdecode(cv2.imencode(".jpg", photo, quality)[1], cv2.IMREAD_COLOR)
    return photo
