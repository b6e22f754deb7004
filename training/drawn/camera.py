"""From parts in space to a lit picture with transparency."""

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Array, Bytes
from training.drawn.shapes import Part, Z, unit

LONG_SIDE = 768
MARGIN = 12
SUBPIXEL_BITS = 4


def viewpoint(elevation: float, turn: float) -> Array:
    """Return the rotation to a camera's axes: right, up, and towards the camera."""
    right = np.array([np.cos(turn), np.sin(turn), 0])
    back = np.cos(elevation) * np.cross(right, Z) + np.sin(elevation) * Z
    return np.column_stack([right, np.cross(back, right), back])


def lit(colours: Array, finish: Array, normals: Array, sight: Array, rng: Generator) -> Array:
    """Return the colours under a soft lamp, with highlights and a mirrored studio."""
    lamp, ambient = unit(rng.uniform((-1.2, 0.3, 0.4), (1.2, 1.2, 1))), rng.uniform(0.35, 0.7)
    diffuse = ambient + (1.12 - ambient) * (0.3 + 0.7 * normals @ lamp).clip(0)
    highlight = (normals * unit(sight + lamp)).sum(axis=1).clip(0) ** rng.uniform(10, 50)
    studio = np.tanh(2 * np.sin(normals @ rng.normal(0, 3.5, 3) + rng.uniform(0, 7)))
    gloss, mirror = finish.T
    shade = diffuse * (1 + mirror * (0.55 * studio - 0.15))
    return colours * shade[:, None] + (gloss * highlight)[:, None]


def quartered(image: Bytes) -> Bytes:
    """Return the image a quarter as wide, with the slight softness of a lens."""
    return cv2.pyrDown(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def painted(corners: Array, colours: Array) -> tuple[Bytes, Bytes]:
    """Paint quads in order at four times the size; return the shrunken picture and its coverage."""
    corners = corners - corners.min(axis=(0, 1))
    corners = 4 * (corners * (LONG_SIDE - 2 * MARGIN) / corners.max() + MARGIN)
    width, height = np.rint(corners.max(axis=(0, 1)) / 4 + MARGIN).astype(int) * 4
    canvas = np.zeros((height, width, 4), np.uint8)
    levels = (255 * colours).clip(1, 255).tolist()
    for quad, level in zip(np.int32(corners * 2**SUBPIXEL_BITS), levels, strict=True):
        cv2.fillConvexPoly(canvas, quad, level, cv2.LINE_8, SUBPIXEL_BITS)
    coverage = cv2.compare(cv2.extractChannel(canvas, 3), 0, cv2.CMP_GT)
    return quartered(canvas), quartered(coverage)


def spread(image: Bytes, alpha: Bytes, reach: int) -> Bytes:
    """Return the mean, around each pixel, of an image that is multiplied by its alpha."""
    total, weight = (cv2.blur(np.float32(each), (reach, reach)) for each in (image, alpha))
    return cv2.divide(total, cv2.merge([weight + 1e-3] * 4), scale=255, dtype=cv2.CV_8U)


def developed(image: Bytes, alpha: Bytes, rng: Generator) -> Bytes:
    """Return straight RGBA from colour and nearness times alpha: darker in hollows, and mottled."""
    size = alpha.shape[::-1]
    small = [cv2.pyrDown(cv2.pyrDown(each)) for each in (image, alpha)]
    around = cv2.resize(spread(*small, 7), size)
    straight = cv2.divide(image, cv2.merge([alpha] * 4), scale=255)
    straight = cv2.copyTo(straight, np.uint8(alpha > 8), around.copy())
    hollow = cv2.blur(cv2.subtract(around[..., 3], straight[..., 3]), (3, 3))
    light = 1 - rng.uniform(0.3, 0.6) * np.tanh(hollow / np.float32(25))
    for cells, strength in (4, 0.08), (40, 0.03), (256, 0.03):
        noise = rng.standard_normal((cells, cells), np.float32) * rng.uniform(0.1, 1) * strength
        light += cv2.resize(noise, size)
    light = cv2.copyTo(light, cv2.dilate(alpha, np.ones((5, 5), np.uint8)), np.ones_like(light))
    straight = cv2.multiply(straight, cv2.merge([light] * 4), dtype=cv2.CV_8U)
    straight[..., 3] = alpha
    return straight


def photograph(parts: list[Part], view: Array, rng: Generator) -> Bytes:
    """Return the parts as straight RGBA, whose colours carry on past the edge."""
    quads = (np.concatenate([part.quads for part in parts]).reshape(-1, 3) @ view).reshape(-1, 4, 3)
    traits = [(p.solid, p.layer, p.material.gloss, p.material.mirror) for p in parts]
    traits = np.repeat(traits, [len(part.quads) for part in parts], axis=0)
    centres = np.einsum("qcx->qx", quads) / 4
    eye = centres.mean(axis=0) + Z * np.ptp(centres, axis=0).max() * rng.uniform(2.2, 6)
    sight = unit(eye - centres)
    normals = unit(np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]))
    facing = (normals * sight).sum(axis=1, keepdims=True)
    colours = np.concatenate([part.colours for part in parts])
    colours = lit(colours, traits[:, 2:], normals * np.sign(facing), sight, rng)
    nearness = (centres[:, 2] - centres[:, 2].mean()) / np.ptp(centres, axis=0).max() / 1.5 + 0.5
    order = np.lexsort([nearness, traits[:, 1]])
    order = order[(facing[order, 0] > 0) | (traits[order, 0] == 0)]
    rays = quads[order] - eye
    corners = rays[..., :2] / rays[..., 2:] * (-1, 1)
    return developed(*painted(corners, np.column_stack([colours, nearness])[order]), rng)
