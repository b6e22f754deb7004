"""Where the regions of a segmentation touch: a sparse graph, and what lies along its edges."""

from typing import NamedTuple

import numpy as np

from standout._jit import kernel
from standout.arrays import Array, Floats, Labels
from standout.vision.regions import Regions


class Contacts(NamedTuple):
    """One entry for each pair of regions that share a side."""

    first: Array
    second: Array
    lengths: Floats
    """Of the shared outline, in pixels."""
    strengths: Floats
    """How sharply that outline divides the two."""


def contacts_of(regions: Regions, plane: Floats) -> Contacts:
    """Return the contacts; their strengths are the plane's means on both sides of each outline."""
    plane = np.require(plane, np.float32, ["C", "W"])
    assert plane.shape == regions.labels.shape
    lengths, sums = _along_outlines(regions.labels, plane, regions.count)
    pairs = np.flatnonzero(lengths > 0)
    first, second = np.divmod(pairs, regions.count)
    return Contacts(first, second, lengths[pairs], sums[pairs] / lengths[pairs])


def border_lengths(regions: Regions) -> Floats:
    """Return (N,) lengths, in pixels, of the picture's border that each region lies along."""
    labels = regions.labels
    border = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return np.bincount(border, minlength=regions.count).astype(float)


@kernel
def _along_outlines(labels: Labels, plane: Floats, count: int) -> tuple[Floats, Floats]:
    height, width = labels.shape
    lengths, sums = np.zeros(count * count), np.zeros(count * count)
    for down, right in ((0, 1), (1, 0)):
        for y in range(height - down):
            here, there = labels[y], labels[y + down, right:]
            for x in range(width - right):
                if here[x] != there[x]:
                    pair = min(here[x], there[x]) * count + max(here[x], there[x])
                    lengths[pair] += 1
                    sums[pair] += (plane[y, x] + plane[y + down, x + right]) / 2
    return lengths, sums
