"""Drawn scenes that photo sets lack: holes and thin parts on plain backdrops, and empty scenes."""

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Array, Bytes, RGBImage, Size

CANVAS = 512
LETTERS = "ABDOPQRabdegopq04689&@"


def paste(front: RGBImage, back: RGBImage, mask: Bytes) -> RGBImage:
    """Lay one picture over another, through a mask in 0..255."""
    share = mask.astype(np.float32) / 255
    return cv2.blendLinear(front, back, share, 1 - share)


def gradient(colour: Array, variation: float, size: Size, rng: Generator) -> RGBImage:
    """Return a colour that grows lighter and darker, smoothly, across the picture."""
    cells = rng.integers(2, 5)
    knots = colour + rng.normal(0, variation, (cells, cells, 1))
    return cv2.resize(knots.clip(0, 255).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)


def backdrop(size: Size, rng: Generator) -> RGBImage:
    """Return a studio's backdrop: white, grey or coloured, and flat or unevenly lit."""
    colours = [np.full(3, 255), np.full(3, rng.uniform(0, 255)), rng.uniform(0, 255, 3)]
    return gradient(colours[rng.integers(3)], rng.choice([0, 4, 12]), size, rng)


def outline(radius: float, rng: Generator) -> Array:
    """Return the corners of a circle, a regular polygon, a gear or a blob around the origin."""
    kind = rng.choice(["circle", "polygon", "gear", "blob"], p=[0.45, 0.25, 0.1, 0.2])
    corners = rng.choice([3, 4, 4, 5, 6]) if kind == "polygon" else 120
    angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
    radii = np.full(corners, float(radius))
    if kind == "gear":
        radii *= 1 + 0.08 * np.sign(np.sin(rng.integers(6, 16) * angles))
    if kind == "blob":
        radii *= 1 + sum(0.1 * np.sin(k * angles + rng.uniform(0, 7)) for k in (2, 3, 5))
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def silhouette(rng: Generator) -> tuple[Bytes, Bytes]:
    """Return the mask of a ring, wheel, mug, sieve, letter or stalk, and the same without holes."""
    mask = np.zeros((CANVAS, CANVAS), np.uint8)

    def fill(points: Array, value: int) -> None:
        cv2.fillPoly(mask, [np.int32(points + CANVAS / 2)], value)

    def stroke(points: Array, closed: bool = False) -> None:
        cv2.polylines(mask, [np.int32(points + CANVAS / 2)], closed, 255, int(rng.integers(5, 22)))

    kind = rng.choice(["ring", "ring", "ring", "wheel", "mug", "sieve", "letter", "stalk"])
    body = outline({"mug": 130, "stalk": 70}.get(kind, 190), rng)
    if kind == "letter":
        letter, font = rng.choice(list(LETTERS)), cv2.FONT_HERSHEY_SIMPLEX
        cv2.putText(mask, letter, (120, 370), font, 12, 255, int(rng.integers(15, 50)))
    else:
        fill(body, 255)
    if kind in ("ring", "wheel"):
        fill(body * rng.uniform(0.3, 0.93), 0)
    if kind == "wheel":
        for corner in body[:: max(1, len(body) // rng.integers(3, 9))]:
            stroke(np.array([(0, 0), corner]))
    if kind == "mug":
        stroke(outline(rng.uniform(55, 85), rng) + np.array([140, 0]), closed=True)
    if kind == "sieve":
        for _ in range(rng.integers(1, 5)):
            fill(outline(rng.uniform(20, 55), rng) + rng.uniform(-90, 90, 2), 0)
    if kind == "stalk":
        along = np.linspace(0, 1, 12)[:, None]
        for bend, tip in rng.uniform(-230, 230, (rng.integers(1, 7), 2, 2)):
            stroke(2 * along * (1 - along) * bend + along**2 * tip)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return mask, cv2.drawContours(mask.copy(), contours, -1, 255, cv2.FILLED)


def placed(masks: tuple[Bytes, ...], size: Size, rng: Generator) -> list[Bytes]:
    """Turn, squash and move the masks, all alike, onto a picture of the given size."""
    scale = rng.uniform(0.4, 1.3) * min(size) / CANVAS
    angle = rng.uniform(0, 360) if rng.random() < 0.6 else 0
    matrix = cv2.getRotationMatrix2D((CANVAS / 2, CANVAS / 2), angle, scale)
    matrix[:, 1] *= rng.choice([1, rng.uniform(0.55, 1)])
    slack = np.maximum(np.array(size) - 0.85 * scale * CANVAS, 0)
    centre = np.array(size) / 2 + slack * rng.uniform(-0.5, 0.5, 2)
    matrix[:, 2] = centre - matrix[:, :2] @ (CANVAS / 2, CANVAS / 2)
    return [cv2.warpAffine(cv2.blur(mask, (2, 2)), matrix, size) for mask in masks]


def paint(texture: RGBImage, unlike: RGBImage, rng: Generator) -> RGBImage:
    """Return a flat, shaded or textured surface whose colour stands apart from another's."""
    avoided, colours = np.array(cv2.mean(unlike)[:3]), rng.uniform(0, 255, (3, 3))
    colours = np.vstack([colours, np.full((1, 3), rng.uniform(0, 255)), (avoided + 128) % 256])
    colour = rng.choice(colours[np.linalg.norm(colours - avoided, axis=1) > 70])
    surface = gradient(colour, rng.choice([0, 10, 25]), texture.shape[1::-1], rng)
    share = rng.choice([0, rng.uniform(0.2, 0.7)])
    return cv2.addWeighted(surface, 1 - share, texture, share, 0)


def with_shadow(picture: RGBImage, mask: Bytes, rng: Generator) -> RGBImage:
    """Darken the picture where the object would cast a soft shadow."""
    shift = np.column_stack([np.eye(2), rng.uniform(-10, 10, 2)])
    shadow = cv2.blur(cv2.warpAffine(mask, shift, mask.shape[::-1]), (13, 13))
    return paste(np.zeros_like(picture), picture, shadow // int(rng.integers(3, 8)))


def shapes(size: Size, rng: Generator) -> tuple[RGBImage, list[Bytes]]:
    """Return a drawing of a few flat shapes, and the part of each that shows."""
    picture, masks = backdrop(size, rng), []
    for _ in range(rng.integers(1, 5)):
        corners = outline(min(size) * rng.uniform(0.06, 0.35), rng) * rng.uniform(0.6, 1.3, 2)
        mask = np.zeros(size[::-1], np.uint8)
        cv2.fillPoly(
            mask, [np.int32(corners + rng.uniform(0.15, 0.85, 2) * size)], 255, cv2.LINE_AA
        )
        picture = paste(
            gradient(rng.uniform(0, 255, 3), rng.choice([0, 0, 15]), size, rng), picture, mask
        )
        masks = [cv2.subtract(earlier, mask) for earlier in masks] + [mask]
    return picture, masks


def scene(photo: RGBImage, subject: Bytes, rng: Generator) -> tuple[RGBImage, Bytes]:
    """Return a plain scene and its mask. The photo lends it a texture, or its own subject."""
    size = photo.shape[1::-1]
    back = backdrop(size, rng)
    kind = rng.choice(["empty", "cut-out", "holed", "inlaid"], p=[0.1, 0.15, 0.63, 0.12])
    if kind == "empty":
        return back, np.zeros_like(subject)
    if kind == "cut-out":
        return paste(photo, back, subject), subject
    mask, solid = placed(silhouette(rng), size, rng)
    front = paint(photo, back, rng)
    if kind == "inlaid":  # A hole is a hole only if the backdrop shows through it.
        front, mask = paste(front, paint(photo, back, rng), mask), solid
    if rng.random() < 0.3:
        back = with_shadow(back, mask, rng)
    return paste(front, back, mask), mask
