"""Things with spokes. A wheel has a radius of one."""

import numpy as np
from numpy.random import Generator

from training.drawn.furniture import stand
from training.drawn.materials import BODY, FRAME, material, pick
from training.drawn.shapes import (
    Thing,
    X,
    Y,
    Z,
    blades,
    curve,
    line,
    moved,
    ring,
    slab,
    tube,
    upright,
    wire,
)


def level_wheel(rng: Generator, spokes: int, thickness: float) -> Thing:
    tyre, metal = rng.uniform(0.035, 0.09), material("chrome chrome black", rng)
    yield tube(ring(1 - tyre, 0), tyre, material("black " * 7 + "wood white", rng))
    yield tube(ring(0.98 - 2 * tyre, 0), rng.uniform(0.025, 0.05), metal, 8)
    ends = ring(0.98 - 2 * tyre, 0, spokes, closed=False)
    flange = (-1) ** np.arange(spokes)[:, None] * (np.cross(ends, Z) + Z) * 0.08
    yield wire(line(flange, ends, 3), thickness, metal)
    yield slab((0.1, 0.1, 0.08), 0, metal, 2)


def wheel(rng: Generator) -> Thing:
    spokes = int(5 * 9 ** rng.random())
    parts = level_wheel(rng, spokes, rng.uniform(0.4, 1.5) / spokes**1.5 + 0.001)
    yield from (moved(part, upright()) for part in parts)


def bicycle(rng: Generator) -> Thing:
    paint, metal = (
        material("paint paint paint black white pale", rng),
        material("chrome black", rng),
    )
    joints = [(-1.55, 0), (1.6, 0), (-0.3, -0.2), (-0.75, 1.3), (1.05, 1.55), (1.15, 1.2)]
    rear, front, crank, seat, head, crown = (joints + rng.normal(0, 0.05, (6, 2))) @ [X, Z]
    parts = list(level_wheel(rng, pick([24, 32, 36], rng), rng.uniform(0.002, 0.007)))
    guard = tube(
        np.roll(ring(1.07, 0, 60, closed=False), 5, axis=0)[:30], 0.03, pick([paint, metal], rng), 8
    )
    parts += [guard] * (rng.random() < 0.35)
    yield from (moved(part, upright(), hub) for hub in (rear, front) for part in parts)
    radius, join = rng.uniform(0.04, 0.075), seat + (crank - seat) * pick([0, 0, 0.2, 0.6], rng)
    yield tube(line([crank, crank, join, crown], [seat, crown, head, head]), radius, paint)
    for side in -0.15 * Y, 0.15 * Y:
        stays = line([crank, seat, crown + side], np.array([rear, rear, front]) + side)
        yield tube(stays, radius * 0.6, paint, 8)
    saddle, stem = (
        seat + (seat - crank) * rng.uniform(0.12, 0.4),
        head + (head - crown) * rng.uniform(0.4, 1.3),
    )
    pedals = crank + np.outer([1, -1], rng.normal(0, 0.3, 3) * (1, 0, 1) + 0.2 * Y)
    yield tube(line([seat, head, crank, crank], [saddle, stem, *pedals]), 0.037, metal, 8)
    leather, across = material("black black wood", rng), np.array([Y, -Y])
    yield tube(
        line(saddle - 0.35 * X, saddle + 0.42 * X), np.array([1, 9, 11, 9, 6, 5, 1]) / 100, leather
    )
    yield tube(line(pedals - 0.13 * X, pedals + 0.13 * X, 2), 0.04, leather, 4)
    bend, grip = pick([((0.8, 0, 0), (0.1, 0, -0.45)), ((0.1, 0, 0.3), (-0.5, 0, 0.2))], rng)
    bars = curve(
        stem, stem + 0.5 * across, stem + 0.6 * across + bend, stem + 0.7 * across + grip, steps=12
    )
    yield tube(bars, 0.036, pick([metal, leather], rng), 8)
    yield wire(curve(bars[:, 5], stem + rng.uniform(0.3, 1) * X, crown, steps=12), 0.007, leather)
    yield moved(tube(ring(0.25, 0, 21), 0.04, metal, 6), upright(), crank - 0.15 * Y)
    sides = np.array([Z, -Z])
    yield wire(line(crank + 0.27 * sides - 0.15 * Y, rear + 0.1 * sides - 0.15 * Y), 0.014, metal)


def fan(rng: Generator) -> Thing:
    frame, height, radius = material(FRAME, rng), rng.uniform(0.5, 1.2), rng.uniform(0.25, 0.38)
    yield from stand(height, frame, rng)
    rim = ring(1, 0, rng.integers(12, 48), closed=False)
    vanes = line(np.zeros(3), ring(0.9, 0, rng.integers(3, 6), closed=False), 12)
    parts = [
        wire(curve(side * Z, rim + side * Z, rim, steps=7), 0.005, frame) for side in (-0.3, 0.3)
    ]
    parts += [tube(ring(1, 0), 0.02, frame, 8), slab((0.2, 0.2, 0.32), 0, frame, 2)]
    parts.append(blades(vanes, rng.uniform(0.2, 0.4), material(BODY, rng), rng))
    yield from (moved(part, radius * upright(), height * Z - 0.1 * Y) for part in parts)
