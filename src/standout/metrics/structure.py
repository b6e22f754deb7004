"""The S-measure [Fan et al. 2017]: how well a map keeps the structure of the mask."""

import math

import numpy as np

from standout._jit import kernel
from standout.arrays import Floats, Mask
from standout.metrics.confusion import EPSILON


def s_measure(values: Floats, mask: Mask) -> float:
    """Return the mean of the object-aware and region-aware similarity of `values` to a `mask`."""
    if not mask.any():
        return float(1 - values.mean())
    if mask.all():
        return float(values.mean())
    row, column = (round(middle) + 1 for middle in centroid(mask))
    height, width = mask.shape
    regions, whole = 0.0, np.zeros((2, 3))
    for top, bottom in (0, row), (row, height):
        for left, right in (0, column), (column, width):
            block = values[top:bottom, left:right]
            if block.size:
                sums = _power_sums(values, mask, top, bottom, left, right)
                regions += _region_similarity(block, sums) * block.size / mask.size
                whole += sums
    return max(0.0, float(_object_similarity(whole) + regions) / 2)


def centroid(mask: Mask) -> tuple[float, float]:
    """Return the mean (row, column) of a boolean `mask` that is not empty."""
    pixels = mask.view(np.uint8)
    rows, columns = (pixels.sum(axis, np.uint32).astype(float) for axis in (1, 0))
    size = rows.sum()
    return rows @ np.arange(len(rows)) / size, columns @ np.arange(len(columns)) / size


def _object_similarity(sums: Floats) -> float:
    """Reward values that are uniformly 0 off the mask and uniformly 1 on it."""
    similarity = 0.0
    for on_mask, (count, total, squares) in enumerate(sums):
        mean = total / count if on_mask else 1 - total / count
        spread = math.sqrt(max(0, squares - total**2 / count) / max(count - 1, 1))
        similarity += count * 2 * mean / (mean**2 + 1 + spread + EPSILON)
    return float(similarity / sums[:, 0].sum())


def _region_similarity(block: Floats, sums: Floats) -> float:
    """Return the structural similarity (SSIM) of the map and the mask in one block."""
    count, total, squares = sums.sum(axis=0)
    on_count, on_total, _ = sums[1]
    if on_count in (0, count):
        return float(block.var() == 0)
    x, y = total / count, on_count / count
    covariance = (on_total - count * x * y) / (count - 1)
    variances = (squares - count * x * x + count * y * (1 - y)) / (count - 1)
    return 4 * x * y * covariance / ((x * x + y * y) * variances + EPSILON)


@kernel
def _power_sums(values: Floats, mask: Mask, top: int, bottom: int, left: int, right: int) -> Floats:
    """Return the count, sum and sum of squares of a block's values, off and on the mask."""
    count = on_total = on_squares = off_total = off_squares = 0.0
    for row in range(top, bottom):
        line, inside = values[row, left:right], mask[row, left:right]
        for i in range(len(line)):
            on = line[i] * inside[i]
            off = line[i] - on
            count += inside[i]
            on_total += on
            on_squares += on * on
            off_total += off
            off_squares += off * off
    size = (bottom - top) * (right - left)
    return np.array(((size - count, off_total, off_squares), (count, on_total, on_squares)))
