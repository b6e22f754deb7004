"""The subject's alpha, from a coarse map up to the photo's own resolution."""

import math

import cv2
import numpy as np

from standout.arrays import Bytes, RGBImage, SaliencyMap
from standout.box import around
from standout.subject.matte.gaps import keyed
from standout.subject.matte.odds import odds_table
from standout.subject.matte.sharpening import sharpen
from standout.subject.matte.tracing import trace
from standout.subject.shapes import box_of
from standout.vision.scaling import resize, scaled, size_of

FIRST_PASS = 448 * 336  # Pixels. The second, if there is one, has four times as many.
_SLACK = 1.44  # Sizes within this factor of each other, in pixels, share a pass.
_ROOM = 0.08  # Around a subject, as a share of the picture's long side.
_EXACT, _ROUGH = 0.11, 0.28
"""The first pass's mean change to a map's outline: below one it is a matte already, and above
the other its finer detail is worthless."""


def alpha_of(
    pixels: RGBImage, belief: SaliencyMap, *, thorough: bool = False, coarse: bool = False
) -> Bytes:
    """Return uint8 (height, width), given a map of any size whose outline lies at one half.

    `thorough` finds finer hair, in about twice the time. A `coarse` map is a small network's,
    enlarged: whatever its size, it holds no detail that is worth keeping as it is.
    """
    prior = np.asarray(cv2.convertScaleAbs(belief, alpha=255), np.uint8)
    if _count(prior) > _count(pixels):
        prior = resize(prior, size_of(pixels))
    if prior.min() > 127 or prior.max() <= 127:
        return np.full(pixels.shape[:2], 255 * (prior.max() > 127), np.uint8)
    if not coarse or _count(prior) <= _SLACK * FIRST_PASS:
        return _refined(pixels, prior, thorough, coarse)
    # The map was enlarged for a small subject's sake, so all passes go to the window around that.
    size, alpha = size_of(prior), np.zeros(pixels.shape[:2], np.uint8)
    window = around(box_of(prior > 127), _ROOM * max(size), size)
    part = window.rescaled(size, size_of(pixels)).slices
    alpha[part] = _refined(pixels[part], prior[window.slices], thorough, coarse)
    return alpha


def _refined(pixels: RGBImage, prior: Bytes, thorough: bool, coarse: bool) -> Bytes:
    pyramid = _halvings(pixels)
    image = _level(pyramid, FIRST_PASS)
    shrunk = resize(prior, size_of(image))
    odds = odds_table(image, shrunk)
    alpha = trace(image, shrunk, odds)
    change = math.inf if coarse else _change(shrunk, alpha)
    if change < _EXACT and prior.shape == pixels.shape[:2]:
        return prior
    if change < _ROUGH and _count(prior) > _SLACK * _count(shrunk):
        alpha = prior  # It is right as far as the first pass can tell, and holds more.
    elif thorough:
        first, image = image, _level(pyramid, 4 * FIRST_PASS)
        if (ceiling := keyed(image, shrunk, alpha)) is not None or first is not pixels:
            alpha = trace(image, prior, odds, earlier=alpha, ceiling=ceiling)
    for level in pyramid[:-1]:
        if _count(level) > _SLACK * _count(alpha):
            alpha = sharpen(level, alpha)
    return alpha if image is pixels else sharpen(pixels, alpha)


def _count(picture: Bytes) -> int:
    return math.prod(size_of(picture))


def _halvings(pixels: RGBImage) -> list[RGBImage]:
    """Return the picture at each size from about that of the first pass up to its own."""
    pyramid = [pixels]
    while _count(pyramid[0]) >= 4 * FIRST_PASS:
        half = cv2.resize(pyramid[0], scaled(size_of(pyramid[0]), 0.5))
        pyramid.insert(0, np.asarray(half, np.uint8))
    return pyramid


def _level(pyramid: list[RGBImage], count: int) -> RGBImage:
    """Return the picture with about `count` pixels, or with all it has if those are fewer."""
    image = next((level for level in pyramid if _count(level) >= count), pyramid[-1])
    if _count(image) <= _SLACK * count:
        return image
    return resize(image, scaled(size_of(image), math.sqrt(count / _count(image))))


def _change(before: Bytes, after: Bytes) -> float:
    """Return the mean change of alpha, from 0 to 1, in the pixels beside the first's outline."""
    inside = (before > 127).view(np.uint8)
    outline = cv2.morphologyEx(inside, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return cv2.mean(cv2.absdiff(before, after), outline)[0] / 255
