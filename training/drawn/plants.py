"""Plants that grow from the origin, about one unit tall, and their pots."""

import numpy as np
from numpy.random import Generator

from standout.arrays import Array
from training.drawn.materials import FRAME, GREEN, material, pick
from training.drawn.shapes import Thing, Z, blades, lathe, line, ring, tube, unit, wire


def grown(
    starts: Array, aims: Array, length: float, droop: float, steps: int, rng: Generator
) -> Array:
    """Return shoots of up to this length, which wander and sag as they go."""
    along = np.linspace(0, 1, steps)[:, None]
    wander = rng.normal(0, 0.25 / steps**0.5, (len(aims), steps, 3)).cumsum(axis=1)
    sag = droop * rng.uniform(0.5, 1.3, (len(aims), 1, 1)) * along**1.7 * Z
    strides = unit(unit(aims)[:, None] + wander - sag) * (along > 0) / (steps - 1)
    return starts[:, None] + strides.cumsum(axis=1) * length * rng.uniform(
        0.55, 1, sag[:, :1, :1].shape
    )


def shoots(count: int, splay: float, droop: float, rng: Generator, steps: int = 12) -> Array:
    """Return shoots from the soil."""
    outward = rng.normal(0, 1, (count, 3)) * (1, 1, 0)
    return grown(outward * 0.025, Z + splay * outward, 1, droop, steps, rng)


