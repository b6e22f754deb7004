"""What lies behind a subject: views of photos, and lines that could be taken for its strands."""

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Array, Bytes, RGBImage, Size
from standout.vision.scaling import resize, scaled, size_of
from training import synthetic
from training.refiner.strands import log_uniform, noise

_LEAST_MARGIN = 70


def beside(photo: RGBImage, subject: Bytes) -> RGBImage:
    """Return the widest margin that the subject leaves, or the whole photo if all are narrow."""
    left, top, width, height = cv2.boundingRect((subject > 127).view(np.uint8))
    margins = photo[:top], photo[top + height :], photo[:, :left], photo[:, left + width :]
    widest = max(margins, key=lambda margin: min(margin.shape[:2]))
    return widest if min(widest.shape[:2]) >= _LEAST_MARGIN else photo


def view(photo: RGBImage, size: Size, rng: Generator) -> RGBImage:
    """Return a part of the photo, mirrored where it ends. Often it is as sharp as any subject."""
    scale = log_uniform(0.8, 2.6, rng) * min(1, max(size) / max(size_of(photo)))
    if scale < 1:
        photo, scale = resize(photo, scaled(size_of(photo), scale)), 1
    centre = size_of(photo) * rng.uniform(0.35, 0.65, 2)
    # Warping mirrors only so far, and then repeats the last pixel.
    x, y = np.int32(np.hypot(*size) / (2 * scale) - 0.35 * np.array(size_of(photo))).clip(0)
    photo, centre = (
        cv2.copyMakeBorder(photo, y, y, x, x, cv2.BORDER_REFLECT),
        np.add(centre, (x, y)),
    )
    matrix = cv2.getRotationMatrix2D(tuple(centre), rng.normal(0, rng.choice([2, 40])), scale)
    matrix[:, 2] += np.divide(size, 2) - centre
    return cv2.warpAffine(photo, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)


def grained(back: RGBImage, rng: Generator) -> RGBImage:
    """Add the streaks of wood, brushed metal or cloth."""
    size, side = size_of(back), int(np.hypot(*size_of(back)))
    cells = int(side / log_uniform(1.5, 7, rng)), int(side / log_uniform(15, 200, rng))
    streaks = cv2.resize(rng.standard_normal(cells, np.float32), (side, side))
    matrix = cv2.getRotationMatrix2D((side / 2, side / 2), np.degrees(_direction(rng)), 1)
    matrix[:, 2] -= (side - np.array(size)) / 2
    gain = cv2.convertScaleAbs(cv2.warpAffine(streaks, matrix, size), None, rng.uniform(3, 25), 128)
    return cv2.multiply(back, cv2.merge([gain] * 3), scale=1 / 128)


def lined(back: RGBImage, subject_colour: Array, rng: Generator) -> RGBImage:
    """Add the joints of planks or tiles, a fence, cables or twigs, in any colour."""
    size, layer = size_of(back), np.zeros(back.shape[:2], np.uint8)
    kind = rng.choice(["planks", "tiles", "twigs"], p=[0.4, 0.25, 0.35])
    angle, spacing = _direction(rng), log_uniform(25, 220, rng)
    width = min(log_uniform(1, 9, rng), spacing / 8)
    lines = _twigs(size, rng) if kind == "twigs" else _parallels(size, angle, spacing, rng)
    if kind == "tiles":
        lines += _parallels(size, angle + rng.normal(np.pi / 2, 0.2), spacing, rng)
    for line in lines:
        thickness = max(1, round(width * rng.uniform(0.7, 1.3)))
        cv2.polylines(layer, [np.int32(8 * line)], False, 255, thickness, cv2.LINE_AA, 3)
    strength = (rng.uniform(0.4, 1.2) + 0.2 * noise(size, 40, rng)).clip(0, 1)
    own = np.array(cv2.mean(back)[:3])
    colours = own * rng.uniform(0, 0.5), own + 90, subject_colour, rng.uniform(0, 255, 3)
    # Nothing could tell a twig of the subject's colour from its hair.
    odds = (0.55, 0.25, 0, 0.2) if kind == "twigs" else (0.5, 0.15, 0.25, 0.1)
    paint = synthetic.gradient(rng.choice(colours, p=odds), 10, size, rng)
    return synthetic.paste(paint, back, cv2.convertScaleAbs(layer * strength))


def _direction(rng: Generator) -> float:
    return rng.choice([0, np.pi / 2]) + rng.normal(0, rng.choice([0.01, 0.1, 1]))


def _parallels(size: Size, angle: float, spacing: float, rng: Generator) -> list[Array]:
    """Return the two ends of each line. They may converge, as in perspective."""
    reach, taper = np.hypot(*size) / 2, rng.choice([0, rng.uniform(-0.4, 0.4)])
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return [
        np.array([(-reach, at * (1 - taper)), (reach, at * (1 + taper))]) @ turn
        + np.divide(size, 2)
        for at in np.arange(-reach, reach, spacing) + rng.uniform(0, spacing)
    ]


def _twigs(size: Size, rng: Generator) -> list[Array]:
    """Return wandering lines, or smooth ones."""
    shape = round(log_uniform(4, 50, rng)), 24
    turns = rng.normal(0, 0.05, (shape[0], 1)) + rng.normal(0, log_uniform(0.02, 0.3, rng), shape)
    headings = rng.uniform(0, 7, (shape[0], 1)) + turns.cumsum(axis=1)
    paths = log_uniform(10, 40, rng) * np.dstack([np.cos(headings), np.sin(headings)]).cumsum(
        axis=1
    )
    return list(paths - paths[:, 12:13] + rng.uniform(0, size, (shape[0], 1, 2)))
