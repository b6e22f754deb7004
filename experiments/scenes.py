"""Drawn scenes whose answer is known."""

import cv2
import numpy as np

from standout.arrays import Labels, Mask, RGBImage

Colour = tuple[int, int, int]
_WIDTH, _HEIGHT = 400, 300


def grid_of_discs(rows: int, columns: int) -> Labels:
    """Return discs numbered from 1 in reading order, on a background of 0."""
    labels = np.zeros((_HEIGHT, _WIDTH), np.int32)
    radius = int(0.28 * min(_WIDTH / columns, _HEIGHT / rows))
    for number, (row, column) in enumerate(np.ndindex(rows, columns), 1):
        middle = int((column + 0.5) * _WIDTH / columns), int((row + 0.5) * _HEIGHT / rows)
        cv2.circle(labels, middle, radius, number, -1)
    return labels


def bar(aspect: float, degrees: float, area: float = 4000) -> Mask:
    """Return a centred rectangle of so many pixels."""
    y, x = np.mgrid[:_HEIGHT, :_WIDTH] - np.array([_HEIGHT, _WIDTH])[:, None, None] / 2
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    along, across = np.abs(x * cos + y * sin), np.abs(y * cos - x * sin)
    return (along < np.sqrt(area * aspect) / 2) & (across < np.sqrt(area / aspect) / 2)


def painted(labels: Labels | Mask, colours: list[Colour], noise: float = 8) -> RGBImage:
    """Give each label its colour, with seeded Gaussian noise."""
    picture = np.array(colours)[labels.astype(int)]
    return np.random.default_rng(0).normal(picture, noise).round().clip(0, 255).astype(np.uint8)