def buds(stems: Array, count: int, splay: float, rng: Generator) -> tuple[Array, Array]:
    """Return places along the stems, and directions in which to grow from them."""
    stem = rng.integers(len(stems), size=count)
    step = rng.integers(stems.shape[1] // 12, stems.shape[1] - 1, size=count)
    stride = stems[stem, step + 1] - stems[stem, step]
    aims = unit(stride) + splay * unit(rng.normal(0, 1, (count, 3)))
    return stems[stem, step] + stride * rng.random((count, 1)), aims


def foliage(stems: Array, count: int, size: float, rng: Generator) -> Thing:
    steps = 5 + 1500 // (count + 120)
    ribs = grown(*buds(stems, count, 1.5, rng), size, rng.uniform(0, 1.3), steps, rng)
    yield blades(ribs, rng.uniform(0.08, 0.36), material(GREEN, rng), rng)


def rosette(rng: Generator) -> Thing:
    rank = np.linspace(0.02, 1, rng.integers(12, 60))
    angle, tilt = 2.4 * np.arange(len(rank)), rank**0.7 * rng.uniform(0.7, 1.5)
    aims = np.column_stack([np.cos(angle), np.sin(angle), 1 / np.tan(tilt)])
    ribs = grown(0 * aims, aims, rng.uniform(0.45, 0.9), rng.uniform(-0.7, 0.5), 18, rng)
    yield blades(ribs, rng.uniform(0.04, 0.2), material("leaf sage", rng), rng)


def grass(rng: Generator) -> Thing:
    count = int(12 * 12 ** rng.random())
    ribs = shoots(count, rng.uniform(0.12, 0.5), rng.uniform(0, 2.6), rng, 24)
    yield blades(ribs, rng.uniform(0.06, 0.2) / count**0.5, material(GREEN, rng), rng)


def fern(rng: Generator) -> Thing:
    """Yield fronds with two rows of leaflets, which are long in a palm."""
    green, size = material(GREEN, rng), rng.uniform(0.08, 0.3)
    ribs = shoots(
        rng.integers(3, 20), rng.uniform(0.2, 0.6), rng.uniform(0.4, 1.6), rng, int(16 + 1.5 / size)
    )
    yield wire(ribs[:, ::2], 0.003, green)
    bare = rng.integers(3, 9)
    ahead = unit(np.gradient(ribs, axis=1))[:, bare:]
    side = unit(np.cross(ahead.mean(axis=1, keepdims=True), Z))
    along = np.linspace(0.15, 0.95, ahead.shape[1])[:, None]
    aims = np.array([side, -side]) + ahead * (rng.uniform(0, 0.8) + along**3)
    leaflets = grown(np.zeros((aims.size // 3, 3)), aims.reshape(-1, 3), size, 0.5, 5, rng)
    leaflets = leaflets.reshape(*aims.shape[:3], 5, 3) * np.sin(np.pi * along[..., None]) ** 0.5
    leaflets = (leaflets + ribs[:, bare:, None]).reshape(-1, 5, 3)
    yield blades(leaflets, rng.uniform(0.008, 0.018) / size, green, rng)


def bush(rng: Generator) -> Thing:
    """Yield a branching plant, which may be bare."""
    bark, thickness = material("bark bark leaf", rng), rng.uniform(0.004, 0.016)
    stems = shoots(rng.integers(1, 8), rng.uniform(0.1, 0.5), 0.1, rng)
    twigs = grown(
        *buds(stems[:, 2:], rng.integers(8, 40), 1, rng), rng.uniform(0.25, 0.55), 0, 7, rng
    )
    yield tube(stems, np.linspace(thickness, 0.003, 12), bark, 8)
    yield wire(twigs, np.linspace(0.002 + thickness / 4, 0.002, 7), bark)
    if rng.random() < 0.12:
        yield wire(grown(*buds(twigs, 60, 0.9, rng), 0.18, -0.3, 4, rng), 0.002, bark)
    else:
        count = int(70 * 20 ** rng.random())
        yield from foliage(twigs, count, rng.uniform(1.6, 3.2) / count**0.5, rng)


def broadleaf(rng: Generator) -> Thing:
    """Yield large leaves, each on its own stalk."""
    green, count = material(GREEN, rng), rng.integers(3, 24)
    stalks = shoots(count, rng.uniform(0.15, 0.5), 0.4, rng) * rng.uniform(0.4, 0.9, (count, 1, 1))
    aims = unit(stalks[:, -1] - stalks[:, -2]) + rng.normal(0, 0.4, (count, 3))
    yield wire(stalks, rng.uniform(0.003, 0.008), green)
    ribs = grown(stalks[:, -1], aims, rng.uniform(0.25, 0.6), rng.uniform(0.3, 2.5), 28, rng)
    yield blades(ribs, rng.uniform(0.15, 0.45), green, rng)


def flowers(rng: Generator) -> Thing:
    stems = shoots(rng.integers(1, 13), rng.uniform(0.08, 0.3), 0.2, rng)
    yield wire(stems, rng.uniform(0.003, 0.008), material("leaf", rng))
    yield from foliage(stems[:, :9], len(stems) * rng.integers(2, 6), rng.uniform(0.12, 0.3), rng)
    petals, size, cup = rng.integers(6, 30), rng.uniform(0.07, 0.18), rng.uniform(0.1, 1.5)
    axes = unit(unit(stems[:, -1] - stems[:, -2]) + rng.normal(0, 0.5, (len(stems), 3)))[:, None]
    aims = unit(np.cross(axes, rng.normal(0, 1, (len(stems), petals, 3)))) + cup * axes
    ribs = grown(stems[:, -1].repeat(petals, 0), aims.reshape(-1, 3), size, -0.3, 7, rng)
    yield blades(ribs, 1.3 / petals**0.6, material("petal petal petal white", rng), rng)


def vine(rng: Generator) -> Thing:
    """Yield stems that trail over the rim, often with cords or chains to hang from."""
    aims = ring(1, rng.uniform(0.5, 1.5), rng.integers(7, 36), closed=False)
    aims += rng.normal(0, 0.3, aims.shape)
    stems = grown(
        aims * (0.14, 0.14, 0), aims, rng.uniform(0.7, 1.5), 6 * 15 ** rng.random(), 24, rng
    )
    yield wire(stems, 0.0025, material("bark leaf", rng))
    count = int(150 * 10 ** rng.random())
    crown = shoots(len(stems) // 3, 0.9, 1, rng, 24) / 4
    yield from foliage(np.vstack([stems, crown]), count, rng.uniform(1.6, 3) / count**0.5, rng)
    if rng.random() < 0.65:
        cords = line(ring(0.14, 0, 3, closed=False), Z * rng.uniform(0.5, 1), 40)
        links = rng.uniform(0.002, 0.006) * (
            1 + pick([0, 0.5], rng) * np.cos(np.arange(40) * np.pi)
        )
        yield wire(cords, links, material(FRAME, rng))


def pot(radius: float, height: float, rng: Generator) -> Thing:
    """Yield a pot or a vase whose mouth is at the origin."""
    stuff = material("white white white white pale pale clay clay black paint brass", rng)
    down = np.linspace(0, 1, 18)
    belly = pick([0, rng.uniform(0, 0.35) * height / radius], rng)
    radii = 1 - rng.uniform(0, 0.4) * down + belly * np.sin(0.88 * np.pi * down) ** 2
    radii += pick([0, 0.07], rng) * (down < 0.2)
    wall = lathe(radius * np.r_[0.92, 0.92, radii], -height * np.r_[0.04, 0, down], stuff)
    if rng.random() < 0.3:
        rows, columns = np.divmod(np.arange(len(wall.quads)), 19)
        pattern = (rows // 2 * rng.integers(2) + columns // rng.integers(1, 12)) % 2
        wall = wall._replace(colours=wall.colours * (1 - rng.uniform(0.1, 0.6) * pattern[:, None]))
    soil = lathe(
        radius * np.linspace(0, 0.92, 9), np.full(9, -0.04 * height), material("bark", rng)
    )
    yield soil._replace(colours=soil.colours * rng.uniform(0.2, 0.9, (len(soil.quads), 1)))
    yield wall


def plant(rng: Generator, potted: float = 0.88) -> Thing:
    """Yield a plant and then, with about this chance, its pot."""
    species = pick([rosette, grass, fern, bush, bush, broadleaf, flowers, vine, grass, vine], rng)
    yield from species(rng)
    if species in (flowers, bush) and rng.random() < 0.5:
        yield from pot(rng.uniform(0.06, 0.11), rng.uniform(0.3, 0.6), rng)
    elif species is vine or rng.random() < potted:
        radius = rng.uniform(0.13, 0.27)
        yield from pot(radius, radius * rng.uniform(1.1, 2.3), rng)
