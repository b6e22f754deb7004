"""Product photos made from cut-outs: in studios and real places, with shadows and reflections.

A cut-out here is RGBA with its colours multiplied by its alpha, so that it resamples cleanly.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Bytes, RGBImage, Size
from standout.errors import require
from standout.images import read
from standout.vision.scaling import fitted, resize, scaled, size_of
from training.examples import Example
from training.finishes import dyed, glossy, partly_blurred, partly_toned, printed, toned
from training.places import place_beside, studio, surface
from training.synthetic import backdrop, paste

LONG_SIDE = 512
CLOSE_UPS = 0.3


@lru_cache(maxsize=1024)
def read_cutout(path: Path) -> Bytes:
    """Return the visible part of a picture with transparency."""
    pixels = read(path).pixels()
    require(pixels.shape[2] == 4, f"{path}: a cut-out must have a transparent background")
    pixels = _trimmed(pixels)
    return resize(pixels, fitted(size_of(pixels), LONG_SIDE))


def own_cutout(example: Example) -> Bytes | None:
    """Return a photo's subject, if it is whole and not tiny."""
    mask = example.mask
    if mask[[0, -1]].any() or mask[:, [0, -1]].any() or mask.mean() < 15:
        return None
    return _trimmed(np.dstack([example.photo, cv2.erode(mask, np.ones((2, 2), np.uint8))]))


def _trimmed(rgba: Bytes) -> Bytes:
    left, top, width, height = cv2.boundingRect(np.uint8(rgba[..., 3] > 16))
    return cv2.cvtColor(rgba[top : top + height, left : left + width], cv2.COLOR_RGBA2mRGBA)


def positioned(cutout: Bytes, size: Size, share: float, spread: float, rng: Generator) -> Bytes:
    """Return a layer of the given size, of which the cut-out spans about a share."""
    cutout = resize(cutout, scaled(size_of(cutout), share * min(np.divide(size, size_of(cutout)))))
    extent = np.array(size_of(cutout))
    angle = rng.uniform(-40, 40) if rng.random() < 0.2 else 0
    matrix = cv2.getRotationMatrix2D(extent / 2, angle, 1)
    matrix[:, 2] += (size - extent) * (0.5 + spread * rng.uniform(-0.5, 0.5, 2))
    return cv2.warpAffine(cv2.flip(cutout, 1) if rng.random() < 0.5 else cutout, matrix, size)


def close_up(cutout: Bytes, size: Size, rng: Generator) -> Bytes:
    """Return a layer whose frame cuts the thing off, mostly from below."""
    width, height = size
    whole = positioned(
        cutout, (round(1.3 * width), round(1.5 * height)), rng.uniform(0.7, 1), 0, rng
    )
    _, top, _, _ = cv2.boundingRect(np.uint8(whole[..., 3] > 127))
    top = np.clip(round(top - rng.uniform(-0.05, 0.25) * height), 0, len(whole) - height)
    left = rng.integers(whole.shape[1] - width + 1)
    return whole[top : top + height, left : left + width]


