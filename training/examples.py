"""Training sets on the disk, and the labelled photos that they hold."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Bytes, Floats, RGBImage
from standout.detection import working_image
from standout.errors import require
from standout.evaluation.dataset import open_dataset, read_grey, read_mask
from standout.images import EXTENSIONS, read
from standout.vision.scaling import resize, size_of

VOID = 255
"""In a map of instances, the pixels that belong to none for sure."""
SMALLEST_INSTANCE = 0.015
SAME_PHOTO = 0.98
"""The correlation of two fingerprints above which their photos count as copies."""


class Example(NamedTuple):
    """A photo with what a network should find in it."""

    photo: RGBImage
    mask: Bytes
    heads: Floats | None = None
    """Left, top, right and bottom of each head in pixels; None if they are not known."""
    hint: Bytes | None = None
    """The point or box that asks for the mask's thing; None asks for the subject."""
    labelled: bool = True
    """Without labels, the mask is empty, and a teacher's takes its place."""


class Entry(NamedTuple):
    """One photo of a set."""

    name: str
    photo: Path
    labels: Path | None
    heads: list[list[float]] | None
    numbered: bool
    """Whether the labels number instances rather than mark the subject."""


def find_entries(
    folders: Sequence[Path], held_out: Sequence[Path] = (), unlabelled: Sequence[Path] = ()
) -> list[Entry]:
    """Return the sets' photos, but for those that a held-out set has too."""
    entries = [entry for folder in folders for entry in _entries_in(folder)]
    entries += [Entry(path.stem, path, None, None, False) for path in photos_in(unlabelled)]
    if banned := [entry for folder in held_out for entry in _entries_in(folder)]:
        names = {identity(entry.name) for entry in banned}
        prints = np.array([fingerprint(entry.photo) for entry in banned])
        photos = {entry.photo for entry in entries if identity(entry.name) not in names}
        photos = {photo for photo in photos if (prints @ fingerprint(photo)).max() < SAME_PHOTO}
        entries = [entry for entry in entries if entry.photo in photos]
    require(entries, "no photo is left to train on")
    return entries


def photos_in(folders: Sequence[Path]) -> list[Path]:
    paths = [path for folder in folders for path in sorted(folder.iterdir())]
    return [path for path in paths if path.suffix.lower() in EXTENSIONS]


def _entries_in(folder: Path) -> list[Entry]:
    instances, heads_file = folder / "instances", folder / "heads.json"
    numbered = instances.is_dir()
    dataset = open_dataset(folder, masks=instances if numbered else None)
    require(not dataset.problems, "\n".join(dataset.problems[:10]))
    require(dataset.pairs[0].photo, f"{dataset.name}: found masks but no photos")
    heads = json.loads(heads_file.read_bytes()) if heads_file.exists() else {}
    return [Entry(*pair, heads.get(pair.photo.name), numbered) for pair in dataset.pairs]


def identity(name: str) -> str:
    """Return the name that a photo has in every set: ASD's `0_0_77` is MSRA10K's `77`."""
    parts = name.split("_")
    return parts[-1] if len(parts) == 3 and all(map(str.isdigit, parts)) else name


def fingerprint(photo: Path) -> Floats:
    """Return a grey thumbnail of unit length, which a renamed or resized copy shares."""
    grey = resize(working_image(read(photo), 48), (16, 16)).mean(axis=2).ravel()
    grey -= grey.mean()
    return grey / max(np.linalg.norm(grey), 1)


def load(entry: Entry, long_side: int, rng: Generator) -> Example:
    """Return the photo as a method would see it, with its subject or one of its instances."""
    photo, labels, scale = decoded(entry.photo, entry.labels, entry.numbered, long_side)
    mask = resize(_one_instance(labels, rng), size_of(photo)) if entry.numbered else labels
    heads = None if entry.heads is None else np.reshape(entry.heads, (-1, 4)) * scale
    return Example(photo, mask, heads)


def decoded(
    path: Path, labels: Path | None, numbered: bool, long_side: int
) -> tuple[RGBImage, Bytes, float]:
    """Return a photo, its labels, and the factor that it was shrunk by."""
    whole = read(path)
    photo = working_image(whole, long_side)
    levels = np.zeros(photo.shape[:2], np.uint8)
    if labels:
        levels = read_grey(labels) if numbered else resize(_soft_mask(labels), size_of(photo))
    return photo, levels, photo.shape[1] / whole.size[0]


def _soft_mask(path: Path) -> Bytes:
    levels = read_grey(path)
    return levels if levels.max() == 255 else read_mask(path) * np.uint8(255)


def _one_instance(labels: Bytes, rng: Generator) -> Bytes:
    """Return one instance with its half of the void that outlines it; nothing if there is none."""
    areas = np.bincount(labels.ravel(), minlength=VOID)[1:VOID]
    numbers = 1 + np.flatnonzero(areas >= SMALLEST_INSTANCE * labels.size)
    if not len(numbers):
        return np.zeros_like(labels)
    own = labels == rng.choice(numbers)
    near = cv2.dilate(own.view(np.uint8), np.ones((5, 5), np.uint8)) > 0
    return (own | near & (labels == VOID)) * np.uint8(255)
