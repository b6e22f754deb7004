"""Pictures whose alpha is known exactly, because they are put together from their parts."""

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Array, Bytes, RGBImage, Size
from standout.subject.matte.filling import spread
from standout.vision.scaling import resize, scaled, size_of
from training import synthetic
from training.refiner.strands import Drawing, log_uniform, noise

HAIR_COLOURS = (25, 20, 18), (70, 45, 30), (130, 85, 50), (205, 165, 110), (215, 210, 200)


def placed(rgba: Bytes, size: Size, most: float, rng: Generator) -> Bytes:
    """Frame an object as a photo would, enlarged at `most` so many times."""
    left, top, width, height = cv2.boundingRect((rgba[..., 3] > 127).view(np.uint8))
    scale = rng.uniform(0.55, 1.35) * min(size[0] / max(width, 1), size[1] / max(height, 1))
    scale, centre = min(scale, most), np.array([left + width / 2, top + height / 2])
    rgba = cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)  # Or hidden colours would seep into the edge.
    if scale < 0.8:
        rgba, centre, scale = resize(rgba, scaled(size_of(rgba), scale)), centre * scale, 1
    matrix = cv2.getRotationMatrix2D(tuple(centre), rng.normal(0, rng.choice([3, 25])), scale)
    matrix[:, 2] += np.multiply(size, rng.uniform(0.42, 0.58, 2)) - centre
    rgba = cv2.warpAffine(rgba, matrix, size, flags=cv2.INTER_CUBIC)
    return cv2.cvtColor(rgba, cv2.COLOR_mRGBA2RGBA)


def outline_points(alpha: Bytes, rng: Generator, count: int = 1) -> Array:
    """Return (count, 2): the (x, y) of random points of the outline, or else of the middle."""
    points = cv2.findNonZero(cv2.Canny(cv2.compare(alpha, 127, cv2.CMP_GT), 100, 200))
    points = np.array(size_of(alpha)) // 2 if points is None else points
    return rng.choice(points.reshape(-1, 2), count)


def edge_colour(front: RGBImage, alpha: Bytes, rng: Generator) -> Array:
    """Return the object's colour at some point of its outline."""
    x, y = outline_points(alpha, rng)[0]
    return front[y, x].astype(float)


def bled(rgba: Bytes, known: Bytes) -> RGBImage:
    """Return the colours, carried outward from the pixels that are known to be the object's."""
    half = scaled(size_of(rgba), 0.5)
    filled = spread(resize(rgba[..., :3], half), (resize(known, half) > 250).astype(np.float32))
    filled = resize(cv2.convertScaleAbs(filled), size_of(rgba))
    return cv2.copyTo(cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), known, filled)


def product(rgba: Bytes, rng: Generator) -> tuple[RGBImage, Bytes]:
    """Return a cut-out's colours and alpha, without the fringe of its former background."""
    alpha = np.ascontiguousarray(rgba[..., 3])
    known = cv2.compare(alpha, 200, cv2.CMP_GT)
    beyond = ~cv2.dilate(cv2.erode(known, None), None, iterations=3)
    thin = cv2.compare(alpha, 20, cv2.CMP_GT) & beyond  # It has no other colour than its own.
    return bled(rgba, thin | (cv2.erode(known, None) if rng.random() < 0.5 else known)), alpha


def inlaid(front: RGBImage, alpha: Bytes, back: RGBImage, rng: Generator) -> RGBImage:
    """Give the thing a face in the background's colour, like a dial or a label. It is no gap."""
    size = size_of(alpha)
    depth = cv2.distanceTransform(cv2.compare(alpha, 250, cv2.CMP_GT), cv2.DIST_L2, 3)
    face = (depth > log_uniform(2, 24, rng)) & (noise(size, 200, rng) > rng.uniform(-1.5, 0.3))
    face = cv2.morphologyEx(face.view(np.uint8) * np.uint8(255), cv2.MORPH_OPEN, np.ones((21, 21)))
    grey = cv2.cvtColor(front, cv2.COLOR_RGB2GRAY)
    marks = cv2.absdiff(grey, cv2.medianBlur(grey, 15)) > rng.uniform(15, 90)
    colour = np.array(cv2.mean(back)[:3]) + rng.normal(0, 8) + rng.normal(0, 3, 3)
    paint = synthetic.gradient(colour, rng.choice([1, 5]), size, rng)
    return synthetic.paste(paint, front, cv2.blur(face * ~marks, (2, 2)))


def overgrown(rgba: Bytes, zoom: float, rng: Generator) -> tuple[RGBImage, Bytes]:
    """Return the colours and alpha of a roughly outlined object, trimmed and given strands."""
    level = rng.uniform(200, 235)
    smooth = cv2.GaussianBlur(rgba[..., 3], (0, 0), 1.7 * zoom).astype(np.float32)
    body = cv2.convertScaleAbs(((smooth - level) * zoom / 40 + 0.5).clip(0, 1), alpha=255)
    front, drawing = bled(rgba, cv2.compare(body, 0, cv2.CMP_GT)), Drawing(body, rng)
    if not len(drawing.outline):
        return front, body
    grow = rng.choice([drawing.fur, drawing.hair, drawing.leaves, None], p=[0.4, 0.38, 0.12, 0.1])
    if grow:
        grow(zoom)
        if rng.random() < 0.4:
            colour = HAIR_COLOURS[rng.integers(len(HAIR_COLOURS))]
            share = rng.uniform(0.4, 0.9)
            dye = synthetic.gradient(np.array(colour), 12, size_of(body), rng)
            front = cv2.addWeighted(dye, share, front, 1 - share, 0)
    if not grow and rng.random() < 0.5:
        drawing.wires(zoom)
    alpha, shade = drawing.finished()
    return cv2.multiply(front, shade, scale=1 / 128), alpha