def grounded(scene: RGBImage, layer: Bytes, rng: Generator) -> RGBImage:
    """Add what the layer's thing does to its surroundings: a reflection, or shadows."""
    alpha, size = layer[..., 3], size_of(layer)
    _, top, _, height = cv2.boundingRect(np.uint8(alpha > 127))
    foot = top + height * rng.uniform(0.93, 1)
    if rng.random() < 0.12:
        mirrored = cv2.warpAffine(layer, np.array([[1.0, 0, 0], [0, -1, 2 * (top + height)]]), size)
        fade = (1 - (np.arange(size[1]) - foot) / (height * rng.uniform(0.2, 1) + 1)).clip(0, 1)
        scene = over(np.uint8(mirrored * fade[:, None, None] * rng.uniform(0.15, 0.45)), scene)
    lean, squash = rng.uniform(-1.2, 1.2), rng.uniform(-0.35, 0.4)
    cast = [[1, lean, -lean * foot], [0, squash, foot * (1 - squash)]]
    contact = [[1, 0, 0], [0, 0.12, foot * 0.88 + 0.02 * height]]
    dropped = [[1, 0, rng.normal(0, 0.025) * size[0]], [0, 1, rng.normal(0.015, 0.02) * size[1]]]
    for matrix in cast, contact, dropped:
        if rng.random() < 0.4:
            softness = int(rng.integers(2, size[0] // 14 + 3))
            shadow = cv2.blur(cv2.warpAffine(alpha, np.array(matrix), size), (softness, softness))
            scene = paste(np.zeros_like(scene), scene, np.uint8(shadow * rng.uniform(0.1, 0.7)))
    return scene


def over(layer: Bytes, scene: RGBImage) -> RGBImage:
    """Lay a cut-out of the scene's size over it."""
    behind = cv2.multiply(scene, cv2.merge([255 - layer[..., 3]] * 3), scale=1 / 255)
    return cv2.add(cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB), behind)


def with_prop(scene: RGBImage, cutout: Bytes, rng: Generator) -> RGBImage:
    """Add a thing that is not the subject: the frame cuts off much of it, and it may be blurred."""
    size = size_of(scene)
    layer = positioned(cutout, size, rng.uniform(0.35, 0.8), 0, rng)
    shift = rng.permutation([rng.choice([-1, 1]) * rng.uniform(0.45, 0.55), rng.uniform(-0.4, 0.4)])
    layer = cv2.warpAffine(layer, np.column_stack([np.eye(2), shift * size]), size)
    layer = cv2.blur(layer, (int(rng.choice([1, 1, 3, 7])),) * 2)
    return over(layer, grounded(scene, layer, rng))


def with_clutter(scene: RGBImage, cutout: Bytes, rng: Generator) -> RGBImage:
    """Add a thing that stands far behind the subject, out of focus."""
    size = size_of(scene)
    layer = positioned(cutout, size, rng.uniform(0.25, 0.7), 1.2, rng)
    layer = cv2.warpAffine(
        layer, np.array([[1, 0, 0], [0, 1, -rng.uniform(0.1, 0.3) * size[1]]]), size
    )
    return over(cv2.stackBlur(layer, (2 * int(rng.integers(3, 10)) + 1,) * 2), scene)


def stage(
    donor: Example,
    room: RGBImage | None,
    files: Sequence[Path],
    backdrops: Sequence[Path],
    size: Size,
    rng: Generator,
) -> tuple[RGBImage, list[Bytes]]:
    """Return a scene, and a mask for each thing in it. The donor lends its place or its subject.

    A room is full of things of its own, so one product stands well in front of them.
    """
    place = room
    if room is None and rng.random() < 0.4:
        plain = backdrops and rng.random() < 0.6
        place = surface(backdrops, size, rng) if plain else place_beside(donor, size, rng)
        if place is not None and rng.random() < 0.1:
            return place, []
    count = rng.choice([1, 2, 3, 6], p=[0.74, 0.14, 0.08, 0.04]) if room is None else 1
    things = [read_cutout(files[index]) for index in rng.integers(len(files), size=count)]
    things = [dyed(thing, rng) if rng.random() < 0.25 else thing for thing in things]
    if rng.random() < 0.08:
        things[0] = printed(things[0], donor.photo, rng)
    if (
        rng.random() < 0.25
        and (place is None or place is room)
        and (own := own_cutout(donor)) is not None
    ):
        things[0] = own
    if place is not None:
        scene = place
    elif rng.random() < 0.45:
        scene = studio(backdrop((1, 1), rng)[0, 0], backdrops, size, rng)
    else:
        if rng.random() < 0.45:
            level = rng.uniform(205, 245) if rng.random() < 0.65 else rng.uniform(15, 45)
            things = [toned(thing, level, rng) for thing in things]
        total = things[0].sum(axis=(0, 1))
        scene = studio(255 * total[:3] / total[3], backdrops, size, rng)
    if count == 1 and rng.random() < 0.35:
        for index in rng.integers(len(files), size=rng.integers(1, 4)):
            scene = rng.choice([with_prop, with_clutter])(scene, read_cutout(files[index]), rng)
    if rng.random() < 0.25:
        level = scene[size[1] // 2 :].mean() + rng.normal(0, 12) if rng.random() < 0.7 else 25
        things = [partly_toned(thing, level, rng) for thing in things]
    masks: list[Bytes] = []
    for thing in things:
        if count == 1 and rng.random() < CLOSE_UPS:
            layer = close_up(thing, size, rng)
        else:
            share = rng.uniform(0.3, 1.05) / count**0.45 if room is None else rng.uniform(0.45, 0.9)
            layer = positioned(thing, size, share, 0.7 if count == 1 else 1, rng)
        if rng.random() < 0.35:
            layer = glossy(layer, scene, rng)
        if rng.random() < 0.2:
            layer = partly_blurred(layer, rng)
        scene = over(layer, grounded(scene, layer, rng))
        masks = [cv2.multiply(mask, 255 - layer[..., 3], scale=1 / 255) for mask in masks]
        masks.append(np.ascontiguousarray(layer[..., 3]))
    return scene, masks
