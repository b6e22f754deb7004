"""The coarse maps of scenes: wrong in the ways that the refiner is to mend, and in no others."""

import cv2
import numpy as np
from numpy.random import Generator

from standout.arrays import Bytes
from standout.subject.matte.limits import INWARD
from standout.subject.shapes import closed, grown
from standout.vision.scaling import resize, scaled, size_of
from training import synthetic
from training.refiner.strands import log_uniform, noise

_GROSS = 6  # Half the width of a mistake that is one of subject, not of outline.


def coarsen(alpha: Bytes, rng: Generator) -> Bytes:
    """Lose the thin parts, fill the gaps, move the outline, and doubt some of it."""
    size = scaled(size_of(alpha), 1 / 1.5)
    share, rounding = resize(alpha, size) / np.float32(255), log_uniform(0.5, 2.6, rng)
    if rng.random() < 0.5:
        filled = closed(share > 0.3, int(rng.integers(1, 5)))
        share = np.maximum(share, filled * (0.8 + 0.25 * noise(size, 20, rng)).clip(0, 1))
    share = cv2.GaussianBlur(share, (0, 0), rounding)
    sway, cell = log_uniform(0.15, 1.1, rng), log_uniform(6, 30, rng)
    lapses = 1 + 4 * (noise(size, 20, rng) - 1).clip(0, 1)
    rows, columns = np.indices(share.shape, np.float32)
    moved = [axis + sway * lapses * noise(size, cell, rng) for axis in (columns, rows)]
    share = cv2.remap(share, *moved, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    level = (rng.normal(0.47, 0.07) + 0.08 * noise(size, 15, rng)).clip(0.2, 0.8)
    steepness = max(3.5, rounding * log_uniform(1.5, 7, rng))
    belief = np.tanh(resize(steepness * (share - level), size_of(alpha)))
    if rng.random() < 0.3:
        doubt = (0.6 * noise(size_of(alpha), 30, rng)).clip(0, 0.9)
        belief *= 1 - doubt * (belief > 0)
    return cv2.convertScaleAbs(belief + 1, alpha=127.5)


def with_the_right_subject(belief: Bytes, truth: Bytes, rng: Generator) -> Bytes:
    """Patch a real map with a spoilt truth where it has a whole part too many or too few.

    Such mistakes would teach the tracer to overrule a map that is sure.
    """
    found, wanted = belief > 127, truth > 127
    gross = grown(~grown(found == wanted, _GROSS), _GROSS) | found & ~grown(wanted, INWARD)
    if not gross.any():
        return belief
    patches = cv2.blur(grown(gross, _GROSS).view(np.uint8) * np.uint8(255), (_GROSS + 1,) * 2)
    return synthetic.paste(coarsen(truth, rng), belief, patches)


def decided(belief: Bytes, rng: Generator) -> Bytes:
    """Square a map's odds, as the matte does; but only roughly, since networks differ."""
    odds = (np.arange(256) + 0.5) / (255.5 - np.arange(256))
    odds = odds ** log_uniform(1.4, 2.8, rng) * np.exp(rng.normal(0, 0.25))
    return cv2.LUT(belief, np.rint(255 * odds / (1 + odds)).astype(np.uint8))
