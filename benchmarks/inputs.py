"""Photos of every size and folders of any length, made from the data folder."""

import os
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from PIL import Image

SIZES = {0.1: (400, 250), 2: (1632, 1224), 12: (4000, 3000), 48: (8000, 6000)}


def jpeg_of(megapixels: float, data: Path, folder: Path) -> Path:
    """Write an enlarged ECSSD photo, with enough grain to weigh what a camera's file does."""
    source = sorted((data / "ECSSD" / "images").iterdir())[3]
    pixels = np.array(Image.open(source).convert("RGB").resize(SIZES[megapixels]))
    grain = np.random.default_rng(0).integers(0, 12, (*pixels.shape[:2], 1), np.uint8)
    path = folder / f"{megapixels}.jpg"
    Image.fromarray(np.minimum(pixels, 243) + grain).save(path, quality=90)
    return path


def folder_of(count: int, sources: list[Path], folder: Path) -> Path:
    """Make a folder of links that go through the sources as often as it takes."""
    folder.mkdir()
    for number, source in enumerate(islice(cycle(sources), count)):
        os.symlink(source.absolute(), folder / f"{number:06}.jpg")  # noqa: PTH211
    return folder
