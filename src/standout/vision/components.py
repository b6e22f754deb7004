"""Regions grown by union-find: connected components and graph-based segmentation."""

import cv2
import numpy as np

from standout._jit import kernel
from standout.arrays import Array, Labels, Mask, RGBImage

_STEPS_A_LEVEL = 16  # Edge weights are rounded to this, so that a counting sort can order them.
_NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1))  # (down, right)


def graph_segments(image: RGBImage, blur: float, k: float, min_area: int) -> Labels:
    """Segment an image as Felzenszwalb & Huttenlocher [2004] do, on the 8-connected grid."""
    smooth = image.astype(np.float32)
    if blur > 0:
        smooth = np.asarray(cv2.GaussianBlur(smooth, (0, 0), blur), np.float32)
    edges, weights = _sorted_edges(_edge_weights(smooth), image.shape[1])
    roots = _merge_edges(edges, weights, smooth.size // 3, k * _STEPS_A_LEVEL, min_area)
    return roots.reshape(image.shape[:2])


def _edge_weights(image: Array) -> Array:
    """Return (4, height, width) colour distances to the later neighbours, or -1 past the edge."""
    height, width = image.shape[:2]
    weights = np.full((4, height, width), -1, np.int16)
    add_channels = np.full((1, 3), _STEPS_A_LEVEL**2, np.float32)
    for plane, (down, right) in zip(weights, _NEIGHBOURS, strict=True):
        here = np.s_[: height - down, max(0, -right) : width - max(0, right)]
        there = np.s_[down:, max(0, right) : width - max(0, -right)]
        if (difference := image[here] - image[there]).size:
            plane[here] = np.sqrt(cv2.transform(difference * difference, add_channels)) + 0.5
    return weights


@kernel
def _sorted_edges(weights: Array, width: int) -> tuple[Array, Array]:
    """Return the edges' two pixels and their weights, lightest first."""
    weights = weights.reshape(4, -1)
    starts = np.zeros(442 * _STEPS_A_LEVEL + 2, np.uint32)
    for weight in weights.ravel():
        if weight >= 0:
            starts[np.uint32(weight + 1)] += 1
    for i in range(1, len(starts)):
        starts[i] += starts[i - 1]
    edges, ordered = np.empty((starts[-1], 2), np.uint32), np.empty(starts[-1], np.int16)
    for direction in range(4):
        down, right = _NEIGHBOURS[direction]
        for pixel in range(weights.shape[1]):
            weight = weights[direction, pixel]
            if weight >= 0:
                place = starts[np.uint32(weight)]
                starts[np.uint32(weight)] += 1
                edges[place, 0], edges[place, 1] = pixel, pixel + down * width + right
                ordered[place] = weight
    return edges, ordered


@kernel
def _merge_edges(edges: Array, weights: Array, pixels: int, k: float, min_area: int) -> Labels:
    parent, area = np.arange(pixels, dtype=np.uint32), np.ones(pixels, np.uint32)
    tolerance = np.full(pixels, k, np.float32)  # Int(C) + k / |C|
    refused = 0
    for i in range(len(edges)):
        a, b = _find(parent, edges[i, 0]), _find(parent, edges[i, 1])
        if a == b:
            continue
        if weights[i] <= min(tolerance[a], tolerance[b]):
            root = _join(parent, area, a, b)
            tolerance[root] = weights[i] + k / area[root]
        else:
            edges[refused, 0], edges[refused, 1] = a, b
            refused += 1
    for i in range(refused):
        a, b = _find(parent, edges[i, 0]), _find(parent, edges[i, 1])
        if a != b and min(area[a], area[b]) < min_area:
            _join(parent, area, a, b)
    return _number(parent)


@kernel
def connected_regions(labels: Labels, min_area: int) -> Labels:
    """Split labels into 4-connected regions; one under `min_area` joins an earlier neighbour."""
    height, width = labels.shape
    runs = np.empty((height, width), np.int32)  # Stretches of one label within a row.
    parent, area = np.empty(labels.size, np.uint32), np.empty(labels.size, np.uint32)
    earlier = np.empty(labels.size, np.uint32)
    count = 0
    for y in range(height):
        x = 0
        while x < width:
            start, label = x, labels[y, x]
            while x < width and labels[y, np.uint32(x)] == label:
                runs[y, np.uint32(x)] = count
                x += 1
            parent[count], area[count] = count, x - start
            earlier[count] = count - 1 if start else runs[y - 1, 0] if y else 0
            above = -1
            for column in range(start, x if y else 0):
                run = runs[y - 1, np.uint32(column)]
                if run != above and labels[y - 1, column] == label:
                    a, b = _find(parent, np.uint32(run)), _find(parent, np.uint32(count))
                    if a != b:
                        _join(parent, area, a, b)
                above = run
            count += 1
    for i in range(count):
        a, b = _find(parent, np.uint32(i)), _find(parent, earlier[i])
        if a != b and min(area[a], area[b]) < min_area:
            _join(parent, area, a, b)
    numbers = _number(parent[:count])
    for y in range(height):
        for x in range(width):
            runs[y, x] = numbers[np.uint32(runs[y, x])]
    return runs


@kernel
def components(links: Mask) -> Labels:
    """Return the number of each node's connected component, given (N, N) symmetric links."""
    parent, area = np.arange(len(links), dtype=np.uint32), np.ones(len(links), np.uint32)
    for i in range(len(links)):
        for j in range(i):
            a, b = _find(parent, np.uint32(i)), _find(parent, np.uint32(j))
            if links[i, j] and a != b:
                _join(parent, area, a, b)
    return _number(parent)


@kernel
def _find(parent: Array, node: np.uint32) -> np.uint32:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@kernel
def _join(parent: Array, area: Array, a: np.uint32, b: np.uint32) -> np.uint32:
    root, child = (a, b) if area[a] >= area[b] else (b, a)
    parent[child] = root
    area[root] += area[child]
    return root


@kernel
def _number(parent: Array) -> Labels:
    """Number the sets from 0, in order of first appearance."""
    numbers, count = np.full(len(parent), -1, np.int32), 0
    for node in range(len(parent)):
        root = _find(parent, np.uint32(node))
        if numbers[root] < 0:
            numbers[root] = count
            count += 1
        numbers[node] = numbers[root]
    return numbers