def graphic(size: Size, rng: Generator) -> tuple[RGBImage, Bytes]:
    """Return flat shapes with perfectly hard edges, as in a drawing, and their alpha."""
    alpha, style = np.zeros(size[::-1], np.uint8), int(rng.choice([cv2.LINE_8, cv2.LINE_AA]))
    for level in (255, 255, 255, 255, 0, 0):
        corner = rng.integers(0, size)
        extent = np.int32([log_uniform(6 if level else 2, 150, rng) for _ in "xy"])
        if rng.random() < 0.65:
            cv2.rectangle(alpha, corner - extent // 2, corner + extent // 2, level, cv2.FILLED)
        else:
            cv2.ellipse(alpha, corner, extent // 2, rng.uniform(0, 180), 0, 360, level, -1, style)
    back = synthetic.backdrop(size, rng)
    front = synthetic.gradient(rng.uniform(0, 255, 3), rng.choice([0, 0, 15]), size, rng)
    return synthetic.paste(front, back, alpha), alpha


def composite(front: RGBImage, alpha: Bytes, back: RGBImage, rng: Generator) -> RGBImage:
    """Return the object before the background, in the same light."""
    size = size_of(alpha)
    if rng.random() < 0.2:  # Like colours on both sides.
        gap = (edge_colour(front, alpha, rng) - cv2.mean(back)[:3]) * rng.uniform(0.6, 1)
        back = cv2.add(back, (*gap, 0))
    if rng.random() < 0.35:
        back = _with_shadow(back, alpha, rng)
    if rng.random() < 0.3:  # Light from behind, or a surface that turns away from it.
        rim = ~cv2.stackBlur(alpha, (2 * round(log_uniform(2, 20, rng)) + 1,) * 2)
        gain = cv2.exp(rim * (rng.normal(0, 0.5) + 0.4 * noise(size, 160, rng)) / 255)
        front = cv2.multiply(front, cv2.merge([gain] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.4:
        front = _lit_from_one_side(front, alpha, rng)
    if rng.random() < 0.75:
        return synthetic.paste(front, back, alpha)
    share = alpha / np.float32(255)  # Light mixes before the camera's curve.
    light = (np.square(side, dtype=np.float32) for side in (front, back))
    return cv2.convertScaleAbs(np.sqrt(cv2.blendLinear(*light, share, 1 - share)))


def tone_on_tone(front: RGBImage, alpha: Bytes, back: RGBImage, rng: Generator) -> list[RGBImage]:
    """Black on black or white on white: stretches of the outline are not to be seen at all."""
    size, level = (
        size_of(alpha),
        rng.uniform(3, 45) if rng.random() < 0.6 else rng.uniform(205, 252),
    )
    tone = synthetic.gradient(level + rng.normal(0, 2, 3), 4, size, rng)
    kept = rng.uniform(0.05, 0.3) * (1 + 0.7 * noise(size, 150, rng)).clip(0, 3)
    depth = cv2.blur(alpha, (41, 41)) / np.float32(255)
    own = (kept + (depth - 0.6).clip(0) * rng.uniform(0, 1.5)).clip(0, 1)
    share = rng.uniform(0, 0.15)
    return [
        cv2.blendLinear(front, tone, own, 1 - own),
        cv2.addWeighted(back, share, tone, 1 - share, 0),
    ]


def _lit_from_one_side(front: RGBImage, alpha: Bytes, rng: Generator) -> RGBImage:
    """Darken the side that is turned away from the light, most of all at the outline."""
    reach, angle = log_uniform(6, 50, rng), rng.uniform(0, 2 * np.pi)
    shift = np.column_stack([np.eye(2), reach * np.array([np.cos(angle), np.sin(angle)])])
    lit = cv2.stackBlur(
        cv2.warpAffine(alpha, shift, size_of(alpha)), (2 * round(1.5 * reach) + 1,) * 2
    )
    depth = rng.uniform(0.3, 0.8)
    lit = cv2.convertScaleAbs(lit, None, depth, 255 * (1 - depth))
    return cv2.multiply(front, cv2.merge([lit] * 3), scale=1 / 255)


def _with_shadow(back: RGBImage, alpha: Bytes, rng: Generator) -> RGBImage:
    reach = log_uniform(2, 30, rng)
    shift = np.column_stack([np.eye(2), rng.normal((0, 0.7), 0.6) * reach])
    shadow = cv2.warpAffine(alpha, shift, size_of(alpha))
    shadow = cv2.stackBlur(shadow, (2 * round(reach * rng.uniform(0.4, 2)) + 1,) * 2)
    shadow = cv2.convertScaleAbs(shadow, alpha=rng.uniform(0.2, 0.9))
    return synthetic.paste(np.zeros_like(back), back, shadow)
