"""Patches around the outlines of stored scenes."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import Dataset

from standout.arrays import Array
from standout.errors import require
from training.augment import LUMA
from training.refiner.views import ANCHORS, SCENE, SIZE, ZOOMS

PATCH = 128
SURROUNDINGS = 192  # Of a later pass's patch: the pass before it sees these, at about half size.


class Patches(NamedTuple):
    """Bytes as they are stored. Their colours change on the device, where that costs least."""

    pixels: Tensor
    """(count, side, side, 6)"""
    colouring: Tensor
    """(count, 7, 6): each patch's linear map of its planes, and an offset."""
    rough: Tensor

    def to(self, device: torch.device) -> Patches:
        return Patches(*(part.to(device, non_blocking=True) for part in self))

    def planes(self) -> Tensor:
        """Return (count, 6, side, side), from 0 to 1."""
        linear, offset = self.colouring.split(6, dim=1)
        levels = offset.baddbmm(self.pixels.flatten(1, 2).float(), linear)
        return levels.round_().clamp_(0, 255).div_(255).view(self.pixels.shape).permute(0, 3, 1, 2)


class Batches(Dataset):
    """The batch of each step. It depends on the step and the seed alone, so a run can resume."""

    def __init__(self, files: list[Path], batch: int, seed: int) -> None:
        self.files, self.batch, self.seed = files, batch, seed
        scenes = [scene for path in files for scene in _stored(path)]
        self.wide = [scene for scene in scenes if scene["zoom"] == 1]
        self.close = [scene for scene in scenes if scene["zoom"] > 1]
        require(self.wide and self.close, "too few scenes: prepare more")

    def __reduce__(self) -> tuple:
        """A worker process maps the files itself, and is not sent a copy of every scene."""
        return Batches, (self.files, self.batch, self.seed)

    def __getitem__(self, step: int) -> tuple[Patches, Patches]:
        """Return patches for the first pass and for a later one."""
        rng = np.random.default_rng([self.seed, step])
        return self._cut(self.wide, PATCH, rng), self._cut(self.close, SURROUNDINGS, rng)

    def _cut(self, scenes: list[np.void], side: int, rng: Generator) -> Patches:
        chosen = [scenes[index] for index in rng.integers(len(scenes), size=self.batch)]
        middles = np.array([scene["anchors"][rng.integers(ANCHORS)] for scene in chosen])
        corners = middles + rng.integers(-32, 33, middles.shape) - side // 2
        corners = corners.clip(0, np.subtract(SIZE, side))
        pixels = np.empty((self.batch, side, side, 6), np.uint8)
        for patch, scene, (left, top) in zip(pixels, chosen, corners, strict=True):
            part = scene["planes"][top : top + side, left : left + side]
            cv2.flip(part, 1, patch) if rng.random() < 0.5 else np.copyto(patch, part)
        colouring = np.array([_colouring(rng) for _ in chosen])
        rough = np.array([scene["rough"] for scene in chosen])
        return Patches(*map(torch.from_numpy, (pixels, colouring, rough)))


def _stored(path: Path) -> Array:
    """Return a file's whole scenes: `prepare` may have been stopped within one."""
    count = path.stat().st_size // SCENE.itemsize
    require(count, f"{path} holds no scenes")
    scenes = np.asarray(np.memmap(path, SCENE, "r", shape=count))
    require(np.isin(scenes["zoom"], ZOOMS).all(), f"{path} is no file of scenes")
    return scenes


def _colouring(rng: Generator) -> Array:
    """Jitter hue, saturation, contrast and exposure. Now and then, hide the colours' odds."""
    saturation = 0 if rng.random() < 0.04 else rng.uniform(0.65, 1.35)
    contrast, exposure = rng.uniform(0.8, 1.2), min(1, rng.uniform(0.35, 3))
    linear = rng.uniform(0.93, 1.07, (3, 1)) * (saturation * np.eye(3) + (1 - saturation) * LUMA)
    order = rng.permutation(3) if rng.random() < 0.3 else slice(None)
    colouring = np.eye(7, 6, dtype=np.float32)
    colouring[:3, :3] = exposure * contrast * linear.T[order]
    colouring[6, :3] = exposure * (128 * (1 - contrast) + rng.uniform(-15, 15))
    if rng.random() < 0.05:  # They must not become the only clue.
        colouring[4, 4], colouring[6, 4] = 0, 128
    return colouring
