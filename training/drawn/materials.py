"""What things are made of. Colours are sRGB from 0 to 1."""

from collections.abc import Sequence
from colorsys import hsv_to_rgb
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from standout.arrays import Array


class Material(NamedTuple):
    colour: Array
    gloss: float
    mirror: float
    grain: float


# Ranges of hue, saturation and value; then the most gloss, mirroring and grain.
RECIPES = {
    "white": ((0, 0.7), (0, 0.05), (0.85, 1), 0.2, 0, 0.004),
    "pale": ((0, 1), (0.03, 0.25), (0.55, 0.95), 0.3, 0, 0.02),
    "black": ((0, 1), (0, 0.2), (0.06, 0.22), 0.4, 0.2, 0.02),
    "chrome": ((0.5, 0.7), (0, 0.06), (0.55, 0.9), 0.8, 0.9, 0.02),
    "brass": ((0.05, 0.13), (0.35, 0.65), (0.6, 0.85), 0.7, 0.8, 0.02),
    "wood": ((0.055, 0.1), (0.25, 0.62), (0.35, 0.92), 0.15, 0, 0.1),
    "paint": ((0, 1), (0.35, 0.9), (0.35, 0.95), 0.6, 0.15, 0.01),
    "clay": ((0.03, 0.07), (0.45, 0.7), (0.6, 0.88), 0.05, 0, 0.03),
    "bark": ((0.05, 0.16), (0.25, 0.6), (0.18, 0.45), 0.05, 0, 0.15),
    "leaf": ((0.19, 0.33), (0.4, 0.78), (0.32, 0.68), 0.35, 0, 0.08),
    "sage": ((0.17, 0.46), (0.18, 0.5), (0.4, 0.78), 0.2, 0, 0.08),
    "petal": ((0.78, 1.16), (0.15, 0.9), (0.7, 1), 0.05, 0, 0.06),
}
FRAME = "white white black black chrome chrome brass wood wood paint"
BODY = "white white black wood wood pale paint"
GREEN = "leaf " * 16 + "sage sage sage clay"


def pick[T](options: Sequence[T], rng: Generator) -> T:
    return options[rng.integers(len(options))]


def material(names: str, rng: Generator) -> Material:
    """Return one of the named materials. A name that is repeated is likelier."""
    *ranges, gloss, mirror, grain = RECIPES[pick(names.split(), rng)]
    hue, saturation, value = (rng.uniform(*span) for span in ranges)
    finish = rng.uniform(0.4, 1, 3) * (gloss, mirror, grain)
    return Material(np.array(hsv_to_rgb(hue % 1, saturation, value)), *finish)
