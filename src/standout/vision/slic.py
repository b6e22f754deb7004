"""SLIC superpixels [Achanta et al. 2012]: k-means in colour and position, searched locally."""

import math

import numpy as np

from standout._jit import kernel
from standout.arrays import Floats, Labels
from standout.vision.colour import planes_of
from standout.vision.components import connected_regions
from standout.vision.scaling import resize, scaled, size_of

_MIN_SPACING = 8  # The fewest pixels between centres at which they still settle well.


def slic(lab: Floats, count: int, compactness: float = 20, iterations: int = 10) -> Labels:
    """Return about `count` connected superpixels of a Lab image.

    The centres settle on a reduced copy; only the last assignment visits every pixel.
    """
    height, width = lab.shape[:2]
    spacing = max(1.0, math.sqrt(height * width / count))
    factor = 0.5 ** max(0, math.floor(math.log2(spacing / _MIN_SPACING)))
    small = planes_of(resize(lab, scaled((width, height), factor)))
    zoom = np.divide((width, height), size_of(small[0]))
    centres = seed_grid(small, spacing * factor)
    for _ in range(iterations - 1):
        move_centres(small, assign(small, centres, spacing * factor, compactness), centres)
    centres[:, 3:] = (centres[:, 3:] + 0.5) * zoom - 0.5
    labels = assign(planes_of(lab), centres, spacing, compactness)
    return connected_regions(labels, min_area=int(spacing**2 / 4) + 1)


def seed_grid(planes: Floats, spacing: float) -> Floats:
    """Return (K, 5) centres on a regular grid, each as L, a, b, x, y."""
    x, y = (
        (np.arange(count := max(1, round(side / spacing))) + 0.5) * side / count - 0.5
        for side in size_of(planes[0])
    )
    x, y = np.tile(x, len(y)), np.repeat(y, len(x))
    colours = planes[:, np.rint(y).astype(int), np.rint(x).astype(int)]
    return np.column_stack([*colours, x, y]).astype(np.float32, order="C")


@kernel
def assign(planes: Floats, centres: Floats, spacing: float, compactness: float) -> Labels:
    """Give each pixel the nearest centre within `spacing` of it each way, or -1 if none is."""
    _, height, width = planes.shape
    lightness, green_red, blue_yellow = planes[0].ravel(), planes[1].ravel(), planes[2].ravel()
    labels = np.full(height * width, -1, np.int32)
    nearest = np.full(height * width, np.inf, np.float32)
    weight = np.float32((compactness / spacing) ** 2)
    across = np.empty(width + 8, np.float32)
    for k in range(len(centres)):
        cl, ca, cb, cx, cy = centres[k]
        left, right = max(0, math.ceil(cx - spacing)), min(width, math.floor(cx + spacing) + 1)
        # A whole number of vector registers, with the surplus out of reach; and unsigned
        # indices, which need no check for wrapping around. Both let the inner loop vectorise.
        span = min(width, (right - left + 7) // 8 * 8)
        first = min(left, width - span)
        for i in range(span):
            inside = left <= first + i < right
            across[i] = weight * (np.float32(first + i) - cx) ** 2 if inside else np.inf
        for y in range(max(0, math.ceil(cy - spacing)), min(height, math.floor(cy + spacing) + 1)):
            down = weight * (np.float32(y) - cy) ** 2
            for i in range(span):
                p = np.uint64(y * width + first + i)
                colour = (lightness[p] - cl) ** 2 + (green_red[p] - ca) ** 2
                distance = colour + (blue_yellow[p] - cb) ** 2 + across[i] + down
                closer = distance < nearest[p]
                nearest[p] = distance if closer else nearest[p]
                labels[p] = np.int32(k) if closer else labels[p]
    return labels.reshape(height, width)


@kernel
def move_centres(planes: Floats, labels: Labels, centres: Floats) -> None:
    """Move each centre to the mean colour and position of its pixels."""
    height, width = labels.shape
    sums = np.zeros((len(centres) + 1, 6))  # Pixels labelled -1 land in the spare last row.
    for y in range(height):
        for x in range(width):
            k = labels[y, x]
            sums[k, 0] += planes[0, y, x]
            sums[k, 1] += planes[1, y, x]
            sums[k, 2] += planes[2, y, x]
            sums[k, 3] += x
            sums[k, 4] += y
            sums[k, 5] += 1
    for k in range(len(centres)):
        for feature in range(5 if sums[k, 5] else 0):
            centres[k, feature] = sums[k, feature] / sums[k, 5]
