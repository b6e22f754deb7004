"""Context contrast over several segmentations [Jiang et al. 2011; Zhang & Liu, section 3]."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from standout._jit import kernel
from standout.arrays import Array, Floats, Labels, Mask, RGBImage, SaliencyMap
from standout.vision.colour import hue
from standout.vision.components import components
from standout.vision.regions import Regions

_LOW, _HIGH, _BINS = (0, -120, -120, 0), (100, 120, 120, 1), (8, 16, 16, 4)  # L, a, b, hue
_EPSILON = 0.1  # Of Eq. 5.
NEARLY_ONE = 1 - np.finfo(float).eps


@dataclass(frozen=True)
class Scale:
    """One segmentation, with each region's saliency and mean RGB colour in 0..1."""

    regions: Regions
    saliency: Floats
    colours: Floats

    @property
    def map(self) -> SaliencyMap:
        """This scale's saliency as a picture."""
        return self.regions.paint(self.saliency)


def colour_bins(image: RGBImage, lab: Floats) -> Labels:
    """Return each pixel's cell in the joint Lab and hue histogram; only cells in use count."""
    angle = hue(image)
    features = (*np.moveaxis(lab, 2, 0), np.minimum(angle, 1 - angle))
    cells = np.zeros(image.shape[:2], np.int32)
    for values, low, high, bins in zip(features, _LOW, _HIGH, _BINS, strict=True):
        index = (values - low) * (bins / (high - low))
        cells = cells * bins + index.clip(0, bins - 1).astype(np.int32)
    in_use = np.bincount(cells.ravel()) > 0
    return (in_use.cumsum(dtype=np.int32) - 1).take(cells)


def colour_distances(regions: Regions, bins: Labels) -> Floats:
    """Return (N, N) chi-squared distances, from 0 to 1, between neighbours' histograms."""
    histograms = regions.counts(bins, int(bins.max()) + 1) / regions.areas[:, None]
    return _chi_squared(histograms, regions.adjacency)


def merge_alike(regions: Regions, bins: Labels, threshold: float) -> Regions:
    """Join neighbours whose colour distance is under the threshold."""
    groups = components(regions.adjacency & (colour_distances(regions, bins) < threshold))
    return Regions(groups.take(regions.labels))


def neighbour_shares(regions: Regions) -> Floats:
    """Return alpha: each neighbour's share of the area of all a region's neighbours."""
    areas = regions.adjacency * regions.areas
    return areas / np.maximum(areas.sum(axis=1, keepdims=True), 1)


def context_contrast(shares: Floats, distances: Floats) -> Floats:
    """Eq. 4 without its location weight: -log(1 - sum of alpha d)."""
    return -np.log1p(-np.minimum((shares * distances).sum(axis=1), NEARLY_ONE))


def propagate(image: RGBImage, scales: Sequence[Scale]) -> SaliencyMap:
    """Eq. 5: each pixel's mean over scales, weighted by its likeness to its region's colour.

    The segmentations may be smaller than the image.
    """
    planes = np.multiply(np.moveaxis(image, 2, 0), 1 / 255, dtype=np.float32, order="C")
    total, weights = np.zeros((2, *image.shape[:2]), np.float32)
    for scale in scales:
        table = np.column_stack([scale.colours, scale.saliency]).astype(np.float32, order="C")
        _add_scale(planes, scale.regions.labels, table, total, weights)
    return total / weights


@kernel
def _chi_squared(histograms: Floats, pairs: Mask) -> Floats:
    distances = np.zeros(pairs.shape)
    for i in range(len(pairs)):
        for k in range(i):
            if pairs[i, k]:
                total = 0.0
                for cell in range(histograms.shape[1]):
                    p, q = histograms[i, cell], histograms[k, cell]
                    total += (p - q) ** 2 / (p + q + 1e-300)
                distances[i, k] = distances[k, i] = total / 2
    return distances


@kernel
def _add_scale(planes: Array, labels: Labels, table: Array, total: Array, weights: Array) -> None:
    """`table` holds each region's red, green, blue and saliency."""
    _, height, width = planes.shape
    row, current = np.empty((4, width), np.float32), -1
    columns = np.empty(width, np.uint32)
    for x in range(width):
        columns[x] = (2 * x + 1) * labels.shape[1] // (2 * width)
    for y in range(height):
        source = (2 * y + 1) * labels.shape[0] // (2 * height)
        if source != current:  # Looking up apart from the arithmetic lets that vectorise.
            current = source
            for x in range(width):
                region = np.uint32(labels[source, columns[x]])
                for column in range(4):
                    row[column, x] = table[region, column]
        for x in range(width):
            squared = (planes[0, y, x] - row[0, x]) ** 2 + (planes[1, y, x] - row[1, x]) ** 2
            distance = np.sqrt(squared + (planes[2, y, x] - row[2, x]) ** 2)
            weight = np.float32(1) / (distance + np.float32(_EPSILON))
            total[y, x] += weight * row[3, x]
            weights[y, x] += weight
