"""Fur, hair, leaves and wires, drawn around a silhouette with exact alpha."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Array, Bytes, Floats, Size
from standout.vision.scaling import resize, size_of

FINE = 2  # The drawing has this many pixels to each of the picture's, each way.
SHIFT = 3  # Bits of a coordinate that lie after the point.
ALONG = np.linspace(0, 1, 14)[:, None]
SHADES = 8


def noise(size: Size, cell: float, rng: Generator) -> Floats:
    """Return a smooth field of about unit spread, which changes over `cell` pixels."""
    knots = rng.standard_normal((int(size[1] / cell) + 2, int(size[0] / cell) + 2), np.float32)
    return cv2.resize(knots, size, interpolation=cv2.INTER_CUBIC)


def log_uniform(low: float, high: float, rng: Generator) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


@dataclass(frozen=True)
class Growth:
    """How one kind of strand grows. Lengths are in pixels, and angles in radians."""

    density: float
    """Bundles to each pixel of outline."""
    length: float
    lean: float
    """Away from the outline's normal."""
    disorder: float
    curl: float
    bundle: int = 1
    """Strands in a bundle."""
    girth: float = 0
    """Of a bundle at its root."""
    gathering: float = 0
    """1 if a bundle's strands meet at its tip."""


class Drawing:
    """A silhouette's alpha, and the shade (128 for none) that strands give its colours."""

    def __init__(self, body: Bytes, rng: Generator) -> None:
        self.size, self.rng = size_of(body), rng
        self.alpha = cv2.resize(body, None, fx=FINE, fy=FINE)
        self.shade = np.full((*self.alpha.shape, 3), 128, np.uint8)
        rows, columns = np.nonzero(cv2.Canny(body, 100, 200))
        inside = (body > 127).view(np.uint8)
        inward, outward = (cv2.distanceTransform(s, cv2.DIST_L2, 3) for s in (inside, 1 - inside))
        down, right = np.gradient(cv2.GaussianBlur((outward - inward).clip(-999, 999), (0, 0), 5))
        self.outline, self.normals = np.column_stack([columns, rows]), np.arctan2(down, right)

    def finished(self) -> tuple[Bytes, Bytes]:
        return resize(self.alpha, self.size), resize(self.shade, self.size)

    def fur(self, zoom: float) -> None:
        """Down, whose many faint hairs make a wide band of partial alpha, then tufts."""
        uniform, length = self.rng.uniform, zoom * log_uniform(3, 36, self.rng)
        shape = uniform(0, 1.2), uniform(0.1, 0.6), uniform(0.1, 1.2)
        if self.rng.random() < 0.65:
            self._hairs(Growth(uniform(2, 5), 0.8 * length, *shape, 2, zoom), uniform(0.2, 0.6))
        bundle = int(self.rng.choice([1, 4, 12, 24]))
        opacity = uniform(0.3, 1)  # A hair is often much thinner than a pixel.
        density = log_uniform(0.8, 4, self.rng) / bundle / opacity
        girth = zoom + uniform(0, 0.12) * length
        self._hairs(Growth(density, length, *shape, bundle, girth, uniform(0.3, 1)), opacity)
        self._thicken(0.35 * length)

    def hair(self, zoom: float) -> None:
        """Locks that follow the outline or fall away from it, then stray hairs or frizz."""
        uniform, length = self.rng.uniform, zoom * log_uniform(25, 110, self.rng)
        lean = uniform(1.3, 1.55) if self.rng.random() < 0.75 else uniform(0.7, 1.3)
        shape = lean, uniform(0.03, 0.25), log_uniform(0.2, 2, self.rng)
        bundle, girth = int(self.rng.integers(6, 40)), uniform(0.7, 4) * zoom
        density = log_uniform(0.04, 0.2, self.rng) / zoom
        self._hairs(
            Growth(density, length, *shape, bundle, girth, uniform(-0.5, 0.9)), uniform(0.4, 1)
        )
        self._thicken(0.08 * length)
        density, curl = log_uniform(0.03, 1.2, self.rng) / zoom, log_uniform(1, 8, self.rng)
        self._hairs(Growth(density, uniform(0.3, 0.8) * length, 1.1, 0.5, curl), uniform(0.3, 1))

    def leaves(self, zoom: float) -> None:
        """Blades, petals, spikes or a fringe of yarn."""
        uniform, length = self.rng.uniform, zoom * log_uniform(14, 90, self.rng)
        width = min(length / 5, zoom * log_uniform(0.7, 6, self.rng))
        shape = uniform(0, 0.8), uniform(0.1, 0.9), uniform(0, 1.2)
        spines = self._grow(Growth(log_uniform(0.25, 1.2, self.rng) / width, length, *shape))
        across = np.gradient(spines, axis=1)[..., ::-1] * (1, -1)
        across /= np.linalg.norm(across, axis=2, keepdims=True) + 1e-6
        profile = np.abs(np.sin(np.pi * ALONG ** uniform(0.4, 1.6))) ** uniform(0.05, 1.2)
        across *= width * profile * uniform(0.5, 1.2, (len(spines), 1, 1))
        contrast, tint = uniform(0.1, 0.5), self.rng.choice([0.03, 0.3], p=[0.75, 0.25])
        for blade in _fixed(np.concatenate([spines + across, (spines - across)[:, ::-1]], axis=1)):
            cv2.fillPoly(self.alpha, [blade], 255, cv2.LINE_8, SHIFT)
            cv2.fillPoly(self.shade, [blade], self._shade(contrast, tint), cv2.LINE_8, SHIFT)

    def wires(self, zoom: float) -> None:
        growth = Growth(0.006, 70 * zoom, 0.3, 0.6, self.rng.choice([0, 2]))
        for wire in _fixed(self._grow(growth)):
            style = round(FINE * zoom * log_uniform(0.5, 3, self.rng)), cv2.LINE_AA, SHIFT
            cv2.polylines(self.alpha, [wire], False, 255, *style)
            cv2.polylines(self.shade, [wire], False, self._shade(0.6, 0.1), *style)

    def _hairs(self, growth: Growth, opacity: float) -> None:
        hairs = _fixed(self._grow(growth))
        thickness = int(self.rng.choice([1, 2], p=[0.8, 0.2]))
        contrast, light = log_uniform(0.02, 0.28, self.rng), self.rng.normal(0, 0.1)
        for group in (list(hairs[first::SHADES]) for first in range(SHADES)):
            covered = cv2.polylines(
                self.alpha.copy(), group, False, 255, thickness, cv2.LINE_AA, SHIFT
            )
            share = opacity * self.rng.uniform(0.35, 1)
            self.alpha = cv2.addWeighted(covered, share, self.alpha, 1 - share, 0)
            shade = self._shade(contrast, 0.03, light)
            cv2.polylines(self.shade, group, False, shade, thickness, cv2.LINE_8, SHIFT)

    def _thicken(self, reach: float) -> None:
        """Toward the roots, hair grows so dense that the body's own outline does not show."""
        around = cv2.stackBlur(resize(self.alpha, self.size), (2 * round(1.5 * reach) + 1,) * 2)
        cover = np.uint8(255 * ((np.arange(256) - 130) / 95).clip(0, 1) ** 1.5)
        cover = cv2.resize(cv2.LUT(around, cover), size_of(self.alpha))
        self.alpha = ~cv2.multiply(~self.alpha, ~cover, scale=1 / 255)

    def _normals_at(self, points: Array) -> Array:
        columns, rows = points.clip(0, np.subtract(self.size, 1)).astype(int).T
        return self.normals[rows, columns]

    def _grow(self, growth: Growth) -> Array:
        """Return (strands, points, 2). They bend with the outline, and vary along it."""
        rng = self.rng
        chosen = rng.choice(len(self.outline), 1 + int(growth.density * len(self.outline)))
        roots = self.outline[chosen]
        vigour, sway, wave = (
            noise(self.size, cell, rng)[roots[:, 1], roots[:, 0]] for cell in (70, 150, 25)
        )
        lengths = growth.length * (0.8 + 0.45 * vigour).clip(0.03)
        angles = growth.lean * np.tanh(5 * sway)
        angles += growth.disorder * (wave + rng.standard_normal(len(roots))) / 1.4
        bend, phase = rng.standard_normal((2, len(roots)))
        turns = bend * ALONG + 0.25 * np.sin(rng.uniform(3, 12) * ALONG + 3 * phase)
        # Roots lie within the body too, so that no seam shows where the strands begin.
        depth = rng.exponential(2 + 0.3 * lengths * np.cos(growth.lean).clip(0.25))
        normals = self._normals_at(roots)
        roots = roots - depth[:, None] * _unit(normals)
        points = [roots]
        for turn in (angles + growth.curl * turns / 2)[1:]:
            normals += 0.6 * np.sin(self._normals_at(points[-1]) - normals)
            points.append(points[-1] + lengths[:, None] / len(ALONG) * _unit(normals + turn))
        paths = np.stack(points, axis=1) - roots[:, None]
        paths, roots = (np.repeat(part, growth.bundle, axis=0) for part in (paths, roots))
        offsets = rng.normal(0, growth.girth, (len(paths), 1, 2)) * (1 - growth.gathering * ALONG)
        return roots[:, None] + offsets + paths * rng.uniform(0.5, 1.1, (len(paths), 1, 1))

    def _shade(self, contrast: float, tint: float, light: float = 0) -> list[float]:
        exponent = self.rng.normal(light, contrast) + self.rng.normal(0, tint, 3)
        return (128 * np.exp(exponent)).clip(0, 255).tolist()


def _unit(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _fixed(points: Array) -> Array:
    return np.rint((points * FINE + 0.5) * 2**SHIFT).astype(np.int32)
