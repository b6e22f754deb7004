"""Things that are mostly holes, and solid things with a strap or a cable."""

import numpy as np
from numpy.random import Generator

from training.drawn.materials import BODY, FRAME, material, pick
from training.drawn.shapes import (
    Thing,
    X,
    Y,
    Z,
    curve,
    lathe,
    line,
    moved,
    on_top,
    ring,
    slab,
    surface,
    tube,
    upright,
    wire,
)


def basket(rng: Generator) -> Thing:
    """Yield a wire basket, or a cage if it closes at the top."""
    stuff, radius, height = material(FRAME, rng), rng.uniform(0.005, 0.02), rng.uniform(0.8, 2.8)
    up, caged = np.linspace(0, 1, 13) ** 0.7, height > 1.9
    radii = np.sqrt(1 - up**8) if caged else 1 - rng.uniform(0.1, 0.6) * (1 - up) ** 2
    count, twist = rng.integers(12, 34), pick([0, 0, rng.uniform(0.4, 1.2)], rng)
    for turn in {twist, -twist}:
        angles = np.arange(count)[:, None, None] * 2 * np.pi / count + turn * up[:, None]
        around = radii[:, None] * (np.cos(angles) * X + np.sin(angles) * Y)
        yield wire(around + height * up[:, None] * Z, radius, stuff)
    for step in range(0, 13, pick([2, 3, 4, 12], rng)):
        yield wire(ring(radii[step], height * up[step], 49), radius * 1.6, stuff)
    if rng.random() < 0.6:
        yield on_top(slab((radii[0], radii[0], 0.04), 0, stuff, 2), -1)
    handle = ring(0.2 if caged else 1, 0, 41)[np.r_[35:40, 0 : 36 if caged else 16]] @ upright()
    if rng.random() < 0.6:
        yield tube(handle + (height + 0.2 * caged) * Z, radius * 2, stuff, 8)


def utensil(rng: Generator) -> Thing:
    """Yield a racket or a whisk, at any angle."""
    frame, length = material(FRAME, rng), rng.uniform(2.2, 3.8)
    parts = [
        tube(line(-length * X, (1.2 - length) * X), rng.uniform(0.09, 0.15), material(BODY, rng))
    ]
    if rng.random() < 0.6:
        at = np.linspace(-0.92, 0.92, rng.integers(10, 20))[:, None]
        chords = line(at * X - np.sqrt(1 - at**2) * Y, at * X + np.sqrt(1 - at**2) * Y, 3)
        strings = np.concatenate([chords, chords[..., [1, 0, 2]]]) * (1, 0.78, 1)
        throat = curve((1 - length) * X, -1.2 * X, [(-0.7, 0.56, 0), (-0.7, -0.56, 0)], steps=8)
        parts += [tube(path, 0.045, frame) for path in (ring(1, 0) * (1, 0.78, 1), throat)]
        parts.append(wire(strings, 0.004, material("white black paint", rng)))
    else:
        bulge = ring(rng.uniform(0.7, 1.1), 0, 2 * rng.integers(3, 8), closed=False)[:, [2, 0, 1]]
        parts.append(wire(curve((1.1 - length) * X, bulge / 2, bulge + X, X), 0.012, frame))
    ahead = pick(ring(1, 0), rng)
    yield from (moved(part, np.array([ahead, np.cross(Z, ahead), Z]) @ upright()) for part in parts)


def ladder(rng: Generator) -> Thing:
    stuff, rungs, sides = material(FRAME, rng), rng.integers(5, 11), pick([4, 12], rng)
    width, radius = rng.uniform(0.1, 0.2) * np.array([X, -X]), rng.uniform(0.008, 0.02)
    for lean in [0.25, -0.25][: rng.integers(1, 3)]:
        rails = line(width * rng.uniform(1, 1.4) + lean * Y, width + Z, rungs)
        yield tube(rails, radius, stuff, sides)
        yield tube(line(*rails[:, 1:-1]), radius * 0.8, stuff, sides)


