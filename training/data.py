"""Folders of photos and masks, served as random batches."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from standout.arrays import Bytes, Floats, RGBImage, Size
from standout.detection import working_image
from standout.errors import require
from standout.evaluation.dataset import Pair, open_dataset, read_mask
from standout.images import read
from standout.network.presets import shaped_like
from standout.vision.scaling import resize, size_of
from training import augment, synthetic

LONG_SIDE = 448
SIDE = 288
"""An example has about as many pixels as a square of this side."""
SAME_PHOTO = 0.98
"""The correlation of two fingerprints above which their photos count as copies."""


def find_pairs(folders: Sequence[Path], held_out: Sequence[Path] = ()) -> list[Pair]:
    """Return the datasets' photos and masks, but for the photos that a held-out one has too."""
    pairs, banned = _pairs_in(folders), _pairs_in(held_out)
    if banned:
        names = {identity(pair) for pair in banned}
        prints = np.array([fingerprint(pair) for pair in banned])
        pairs = [
            pair
            for pair in pairs
            if identity(pair) not in names and (prints @ fingerprint(pair)).max() < SAME_PHOTO
        ]
    require(pairs, "no photo is left to train on")
    return pairs


def _pairs_in(folders: Sequence[Path]) -> list[Pair]:
    datasets = [open_dataset(folder) for folder in folders]
    for dataset in datasets:
        require(not dataset.problems, "\n".join(dataset.problems[:10]))
        require(dataset.pairs[0].photo, f"{dataset.name}: found masks but no photos")
    return [pair for dataset in datasets for pair in dataset.pairs]


def identity(pair: Pair) -> str:
    """Return the name that a photo has in every set: ASD's `0_0_77` is MSRA10K's `77`."""
    parts = pair.name.split("_")
    return parts[-1] if len(parts) == 3 and all(map(str.isdigit, parts)) else pair.name


def fingerprint(pair: Pair) -> Floats:
    """Return a grey thumbnail of unit length, which a renamed or resized copy shares."""
    grey = resize(working_image(read(pair.photo), 48), (16, 16)).mean(axis=2).ravel()
    grey -= grey.mean()
    return grey / max(np.linalg.norm(grey), 1)


def load(pair: Pair) -> tuple[RGBImage, Bytes]:
    """Return the photo as a method would see it, and its mask in 0..255 at the same size."""
    photo, mask = working_image(read(pair.photo), LONG_SIDE), read_mask(pair.mask)
    return photo, resize(mask * np.uint8(255), size_of(photo))


class Batches(Dataset):
    """The batch of each step. It depends on the step and the seed alone, so a run can resume."""

    def __init__(self, pairs: Sequence[Pair], batch: int, drawn: float, seed: int) -> None:
        self.batch, self.drawn, self.seed = batch, drawn, seed
        # A batch holds photos of one shape, which they keep, as they will in use.
        self.by_size: dict[Size, list[Pair]] = defaultdict(list)
        for pair in pairs:
            self.by_size[shaped_like(read(pair.photo).size, SIDE)].append(pair)

    def __getitem__(self, step: int) -> tuple[Tensor, Tensor]:
        """Return the photos and the masks, as bytes with the channels last."""
        rng = np.random.default_rng([self.seed, step])
        counts = np.array([len(pairs) for pairs in self.by_size.values()])
        size = list(self.by_size)[rng.choice(len(counts), p=counts / counts.sum())]
        photos, masks = zip(*(self.example(size, rng) for _ in range(self.batch)), strict=True)
        return torch.from_numpy(np.stack(photos)), torch.from_numpy(np.stack(masks))

    def example(self, size: Size, rng: np.random.Generator) -> tuple[RGBImage, Bytes]:
        photo, mask = self.reframed(size, rng)
        if rng.random() < self.drawn:
            photo, mask = synthetic.scene(photo, mask, rng)
            if rng.random() < 0.5:  # Drawings and product shots are often perfectly clean.
                return photo, mask
        elif rng.random() < 0.05:
            other, subject = self.reframed(size, rng)
            photo, mask = synthetic.paste(other, photo, subject), np.maximum(mask, subject)
        return augment.degrade(augment.recolour(photo, rng), rng), mask

    def reframed(self, size: Size, rng: np.random.Generator) -> tuple[RGBImage, Bytes]:
        pairs = self.by_size[size]
        return augment.reframe(*load(pairs[rng.integers(len(pairs))]), size, rng)
