"""Small pictures whose right answers are known, and a method that finds them exactly."""

from pathlib import Path

import numpy as np
from PIL import Image

PHOTO = Path(__file__).parents[1] / "examples" / "coffee.jpg"


def photo():
    return np.asarray(Image.open(PHOTO))


def redness(image):
    """A method: whatever is red is salient."""
    return np.clip((image[..., 0].astype(float) - image[..., 1]) / 170, 0, 1)


def scene(*boxes, size=(320, 240)):
    """Red boxes on green."""
    image = np.full((size[1], size[0], 3), (70, 110, 80), np.uint8)
    for left, top, right, bottom in boxes:
        image[top:bottom, left:right] = (220, 30, 30)
    return image


def save(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(path)
    return path
