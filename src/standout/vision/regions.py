"""A segmentation and the statistics of its regions."""

from functools import cached_property

import numpy as np

from standout._jit import kernel
from standout.arrays import Array, Floats, Labels, Mask, SaliencyMap


class Regions:
    """The regions of a label image. Positions are (x, y) in pixels, from the top left corner."""

    def __init__(self, labels: Labels) -> None:
        self.labels = np.require(labels, np.int32, ["C", "W"])
        self.count = int(labels.max()) + 1

    @cached_property
    def _runs(self) -> Array:
        return _runs(self.labels)

    @cached_property
    def _moments(self) -> Floats:
        return _moments(self._runs, self.count)

    @property
    def areas(self) -> Floats:
        """(N,) pixel counts."""
        return self._moments[:, 0]

    @property
    def centroids(self) -> Floats:
        """(N, 2) mean positions."""
        return self._moments[:, 1:3] / self._moments[:, :1]

    @property
    def variances(self) -> Floats:
        """(N, 2) variances of x and of y."""
        return np.maximum(self._moments[:, 3:] / self._moments[:, :1] - self.centroids**2, 0)

    @cached_property
    def adjacency(self) -> Mask:
        """(N, N): whether two regions share a side."""
        return _adjacency(self._runs, self.labels, self.count, 0)

    @cached_property
    def adjacency8(self) -> Mask:
        """(N, N): whether two regions share a side or a corner."""
        return _adjacency(self._runs, self.labels, self.count, 1)

    @cached_property
    def sides(self) -> Mask:
        """(4, N): whether a region touches the top, bottom, left and right of the picture."""
        touching, labels = np.zeros((4, self.count), bool), self.labels
        for side, line in enumerate((labels[0], labels[-1], labels[:, 0], labels[:, -1])):
            touching[side, line] = True
        return touching

    def means(self, image: Array) -> Floats:
        """Return (N,) means of a plane, or (N, C) means of an image's channels."""
        assert image.shape[:2] == self.labels.shape
        channels = np.require(np.atleast_3d(image), np.float32, ["C", "W"])
        means = _sums(self._runs, channels, self.count) / self.areas[:, None]
        return means.reshape(self.count, *image.shape[2:])

    def counts(self, bins: Labels, bin_count: int) -> Floats:
        """Return (N, bin_count) histograms of an image of bin numbers, in pixels."""
        cells = (self.labels * np.intp(bin_count) + bins).ravel()
        counts = np.bincount(cells, minlength=self.count * bin_count)
        return counts.reshape(self.count, bin_count).astype(np.float32)

    def paint(self, values: Array) -> SaliencyMap:
        """Return a picture in which each pixel has its region's value."""
        return np.asarray(values, np.float32).take(self.labels, axis=0, mode="clip")


@kernel
def _runs(labels: Labels) -> Array:
    """Return the stretches of one label within a row, each as label, y, start and stop."""
    height, width = labels.shape
    runs, count = np.empty((labels.size, 4), np.uint32), 0
    for y in range(height):
        start = 0
        for x in range(1, width + 1):
            if x == width or labels[y, np.uint32(x)] != labels[y, np.uint32(start)]:
                runs[count, 0], runs[count, 1] = labels[y, start], y
                runs[count, 2], runs[count, 3] = start, x
                start, count = x, count + 1
    return runs[:count]


@kernel
def _moments(runs: Array, count: int) -> Floats:
    """Return each region's sums of 1, x, y, x^2 and y^2, at the pixels' centres."""
    sums = np.zeros((count, 5))
    for i in range(len(runs)):
        label, y = runs[i, 0], runs[i, 1] + 0.5
        length, x = float(runs[i, 3] - runs[i, 2]), (runs[i, 2] + runs[i, 3]) / 2
        sums[label, 0] += length
        sums[label, 1] += length * x
        sums[label, 2] += length * y
        sums[label, 3] += length * (x * x + (length * length - 1) / 12)
        sums[label, 4] += length * y * y
    return sums


@kernel
def _sums(runs: Array, image: Floats, count: int) -> Floats:
    sums = np.zeros((count, image.shape[2]))
    for i in range(len(runs)):
        for channel in range(image.shape[2]):
            total = 0.0
            for x in range(runs[i, 2], runs[i, 3]):
                total += image[runs[i, 1], x, channel]
            sums[runs[i, 0], channel] += total
    return sums


@kernel
def _adjacency(runs: Array, labels: Labels, count: int, reach: int) -> Mask:
    height, width = labels.shape
    touching = np.zeros((count, count), np.bool_)
    for i in range(len(runs)):
        label, y, start, stop = runs[i]
        if stop < width:
            touching[label, labels[y, stop]] = True
        if y + 1 < height:
            for x in range(max(0, start - reach), min(width, stop + reach)):
                touching[label, np.uint32(labels[y + 1, np.uint32(x)])] = True
    for a in range(count):
        for b in range(a + 1):
            touching[a, b] = touching[b, a] = a != b and (touching[a, b] or touching[b, a])
    return touching
