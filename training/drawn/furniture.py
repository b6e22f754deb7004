"""Furniture on thin legs, standing on the origin, about one unit tall."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Array
from training.drawn.materials import BODY, FRAME, Material, material, pick
from training.drawn.plants import plant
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
)

CORNERS = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)])


def legs(tops: Array, frame: Material, rng: Generator) -> Thing:
    """Yield straight, hairpin or crossed legs from these points to the floor."""
    feet, radius = tops * (*rng.uniform(1, 1.45, 2), 0), 0.009 * 4 ** rng.random()
    style, sides = (
        pick(["plain", "plain", "rungs", "rungs", "hairpin", "crossed"], rng),
        pick([4, 14], rng),
    )
    if style == "hairpin":
        for offset in 0, 0.3:
            yield tube(
                line(tops * (1 - offset, 1 - offset / 2, 1), feet),
                rng.uniform(0.008, 0.011),
                frame,
                8,
            )
        return
    paths = line(tops, feet * (1, -1, 1) if style == "crossed" else feet, 10)
    yield tube(paths, radius * np.linspace(1, pick([1, 0.55], rng), 10), frame, sides)
    if style == "rungs":
        for joints in paths.swapaxes(0, 1)[rng.integers(3, 10, rng.integers(1, 3))]:
            yield tube(line(joints, np.roll(joints, 1, axis=0)), radius * 0.65, frame, sides)


def stand(height: float, frame: Material, rng: Generator) -> Thing:
    """Yield a pole on a disc, a star or a tripod."""
    radius, hub = rng.uniform(0.007, 0.025), pick([0, 0.06, rng.uniform(0.2, 0.95) * height], rng)
    yield tube(line(hub * Z, height * Z, 12), radius, frame)
    if hub:
        feet = ring(rng.uniform(0.2, 0.35), 0, 3 if hub > 0.1 else 5, closed=False)
        paths = line(hub * Z, feet, 9)
        yield tube(paths, radius * np.linspace(1, 0.65, 9), frame)
        yield tube(line(paths[:, 4], hub * 0.45 * Z), radius / 2, frame, 6)
    else:
        half = (*[rng.uniform(0.12, 0.25)] * 2, 0.012)
        yield on_top(slab(half, 0, frame, pick([2, 2, 8], rng)), -1)


def table(rng: Generator) -> Thing:
    squareness, frame = pick([2, 2, 6, 40, 40], rng), material(FRAME, rng)
    width = rng.uniform(0.3, 0.6 if squareness == 2 else 1.2)
    half = np.array([width, min(width, 0.55), pick([0.012, 0.02, 0.035, 0.09], rng)])
    if squareness == 2 and rng.random() < 0.3:
        yield from stand(1, frame, rng)
    elif squareness == 2:
        yield from legs(ring(width * 0.65, 1, rng.integers(3, 5), closed=False), frame, rng)
    else:
        yield from legs(CORNERS * half * 0.8 + Z, frame, rng)
    yield on_top(slab(half, Z, material(BODY, rng), squareness))
    if rng.random() < 0.4:
        parts, scale = list(plant(rng, potted=1)), rng.uniform(0.35, 0.7)
        height = 1 + half[2] - scale * parts[-1].quads[..., 2].min()
        place = X * width * rng.uniform(-0.5, 0.5) + Z * height
        yield from (moved(part, scale * np.eye(3), place, 3) for part in parts)


def chair(rng: Generator) -> Thing:
    frame, body = material(FRAME, rng), material(BODY, rng)
    seat, width = pick([0.9, 0.9, 1.4], rng), pick([0.42, 0.42, 0.5, 1.1], rng)
    yield from legs(CORNERS * (width - 0.08, 0.33, 0) + seat * Z, frame, rng)
    yield on_top(
        slab((width, 0.42, rng.uniform(0.015, 0.06)), seat * Z, body, pick([4, 9, 30], rng))
    )
    left, right = (np.array([side * (width - 0.06), 0.35, seat]) for side in (-1, 1))
    rise, radius = Z * rng.uniform(0.5, 0.95) + 0.13 * Y, rng.uniform(0.012, 0.03)
    posts = line([left, right], [left + rise, right + rise], 13)
    rails = curve(posts[0], posts.mean(axis=0) + 0.15 * Y, posts[1], steps=13)
    back = [tube(posts, radius, frame), tube(rails[-1], radius, frame)]
    style, gap = rng.integers(3), rng.integers(1, 4)
    if style == 0:
        back.append(tube(rails.swapaxes(0, 1)[gap:-1:gap], radius / 2, frame, 8))
    elif style == 1:
        back.append(surface(np.stack([rails[3:-1:3], rails[4::3]], axis=1), body))
    else:
        back.append(surface(rails[2 * gap :], body))
    if rng.random() < 0.3:
        sides = np.array([left, right])
        elbow = sides - 0.75 * Y + 0.45 * Z
        back.append(tube(curve(posts[:, 6], elbow, elbow, sides - 0.65 * Y), radius, frame))
    yield from (on_top(part, 2) for part in back)


def shelves(rng: Generator) -> Thing:
    frame, body, slatted = material(FRAME, rng), material(BODY, rng), rng.random() < 0.4
    half, radius = np.array([rng.uniform(0.2, 0.6), 0.15, 0.01]), rng.uniform(0.005, 0.016)
    heights, feet = np.linspace(0, 1, rng.integers(3, 7)), CORNERS * half
    for level, (low, high) in enumerate(pairwise(heights)):
        yield on_top(tube(line(feet + low * Z, feet + high * Z), radius, frame, 8), 2 * level)
        slats = line(*(line(feet[a], feet[b], 7) + high * Z for a, b in ((0, 3), (1, 2))))
        board = tube(slats, radius, body, 6) if slatted else slab(half * 1.05, high * Z, body)
        yield on_top(board, 2 * level + 1)


def lamp(rng: Generator) -> Thing:
    frame, height = material(FRAME, rng), rng.uniform(0.4, 1.3)
    yield from stand(height, frame, rng)
    top = height * Z
    if rng.random() < 0.55:
        elbow, end = (
            top + rng.uniform((-0.3, 0, 0.2), (0.1, 0, 0.6)),
            top + rng.uniform((0.25, 0, 0.1), (0.7, 0, 0.5)),
        )
        arm = pick([curve(top, elbow, end + 0.2 * Z, end), line([top, elbow], [elbow, end])], rng)
        yield tube(arm, rng.uniform(0.006, 0.014), frame)
        top = end - 0.08 * Z
    down, neck = np.linspace(0, 1, 12) ** 2, pick([0, 0.2, 0.6, 1], rng)
    radii = rng.uniform(0.1, 0.25) * (neck + (1 - neck) * down ** (0.4 + 0.6 * neck))
    shade = lathe(radii, 0.09 - down * rng.uniform(0.15, 0.3), material(BODY + " brass", rng))
    yield moved(shade, np.eye(3), top)


def screen(rng: Generator) -> Thing:
    case, height = material("black black white chrome", rng), rng.uniform(0.4, 0.9)
    yield from stand(height, pick([case, material(FRAME, rng)], rng), rng)
    half = np.array([rng.uniform(0.3, 0.6), rng.uniform(0.2, 0.3), 0.012])
    knots = rng.uniform(0, 1, (*rng.integers(1, 7, 2), 1)) * rng.uniform(0.4, 1.2, (1, 1, 3))
    picture = cv2.resize(
        knots + rng.normal(0, 0.08, knots.shape), (48, 32), interpolation=cv2.INTER_CUBIC
    )
    edge = CORNERS * (half - rng.uniform(0.008, 0.025)) + 0.012 * Z
    grid = line(line(edge[0], edge[3], 33), line(edge[1], edge[2], 33), 49)
    face = surface(grid, Material(np.ones(3), 0.1, 0, 0), picture * pick([0.15, 1, 1], rng))
    for layer, part in enumerate([slab(half, 0, case), face], 1):
        yield moved(part, upright(0.08), height * Z - 0.03 * Y, layer)
