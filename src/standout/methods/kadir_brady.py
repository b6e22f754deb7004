"""Kadir & Brady's scale saliency, as the baseline of Yamanaka et al. 2013 [Eq. 3]."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from standout.arrays import Floats
from standout.cues.centre_surround import (
    Border,
    Depth,
    SquareCentreSurround,
    interpolated,
    palette_of,
)
from standout.vision.scaling import size_of


@dataclass(frozen=True, kw_only=True)
class KadirBrady(SquareCentreSurround):
    """A region is salient if its features have high entropy, and change as the region grows."""

    depth: Depth = 5
    border: Border = 3
    scales: Literal["sum", "max"] = "sum"
    """How the levels are joined."""

    def _conspicuity(self, features: list[Floats]) -> Floats:
        size = size_of(features[0][0])
        cells = [self._cells(palette_of(feature)).counts for feature in features]
        join = np.add if self.scales == "sum" else np.maximum
        maps = np.zeros((len(features), size[1], size[0]), np.float32)
        for level in self._levels(size):
            weights = level.border_weights(self.border)
            growth = level.radius * (self.surround / self.centre - 1)
            for total, counts in zip(maps, cells, strict=True):
                p, grown = _density(level.inner.sums(counts)), _density(level.outer.sums(counts))
                scores = entropy(p) * magnitude((grown - p) / growth, level.radius)
                join(total, interpolated(weights * scores, size), out=total)
        return maps


def entropy(p: Floats) -> Floats:
    """Return H(r), the Shannon entropy of each (..., bins) distribution."""
    return -np.vecdot(p, np.log(np.maximum(p, 1e-30)))


def magnitude(slope: Floats, radius: float) -> Floats:
    """Return W(r), given the slope of each distribution against the radius in pixels."""
    return radius**2 / (2 * radius - 1) * np.abs(slope).sum(axis=-1)


def _density(counts: Floats) -> Floats:
    return counts / counts.sum(axis=-1, keepdims=True)
