"""Context-aware saliency [Goferman, Zelnik-Manor and Tal 2012]."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from standout._jit import kernel
from standout.arrays import Floats, RGBImage, SaliencyMap
from standout.parameters import Between, Parameters
from standout.vision.colour import rgb_to_lab
from standout.vision.scaling import resize, scaled, size_of, stretch

SCALES = (1.0, 0.8, 0.5, 0.3)
SMALLEST_SCALE = 0.2
PATCH = 7
_BLOCK = 512  # Patches compared at once; it bounds the memory.


class Patches(NamedTuple):
    """A grid of patches over one scale of the picture."""

    colours: Floats
    """(count, 3 * PATCH**2), scaled so that distances lie from 0 to 1."""
    positions: Floats
    """(count, 2), in units of the long side."""
    grid: tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Goferman(Parameters):
    """A patch is salient if even the patches most like it differ from it, or lie close by."""

    working_size: Annotated[int, Between(16, 400)] = 250
    """The cost grows with its fourth power."""
    stride: Annotated[int, Between(3, 16)] = 4
    neighbours: Annotated[int, Between(2, 1024)] = 64
    position_weight: Annotated[float, Between(0, 100)] = 3
    focus_threshold: Annotated[float, Between(0, 1)] = 0.8

    def __call__(self, image: RGBImage) -> SaliencyMap:
        lab = unit_lab(image)
        size = size_of(image)

        @cache
        def patches(scale: float) -> Patches:
            return cut_patches(resize(lab, scaled(size, scale)), self.stride)

        maps = []
        for scale in SCALES:
            others = [patches(r) for r in (scale, scale / 2, scale / 4) if r >= SMALLEST_SCALE]
            found = distinctness(patches(scale), others, self.neighbours, self.position_weight)
            maps.append(resize(stretch(found), size))
        saliency = np.mean(maps, axis=0)
        return stretch(saliency * closeness_to_foci(saliency, self.focus_threshold)).astype("f4")


def unit_lab(image: RGBImage) -> Floats:
    """Return Lab with each channel from 0 to 1. A grey picture's a and b stay flat."""
    channels = cv2.split(rgb_to_lab(image))
    return np.dstack([(one - one.min()) / max(float(np.ptp(one)), 1) for one in channels])


def cut_patches(lab: Floats, stride: int) -> Patches:
    """Return the patches at the middles of a grid of cells about `stride` pixels wide."""
    height, width = lab.shape[:2]
    counts = scaled((height, width), 1 / stride)
    rows, columns = (
        ((np.arange(count) + 0.5) * side / count).astype(int)
        for side, count in zip((height, width), counts, strict=True)
    )
    margin = PATCH // 2
    # Centring keeps the squared norms small, and so the distances exact in single precision.
    padded = np.pad((lab - 0.5) / (3 * PATCH**2) ** 0.5, [(margin,) * 2] * 2 + [(0, 0)], "reflect")
    windows = sliding_window_view(padded, (PATCH, PATCH, 3))[rows[:, None], columns]
    positions = (np.dstack(np.meshgrid(rows, columns, indexing="ij")) + 0.5) / max(height, width)
    return Patches(
        windows.reshape(-1, 3 * PATCH**2), positions.reshape(-1, 2).astype(np.float32), counts
    )


def distinctness(own: Patches, others: list[Patches], k: int, position_weight: float) -> Floats:
    """Return 1 - exp(-mean dissimilarity to the k most similar patches), on the patches' grid."""
    colours = np.concatenate([patches.colours for patches in others])
    positions = np.concatenate([patches.positions for patches in others]).T.copy()
    # With two more columns, one matrix product gives |p - q|^2 = -2 p.q + |p|^2 + |q|^2.
    left = np.column_stack([-2 * own.colours, _norm_and_one(own.colours)])
    right = np.column_stack([colours, _norm_and_one(colours)[:, ::-1]]).T
    k = min(k, len(colours))
    means = []
    for start in range(0, len(left), _BLOCK):
        block = slice(start, start + _BLOCK)
        distances = left[block] @ right
        _dissimilarity(distances, own.positions[block], positions, position_weight)
        distances.partition(k - 1, axis=1)
        means.append(distances[:, :k].mean(axis=1))
    return -np.expm1(-np.concatenate(means)).reshape(own.grid)


def closeness_to_foci(saliency: Floats, threshold: float) -> Floats:
    """Return 1 on the most salient pixels, falling to 0 at the pixel farthest from them."""
    unattended = (saliency < threshold * saliency.max()).view(np.uint8)
    # On one thread OpenCV uses Intel IPP, whose roots round by the output's address. Aligning it
    # to 64 bytes gives the same map every time.
    spare = np.empty(saliency.size + 16, np.float32)
    out = spare[-spare.ctypes.data % 64 // 4 :][: saliency.size].reshape(saliency.shape)
    return 1 - stretch(cv2.distanceTransform(unattended, cv2.DIST_L2, cv2.DIST_MASK_PRECISE, out))


def _norm_and_one(colours: Floats) -> Floats:
    norms = np.einsum("ij,ij->i", colours, colours)
    return np.column_stack([norms, np.ones_like(norms)])


@kernel
def _dissimilarity(squares: Floats, own: Floats, others: Floats, weight: float) -> None:
    """Turn squared colour distances into d_colour / (1 + weight * d_position), in place."""
    zero, one, c = np.float32(0), np.float32(1), np.float32(weight)
    rows, columns = others[0], others[1]
    for i in range(len(squares)):
        line, row, column = squares[i], own[i, 0], own[i, 1]
        for j in range(len(line)):
            down, across = rows[j] - row, columns[j] - column
            apart = np.sqrt(down * down + across * across)
            line[j] = np.sqrt(max(line[j], zero)) / (one + c * apart)
