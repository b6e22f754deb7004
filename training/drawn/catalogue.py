"""Which things are drawn, how often, and from where they are seen."""

from pathlib import Path

import cv2
import numpy as np

from standout.arrays import Bytes
from standout.errors import require
from standout.storage import write_atomically
from training.drawn import furniture, openwork, plants, wheels
from training.drawn.camera import photograph, viewpoint

# Each kind's share of the pictures, and the most that the camera rises and turns, in radians.
KINDS = {
    plants.plant: (0.4, 0.9, 3),
    furniture.table: (0.09, 0.5, 0.8),
    furniture.chair: (0.07, 0.5, 1.3),
    furniture.shelves: (0.025, 0.4, 0.7),
    furniture.lamp: (0.035, 0.3, 0.8),
    furniture.screen: (0.03, 0.3, 0.7),
    wheels.bicycle: (0.1, 0.3, 0.8),
    wheels.wheel: (0.025, 0.4, 0.9),
    wheels.fan: (0.025, 0.3, 0.8),
    openwork.basket: (0.04, 0.7, 3),
    openwork.utensil: (0.025, 0.6, 0.6),
    openwork.ladder: (0.015, 0.3, 1),
    openwork.chain: (0.015, 0.3, 0.3),
    openwork.spectacles: (0.025, 0.6, 0.8),
    openwork.strapped: (0.08, 0.5, 0.7),
}


def picture(seed: int, index: int) -> Bytes:
    """Return a thing as straight RGBA."""
    rng = np.random.default_rng([seed, index])
    kind = rng.choice(list(KINDS), p=[share for share, _, _ in KINDS.values()])
    _, rise, turn = KINDS[kind]
    view = viewpoint(0.08 + rise * rng.random() ** 2, rng.uniform(-turn, turn))
    return photograph(list(kind(rng)), view, rng)


def drawn(out: Path, *, count: int, seed: int = 0, first: int = 0) -> None:
    """Draw cut-outs of plants, furniture, wheels and open work, skipping those already there.

    Args:
        out: The folder for the PNG files.
        count: How many pictures.
        seed: A picture depends only on this and on its number.
        first: The number of the first picture, so that processes can share the work.
    """
    require(min(count, seed, first) >= 0, "count, seed and first must not be negative")
    out.mkdir(parents=True, exist_ok=True)
    for index in range(first, first + count):
        path = out / f"drawn-{index:05}.png"
        if not path.exists():
            pixels = cv2.cvtColor(picture(seed, index), cv2.COLOR_RGBA2BGRA)
            write_atomically(path, cv2.imencode(".png", pixels)[1].tobytes())
