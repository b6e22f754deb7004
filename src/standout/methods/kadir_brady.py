"""Kadir & Brady's scale saliency, as the baseline of Yamanaka et al. 2013 [Eq. 3].

A region is salient if its features have high entropy, and change as the region grows.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from standout.arrays import Array, Floats
from standout.cues.centre_surround import (
    Border,
    ChannelSum,
    Depth,
    SquareCentreSurround,
    interpolated,
    palette_of,
)
from standout.errors import require
from standout.parameters import Between
from standout.vision.discs import disc_histograms
from standout.vision.scaling import fitted, size_of
from standout.vision.windows import lattice

DiscRadius = Annotated[int, Between(1, 100)]


@dataclass(frozen=True, kw_only=True)
class DiscKadirBrady(ChannelSum):
    """As first published: discs that grow by a pixel, scored at the radii where entropy peaks."""

    least_radius: DiscRadius = 3
    most_radius: DiscRadius = 33
    """In pixels of the working size. Past its border the picture is mirrored."""
    most_windows: Annotated[int, Between(1, 100)] = 40
    """The most discs along the long side."""
    scales: Literal["sum", "max"] = "max"
    """How a place's peaks are joined."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            self.most_radius >= self.least_radius + 2,
            f"most_radius ({self.most_radius}) must be at least least_radius "
            f"({self.least_radius}) + 2, to leave room for a peak",
        )

    def _conspicuity(self, features: list[Floats]) -> Floats:
        size = size_of(features[0][0])
        across, down = fitted(size, self.most_windows)
        x, y = lattice((across, down), size)
        radii = np.arange(self.least_radius, self.most_radius + 1)
        maps = []
        for feature in features:
            counts = disc_histograms(palette_of(feature).bins, x, y, self.most_radius)
            peaks = peak_saliency(_density(counts[:, radii]), radii)
            scores = peaks.sum(axis=1) if self.scales == "sum" else peaks.max(axis=1)
            maps.append(interpolated(scores.reshape(down, across), size))
        return np.stack(maps)


@dataclass(frozen=True, kw_only=True)
class KadirBrady(SquareCentreSurround):
    """The fast form: Eq. 3 at every level of the hierarchy, on square windows."""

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


def magnitude(slope: Floats, radius: float | Array) -> Floats:
    """Return W(r), given the slope of each distribution against the radius in pixels."""
    return radius**2 / (2 * radius - 1) * np.abs(slope).sum(axis=-1)


def peak_saliency(p: Floats, radii: Array) -> Floats:
    """Return H(r) W(r) where H peaks and else 0, for all but the first and last of the radii.

    `p` is (discs, radii, bins), and the radii rise by one. W is averaged over three of them.
    """
    H = entropy(p)
    peaks = (H[:, 1:-1] > H[:, :-2]) & (H[:, 1:-1] > H[:, 2:])
    steps = np.abs(np.diff(p, axis=1)).sum(axis=-1, keepdims=True)
    steps = np.concatenate([steps[:, :1], steps], axis=1)
    slope = (steps[:, :-2] + steps[:, 1:-1] + steps[:, 2:]) / 3
    return peaks * H[:, 1:-1] * magnitude(slope, radii[1:-1])


def _density(counts: Floats) -> Floats:
    return counts / counts.sum(axis=-1, keepdims=True)
