"""Training sets, served as random batches."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import Dataset

from standout.arrays import Array, Size
from standout.errors import require
from standout.images import read
from standout.network.hints import hint_picture
from standout.network.presets import shaped_like
from standout.vision.scaling import size_of
from training import augment, staging, synthetic, targets
from training.examples import Entry, Example, load
from training.recipe import Recipe

CLOSE_UPS = 0.18
HINTED_SUBJECTS = 0.05
HINTED_DRAWINGS = 0.25
EMPTY_HINTS = 0.06
IN_ROOMS = 0.2
SHAPE_NOISE = 0.08
"""How much, in the logarithm of the aspect, the photos of one batch may differ in shape."""


class Batch(NamedTuple):
    """Photos, hints and masks are bytes with the channels last; heads are `head_targets`."""

    photos: Tensor
    hints: Tensor
    masks: Tensor
    heads: Tensor
    labelled: Tensor


class Batches(Dataset):
    """The batch of each step. It depends on the step and the recipe alone, so a run can resume."""

    def __init__(self, entries: Sequence[Entry], recipe: Recipe) -> None:
        self.recipe, self.chooses = recipe, recipe.network == "precise"
        self.entries = [entry for entry in entries if self.chooses or not entry.numbered]
        require(self.entries, "only precise learns from instances: name a set with masks")
        self.subjects = [
            entry for entry in entries if entry.labels and not entry.numbered
        ] or self.entries
        self.rooms = [entry for entry in entries if entry.numbered and entry.heads == []]
        self.aspects = np.array([np.divide(*read(entry.photo).size) for entry in self.entries])
        self.cutouts = sorted(recipe.cutouts.iterdir()) if recipe.cutouts else []
        self.backdrops = sorted(recipe.backdrops.iterdir()) if recipe.backdrops else []

    def __getitem__(self, step: int) -> Batch:
        """A batch holds photos of about one shape, which they keep, as they will in use."""
        recipe, rng = self.recipe, np.random.default_rng([self.recipe.seed, step])
        real = max(1, round(recipe.batch * (1 - sum(recipe.shares))))
        epoch, place = divmod(step, -(-len(self.entries) // real))
        members = epoch_order(self, epoch, real)[place]
        size = shaped_like((np.median(self.aspects[members]), 1), recipe.side)
        examples = [self.real(self.entries[member], size, rng) for member in members]
        made, bounds = (self.drawn, self.staged, self.paired), np.cumsum(recipe.shares)
        for kind in bounds.searchsorted(rng.uniform(0, bounds[-1], recipe.batch - real)):
            examples.append(made[kind](size, rng))
        return collate(examples, size)

    def real(self, entry: Entry, size: Size, rng: Generator) -> Example:
        """Return a view of a photo. An instance is asked for by a box from near, or by a point."""
        example = self._load(entry, rng)
        hinted = entry.numbered
        if self.chooses and not hinted and rng.random() < HINTED_SUBJECTS:
            example, hinted = example._replace(mask=targets.one_part(example.mask, rng)), True
        by_box = hinted and rng.random() < 0.45
        if by_box or (hinted and rng.random() < 0.35):
            view = augment.view_of(example.mask, size, rng.uniform(1.1, 1.7), rng)
        elif entry.labels and rng.random() < CLOSE_UPS:
            view = augment.view_of(example.mask, size, rng.uniform(0.55, 1.1), rng)
        else:
            view = augment.any_view(size_of(example.mask), rng)
        example = augment.reframe(example, view, size, rng)
        if hinted:
            example = asked_for(example, by_box, rng)
        return example._replace(
            photo=augment.varied(example.photo, rng), labelled=bool(entry.labels)
        )

    def drawn(self, size: Size, rng: Generator) -> Example:
        """Return a drawn object, an empty backdrop, or a hint at one of a few flat shapes."""
        if self.chooses and rng.random() < HINTED_DRAWINGS:
            photo, masks = synthetic.shapes(size, rng)
            example = Example(photo, masks[rng.integers(len(masks))])
            return asked_for(example, rng.random() < 0.4, rng)
        donor = self._any_view(self._donor(rng), size, rng)
        photo, mask = synthetic.scene(donor.photo, donor.mask, rng)
        # Drawings and product shots are often perfectly clean.
        photo = photo if rng.random() < 0.5 else augment.degrade(photo, rng)
        return Example(photo, mask, donor.heads if mask is donor.mask else np.empty((0, 4)))

    def paired(self, size: Size, rng: Generator) -> Example:
        """Return two subjects. Both count in full, whichever is the lighter."""
        half = size[0] // 2, size[1]
        left, right = (self._closely(self._donor(rng), half, rng) for _ in range(2))
        photo, mask = np.hstack([left.photo, right.photo]), np.hstack([left.mask, right.mask])
        if rng.random() < 0.5:
            photo = synthetic.paste(photo, synthetic.backdrop(size, rng), mask)
        known = left.heads is not None and right.heads is not None
        heads = np.vstack([left.heads, right.heads + (half[0], 0) * 2]) if known else None
        return Example(augment.varied(photo, rng), mask, heads)

    def staged(self, size: Size, rng: Generator) -> Example:
        """Return products in a scene, or now and then a hint at one of them, or at nothing."""
        room = None
        if self.rooms and rng.random() < IN_ROOMS:
            room = self._any_view(
                self._load(self.rooms[rng.integers(len(self.rooms))], rng), size, rng
            ).photo
        donor = self._donor(rng)
        photo, masks = staging.stage(donor, room, self.cutouts, self.backdrops, size, rng)
        photo = augment.varied(photo, rng)
        subject = reduce(cv2.add, masks, np.zeros(size[::-1], np.uint8))
        if self.chooses and room is None and not subject.all() and rng.random() < EMPTY_HINTS:
            example = Example(photo, targets.clear_patch(subject, rng))
            return asked_for(example, rng.random() < 0.4, rng)._replace(mask=0 * subject)
        if self.chooses and len(masks) > 1 and rng.random() < 0.4:
            example = Example(photo, masks[rng.integers(len(masks))])
            return asked_for(example, rng.random() < 0.4, rng)
        return Example(photo, subject)

    def _any_view(self, example: Example, size: Size, rng: Generator) -> Example:
        return augment.reframe(example, augment.any_view(size_of(example.mask), rng), size, rng)

    def _closely(self, example: Example, size: Size, rng: Generator) -> Example:
        """Return the subject from near, at any exposure."""
        example = augment.reframe(example, augment.view_of(example.mask, size, 1.2, rng), size, rng)
        photo = cv2.convertScaleAbs(example.photo, alpha=rng.uniform(0.5, 1.1))
        return example._replace(photo=photo)

    def _donor(self, rng: Generator) -> Example:
        return self._load(self.subjects[rng.integers(len(self.subjects))], rng)

    def _load(self, entry: Entry, rng: Generator) -> Example:
        return load(entry, round(1.7 * self.recipe.side), rng)


@lru_cache(maxsize=1)
def epoch_order(batches: Batches, epoch: int, count: int) -> Array:
    """Return every entry's index, in shuffled rows of `count` photos of a like shape."""
    rng = np.random.default_rng([batches.recipe.seed, epoch, 1])
    order = np.argsort(np.log(batches.aspects) + rng.normal(0, SHAPE_NOISE, len(batches.aspects)))
    return rng.permutation(np.pad(order, (0, -len(order) % count), "edge").reshape(-1, count))


def asked_for(example: Example, by_box: bool, rng: Generator) -> Example:
    """Add a hint that asks for the mask's thing. Where there is none, it asks for nothing there."""
    if example.mask.max() <= 127:
        return example._replace(hint=hint_picture(size_of(example.mask), box=np.zeros(4)))
    hint = targets.box_hint if by_box else targets.point_hint
    return example._replace(hint=hint(example.mask, rng))


def collate(examples: Sequence[Example], size: Size) -> Batch:
    """Stack examples of one size."""
    rows = [
        (
            photo,
            hint_picture(size) if hint is None else hint,
            mask,
            targets.head_targets(heads, size),
            labelled,
        )
        for photo, mask, heads, hint, labelled in examples
    ]
    return Batch(*(torch.from_numpy(np.stack(part)) for part in zip(*rows, strict=True)))
