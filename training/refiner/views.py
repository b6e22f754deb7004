"""A scene as it is stored: a window on a picture, at the size of one of the matte's passes."""

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Array, Bytes, RGBImage
from standout.subject.matte.odds import odds_of
from standout.vision.scaling import size_of
from training.refiner import composites, mistakes

SIZE = WIDTH, HEIGHT = 384, 288
ANCHORS = 64
ZOOMS = 1, 2, 4
SCENE = np.dtype(
    [
        ("planes", np.uint8, (HEIGHT, WIDTH, 6)),  # Red, green, blue, prior, odds, true alpha.
        ("anchors", np.int16, (ANCHORS, 2)),  # Points of the outline, as (x, y).
        ("zoom", np.uint8),  # 1 at the scale of the first pass.
        ("rough", np.bool_),  # Whether the truth is only a rough mask.
    ]
)


def window(truth: Bytes, rng: Generator) -> tuple[slice, slice]:
    """Return the rows and columns of a scene around some point of the outline."""
    corner = composites.outline_points(truth, rng)[0] - (WIDTH // 2, HEIGHT // 2)
    left, top = corner.clip(0, np.subtract(size_of(truth), SIZE))
    return np.s_[top : top + HEIGHT, left : left + WIDTH]


def planes_and_anchors(
    picture: RGBImage, belief: Bytes, odds: Bytes, truth: Bytes, rng: Generator
) -> tuple[Bytes, Array]:
    """Return what the tracer is given of a map and an `odds_table`, and where it learns most."""
    planes = cv2.merge([picture, mistakes.decided(belief, rng), odds_of(picture, odds), truth])
    anchors = [composites.outline_points(side, rng, ANCHORS // 2) for side in (belief, truth)]
    return planes, np.vstack(anchors)
