"""The larger network: it finds the true outline, with its strands and gaps, near a given one."""

import cv2
import numpy as np

from standout.arrays import Bytes, RGBImage
from standout.box import around
from standout.subject.matte.limits import OUTWARD, confine
from standout.subject.matte.models import run
from standout.subject.matte.odds import odds_of
from standout.subject.shapes import box_of
from standout.vision.scaling import resize, size_of

STRIDE = 16
_LEVELS = np.arange(256.0)
_DECIDED = np.rint(255 * _LEVELS**2 / (_LEVELS**2 + (255 - _LEVELS) ** 2)).astype(np.uint8)
"""Squares a map's odds. Given wide doubt, the tracer would take over the choice of subject."""


def trace(
    image: RGBImage,
    belief: Bytes,
    odds: Bytes,
    earlier: Bytes | None = None,
    ceiling: Bytes | None = None,
) -> Bytes:
    """Return alpha at the image's size, given an `odds_table` and any earlier pass's alpha.

    Neither that nor the map counts for more than a `ceiling`, which has the image's size.
    """
    belief = resize(belief, size_of(image))
    prior = _DECIDED.take(belief) if earlier is None else resize(earlier, size_of(image))
    if ceiling is not None:
        belief, prior = np.minimum(belief, ceiling), np.minimum(prior, ceiling)
    scale = 1 if earlier is None else len(image) / len(earlier)
    window = around(box_of(belief > 127), round(OUTWARD * scale), size_of(image)).slices
    rgb, alpha = image[window], np.zeros_like(prior)
    rows, columns = rgb.shape[:2]
    trust = np.full((rows, columns), 0 if earlier is None else 255, np.uint8)
    planes = cv2.merge([rgb, prior[window], odds_of(rgb, odds), trust])
    padding = 0, -rows % STRIDE, 0, -columns % STRIDE
    planes = np.asarray(cv2.copyMakeBorder(planes, *padding, cv2.BORDER_REPLICATE), np.uint8)
    alpha[window] = confine(run("tracer", planes[None])[0, :rows, :columns], belief[window], scale)
    return alpha