def chain(rng: Generator) -> Thing:
    stuff, count = material("chrome brass black", rng), rng.integers(8, 36)
    dense = curve(*rng.normal(0, 1, (4, 3)) * (1, 0.2, 1), steps=400)
    travelled = np.linalg.norm(np.gradient(dense, axis=0), axis=1).cumsum()
    joints = dense[np.searchsorted(travelled, np.linspace(0, travelled[-1], count))]
    ahead = np.diff(joints, axis=0)
    side = np.cross(ahead, np.resize([Y + Z / 2, Z / 2 + X - Y / 2], ahead.shape))
    links = ring(1, 0, 15)[:, :2] @ np.stack([0.7 * ahead, 0.4 * side], axis=1)
    yield tube(links + (joints[1:] - ahead / 2)[:, None], 0.11 * travelled[-1] / count, stuff, 8)


def spectacles(rng: Generator) -> Thing:
    frame, radius = material("black black brass chrome paint wood", rng), rng.uniform(0.025, 0.11)
    circle, tinted = ring(1, 0), rng.random() < 0.4
    lens = (
        np.sign(circle)
        * abs(circle) ** rng.uniform(0.55, 1)
        * (1, rng.uniform(0.65, 1), 1)
        @ upright()
    )
    glass, fold = material("black", rng), rng.uniform(0, 1.5)
    yield tube(curve(0.3 * (Z - X), 0.55 * Z, 0.3 * (Z + X)), radius, frame)
    for side in X, -X:
        yield tube(lens + 1.25 * side, radius, frame)
        hinge, ear = 2.25 * side + 0.3 * Z, (2.25 - fold) * side + 4.5 * Y
        yield tube(
            curve(hinge, ear + 0.4 * Z, ear + 0.4 * Z, ear + 0.6 * Y - 0.6 * Z), radius, frame
        )
        if tinted:
            yield surface(line(np.zeros(3), lens) + 1.25 * side, glass)


def strapped(rng: Generator) -> Thing:
    """Yield a bag or a gadget, with a strap that loops away or a cable that trails."""
    body, half = (
        material(BODY + " black black", rng),
        rng.uniform((0.35, 0.3, 0.1), (0.6, 0.5, 0.22)),
    )
    parts = [slab(half, 0, body, pick([2, 4, 8, 20], rng))]
    for layer in range(1, rng.integers(2, 6)):
        trim, size = pick([body, material(FRAME, rng)], rng), rng.uniform(0.15, 0.7) * min(half[:2])
        dial = lathe(
            size * np.array([1, 1, 0.85, 0.8, 0.5, 0]),
            size * np.array([0, 0.6, 0.65, 0.4, 0.5, 0.55]),
            trim,
            32,
        )
        detail = pick([dial, slab((size, size / 2, 0.015), 0, trim, 8)], rng)
        parts.append(moved(detail, np.eye(3), half * (*rng.uniform(-0.4, 0.4, 2), 1), layer))
    yield from (moved(part, upright()) for part in parts)
    end, reach = half[0] * 0.9 * X, rng.uniform(0.7, 2.8) * Z + rng.normal(0, 0.7) * X
    bends = reach + rng.normal(0, 0.4, (2, 3)) + [end, -end]
    stuff = pick([body, material("black black wood white paint", rng)], rng)
    if rng.random() < 0.65:
        path = curve(end, *bends, -end, steps=48)
        width = line(*rng.normal(0, 0.5, (2, 3)) + X + Y, 48) * rng.uniform(0.012, 0.04)
        yield on_top(surface(line(path - width, path + width, 5), stuff), -1)
    else:
        path = curve(end, *rng.normal(0, 1.3, (4, 3)) * (1, 0.3, 1) + 2 * end, steps=64)
        yield on_top(tube(path, rng.uniform(0.008, 0.022), stuff, 8), -1)
        yield tube(line(path[-2], path[-1], 2), 0.04, stuff)
