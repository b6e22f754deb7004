"""Sums and histograms over a lattice of equal rectangles.

Pixels are first pooled into a coarse grid of cells. A rectangle's sum is then its overlap with
each row of cells, times the cells, times its overlap with each column: two small matrix products
for all rectangles together, at any fractional size.
"""

import math
from functools import lru_cache

import cv2
import numpy as np

from standout.arrays import Array, Floats, Size
from standout.vision.scaling import size_of


class Windows:
    """Rectangles spread evenly over a grid of cells, and clipped or mirrored at its border.

    `reach` is half a rectangle's (width, height), in cells; `count` is their number each way.
    """

    def __init__(
        self, grid: Size, count: Size, reach: tuple[float, float], mirror: bool = False
    ) -> None:
        self._inside = list(map(_overlaps, grid, count, reach, strict=True))
        self.columns, self.rows = (
            map(_folded, grid, count, reach, strict=True) if mirror else self._inside
        )
        self.area = 4 * reach[0] * reach[1]

    def areas_inside(self) -> Floats:
        """Return (rows, columns): how much of each window lies on the grid, in cells."""
        columns, rows = self._inside
        return np.outer(rows.sum(axis=1), columns.sum(axis=1))

    def sums(self, cells: Floats) -> Floats:
        """Return (rows, columns, k): the sum of (height, width, k) cells in each window."""
        return _products(self.rows, self.columns, cells)

    def spread(self, values: Floats) -> Floats:
        """Return (height, width, k): for each cell, the sum over the windows that hold it."""
        return _products(self.rows.T, self.columns.T, values)


class CellHistograms:
    """A picture of bin numbers, as one histogram for each cell of a grid no finer than it."""

    def __init__(self, bins: Array, n_bins: int, grid: Size) -> None:
        x, y = map(centres_of, size_of(bins), grid, strict=True)
        cell = y.astype(np.intp)[:, None] * grid[0] + x.astype(np.intp)
        counts = np.bincount((cell * n_bins + bins).ravel(), minlength=grid[0] * grid[1] * n_bins)
        self.counts = counts.reshape(grid[1], grid[0], n_bins).astype(np.float32)
        self._pixels = self.counts @ np.ones(n_bins, np.float32)
        # Where each pixel lies among the cells' centres, with the bins stacked downwards.
        self._x = np.tile(np.clip(x - 0.5, 0, grid[0] - 1).astype(np.float32), (len(y), 1))
        row = np.clip(y - 0.5, 0, grid[1] - 1).astype(np.float32)
        self._y = row[:, None] + (bins * grid[1]).astype(np.float32)

    def means_of(self, table: Floats) -> Floats:
        """Return each cell's mean, over its pixels, of their bins' values in the table."""
        return np.vecdot(table, self.counts) / self._pixels

    def look_up(self, table: Floats) -> Array:
        """Give each pixel its own bin's value in (height, width, bins), blended between cells."""
        stacked = np.ascontiguousarray(table.transpose(2, 0, 1), np.float32)
        return cv2.remap(stacked.reshape(-1, table.shape[1]), self._x, self._y, cv2.INTER_LINEAR)


def centres_of(count: int, length: float) -> Floats:
    """Return the middles of so many equal parts of a length."""
    return (np.arange(count) + 0.5) * (length / count)


def lattice(count: Size, size: Size) -> tuple[Array, Array]:
    """Return the x and y of so many pixels each way, spread evenly, in reading order."""
    x, y = np.meshgrid(*map(centres_of, count, size, strict=True))
    return x.ravel().astype(np.intp), y.ravel().astype(np.intp)


def mirrored(places: Array, length: int) -> Array:
    """Return indices from 0 to `length` - 1, with those outside reflected at the ends."""
    folded = places % (2 * length)
    return np.minimum(folded, 2 * length - 1 - folded)


@lru_cache(256)
def _overlaps(cells: int, count: int, reach: float, margin: int = 0) -> Floats:
    middles, starts = centres_of(count, cells)[:, None], np.arange(-margin, cells + margin)
    overlap = np.minimum(starts + 1, middles + reach) - np.maximum(starts, middles - reach)
    shared = np.maximum(overlap, 0).astype(np.float32)
    shared.flags.writeable = False
    return shared


def _folded(cells: int, count: int, reach: float) -> Floats:
    """Return the overlaps, with what lies past either end added to its mirror image."""
    margin = math.ceil(reach)
    images = np.eye(cells, dtype=np.float32)[mirrored(np.arange(-margin, cells + margin), cells)]
    return _overlaps(cells, count, reach, margin) @ images


def _products(rows: Floats, columns: Floats, values: Floats) -> Floats:
    return columns @ (rows @ values.reshape(len(values), -1)).reshape(len(rows), *values.shape[1:])
