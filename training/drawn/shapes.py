"""Paths and surfaces in space, with z up. Paths are (..., steps, 3); surfaces are small quads."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import ArrayLike

from standout.arrays import Array
from training.drawn.materials import Material

X, Y, Z = np.eye(3)


class Part(NamedTuple):
    quads: Array
    colours: Array
    material: Material
    solid: bool
    """Whether the faces that look away are hidden."""
    layer: int = 0
    """A higher layer lies on the lower ones, and is painted after them."""


type Thing = Iterator[Part]


def unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def ring(radius: float, height: float, count: int = 81, closed: bool = True) -> Array:
    """Return points of a level circle."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=closed)[:, None] + np.pi / 4
    return radius * (np.cos(angles) * X + np.sin(angles) * Y) + height * Z


def line(start: ArrayLike, end: ArrayLike, steps: int = 7) -> Array:
    return np.linspace(start, end, steps, axis=-2)


def curve(*controls: ArrayLike, steps: int = 24) -> Array:
    """Return a Bézier curve."""
    along = np.linspace(0, 1, steps)[:, None]
    points = np.array(np.broadcast_arrays(*controls))[..., None, :]
    while len(points) > 1:
        points = points[:-1] * (1 - along) + points[1:] * along
    return points[0]


def surface(grid: Array, material: Material, tint: ArrayLike = 1, solid: bool = False) -> Part:
    """Return the quads of a (..., rows, columns, 3) grid. Grain runs down the columns."""
    near, far = grid[..., :-1, :, :], grid[..., 1:, :, :]
    quads = np.stack([near[..., :-1, :], near[..., 1:, :], far[..., 1:, :], far[..., :-1, :]], -2)
    grain = default_rng(grid.size).normal(1, material.grain, (quads.shape[-3], 1))
    colours = np.broadcast_to(material.colour * grain * tint, (*quads.shape[:-2], 3))
    return Part(quads.reshape(-1, 4, 3), colours.reshape(-1, 3), material, solid)


def tube(paths: Array, radius: ArrayLike, material: Material, sides: int = 18) -> Part:
    """Return rods along the paths, of one radius or one for each step."""
    ahead = unit(np.gradient(paths, axis=-2))
    least_followed = np.linalg.eigh(ahead.swapaxes(-1, -2) @ ahead)[1][..., None, :, 0]
    side = unit(np.cross(ahead, least_followed))
    around = ring(1, 0, sides + 1)[:, :2] @ np.stack([side, np.cross(ahead, side)], -2)
    grid = paths[..., None, :] + np.reshape(radius, (-1, 1, 1)) * around
    return surface(grid, material, solid=sides > 4)


def wire(paths: Array, radius: ArrayLike, material: Material) -> Part:
    """Return rods too thin to show their roundness."""
    return tube(paths, radius, material, 5)


def lathe(radii: Array, heights: Array, material: Material, sides: int = 56) -> Part:
    """Return a surface of revolution about the z axis."""
    grid = ring(1, 0, sides + 1)[:, None] * radii[:, None] + heights[:, None] * Z
    return surface(grid, material)


def slab(half: ArrayLike, centre: ArrayLike, material: Material, squareness: float = 30) -> Part:
    """Return a bevelled board. Seen from above, it is an ellipse at a squareness of 2."""
    y = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 37))[:, None]
    x, z = np.r_[-1, np.linspace(-0.98, 0.98, 14), 1], np.r_[0.7, np.ones(14), 0.7]
    x, z = np.r_[x, -x, x[0]], np.r_[z, -z, z[0]]
    width = (1 - abs(y) ** squareness) ** (1 / squareness)
    grid = np.stack(np.broadcast_arrays(x * width, y, z), -1).swapaxes(0, 1)
    return surface(grid[::-1] * half + centre, material, solid=True)


def blades(paths: Array, width: float, material: Material, rng: Generator) -> Part:
    """Return leaves of one species along (count, steps, 3) midribs. Width is a share of length."""
    count, steps, _ = paths.shape
    along = np.linspace(0, 1, steps)[:, None, None]
    outline = abs(np.sin(np.pi * along ** rng.uniform(0.55, 1.3))) ** rng.uniform(0.5, 1) + 0.03
    length = np.linalg.norm(np.diff(paths, axis=1), axis=2).sum(axis=1).reshape(-1, 1, 1, 1)
    ahead = unit(np.gradient(paths, axis=1))
    side = unit(np.cross(ahead.mean(axis=1), Z) + rng.normal(0, 0.3, (count, 3)))[:, None]
    half = np.linspace(0.04, 1, 6)
    across = np.r_[-half[::-1], half] if count < 61 else np.array([-1, 0, 1])
    fold = rng.uniform(0.1, 0.6) * abs(across[:, None]) ** 1.5 * np.cross(side, ahead)[:, :, None]
    grid = paths[:, :, None] + (across[:, None] * side[:, None] + fold) * outline * length * width
    midrib = 1 + rng.uniform(0, 0.6) * (np.diff(across) < 0.1)[:, None]
    youth = 1 + rng.normal(0, 0.13, (count, 1, 1, 1)) * (1.4, 1, 0.7)
    veins = rng.normal(1, 0.012, (count, steps - 1, 1, 1))
    return surface(grid, material, youth * midrib * veins * (0.8 + 0.35 * along[1:]))


def moved(part: Part, matrix: Array, shift: ArrayLike = 0, layers: int = 0) -> Part:
    """Return the part with its x, y and z axes sent to the matrix's rows, which must not mirror."""
    return part._replace(quads=part.quads @ matrix + shift, layer=part.layer + layers)


def on_top(part: Part, layers: int = 1) -> Part:
    return part._replace(layer=part.layer + layers)


def upright(lean: float = 0) -> Array:
    """Return the rotation that stands a level thing up, facing the camera."""
    return np.array([X, np.cos(lean) * Z + np.sin(lean) * Y, np.sin(lean) * Z - np.cos(lean) * Y])
