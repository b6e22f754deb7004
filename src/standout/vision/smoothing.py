"""Smoothing a value a region without crossing edges: on the graph, and then at the pixels."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpbtrf, dpbtrs

from standout._jit import kernel
from standout.arrays import Floats, Labels, SaliencyMap
from standout.vision.colour import planes_of
from standout.vision.contacts import Contacts
from standout.vision.regions import Regions

_TOLERANCE = 5.0  # A difference in CIELAB that halves a region's say in a pixel.


def graph_smoother(contacts: Contacts, weights: Floats, count: int) -> Callable[[Floats], Floats]:
    """Return the function from y to the s that minimises |s - y|^2 + sum of w (s_i - s_j)^2.

    Regions are numbered in reading order, so the system is banded.
    """
    first, second = contacts.first, contacts.second
    bands = np.zeros(((second - first).max(initial=0) + 1, count), order="F")
    bands[0] = 1 + np.bincount(first, weights, count) + np.bincount(second, weights, count)
    bands[second - first, first] = -weights
    factor, _ = dpbtrf(bands, lower=True, overwrite_ab=True)
    return lambda values: dpbtrs(factor, values, lower=True)[0]


def snap_to_edges(
    lab: Floats, regions: Regions, colours: Floats, values: Floats, reach: int
) -> SaliencyMap:
    """Give each pixel the values of the regions near it, weighted by likeness to their colours.

    Those are the regions at a 3 x 3 pattern of points `reach` apart in the segmentation, which
    may be smaller than the picture.
    """
    table = np.column_stack([colours, values]).astype(np.float32, order="C")
    return _snap(planes_of(lab), regions.labels, table, reach)


@kernel
def _snap(planes: Floats, labels: Labels, table: Floats, reach: int) -> SaliencyMap:
    """`table` holds each region's L, a, b and value."""
    _, height, width = planes.shape
    rows, columns = labels.shape
    snapped = np.empty((height, width), np.float32)
    total, weights = np.empty(width, np.float32), np.empty(width, np.float32)
    # Rows of the table, looked up once and padded, let the arithmetic vectorise.
    step = reach * width // columns
    near, current = np.empty((3, 4, width + 2 * step), np.float32), -1
    sources = np.empty(width + 2 * step, np.uint32)
    for x in range(len(sources)):
        sources[x] = min(max(0, (2 * (x - step) + 1) * columns // (2 * width)), columns - 1)
    for y in range(height):
        source = (2 * y + 1) * rows // (2 * height)
        if source != current:
            current = source
            for i in range(3):
                line = labels[min(max(0, source + (i - 1) * reach), rows - 1)]
                for x in range(len(sources)):
                    region = np.uint32(line[sources[x]])
                    for k in range(4):
                        near[i, k, x] = table[region, k]
        total[:], weights[:] = 0, 0
        for point in range(9):
            i, shift = point // 3, point % 3 * step
            for x in range(width):
                at, squared = np.uint64(x + shift), np.float32(_TOLERANCE**2)
                for k in range(3):
                    squared += (planes[k, y, x] - near[i, k, at]) ** 2
                weight = np.float32(1) / squared
                total[x] += weight * near[i, 3, at]
                weights[x] += weight
        for x in range(width):
            snapped[y, x] = total[x] / weights[x]
    return snapped
