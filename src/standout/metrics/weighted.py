"""The weighted F-measure [Margolin et al. 2014]: errors count by where they lie."""

import cv2
import numpy as np

from standout._jit import kernel
from standout.arrays import Array, Floats, Mask
from standout.metrics.confusion import f_measure

_WINDOW = (7, 7)
_SIGMA = 5
_HALF_LIFE = 5  # Pixels from the object, over which a false alarm's discount halves.
# The steps that can lead from inside a window to the nearest object pixel, shortest first.
# Ties go as in SciPy's distance transform.
_STEPS = np.array(
    sorted(
        ((down, across) for down in range(-4, 5) for across in range(-4, 5)),
        key=lambda step: (step[0] ** 2 + step[1] ** 2, step[1], step[0]),
    )
)


def weighted_f(values: Floats, mask: Mask) -> float:
    """Return the harmonic mean of the weighted precision and recall; 0 for an empty mask."""
    size = np.count_nonzero(mask)
    if size == 0:
        return 0.0
    single = values.astype(np.float32)
    hits = size - _misses(single, mask)
    precision = hits / (hits + _false_alarms(single, mask)) if hits > 0 else 0.0
    return float(f_measure(precision, hits / size, beta2=1))


def _misses(values: Floats, mask: Mask) -> float:
    """Sum the errors on the object, each lowered to the mean error around it."""
    near = cv2.dilate(mask.view(np.uint8), np.ones(_WINDOW, np.uint8))
    left, top, width, height = cv2.boundingRect(near)
    box = np.s_[top : top + height, left : left + width]
    errors, inside = 1 - values[box], mask[box].copy()
    _copy_from_nearest(errors, inside, near[box] > inside, _STEPS)
    around = cv2.GaussianBlur(errors, _WINDOW, _SIGMA, borderType=cv2.BORDER_CONSTANT)
    return cv2.sumElems(np.minimum(errors, around) * inside)[0]


def _false_alarms(values: Floats, mask: Mask) -> float:
    """Sum the errors off the object, each weighted from 1 beside it to 2 far away."""
    outside = ~mask
    distance = cv2.distanceTransform(outside.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    discount = np.exp2(np.minimum(distance, 30 * _HALF_LIFE) * np.float32(-1 / _HALF_LIFE))
    return cv2.sumElems(values * outside * (2 - discount))[0]


@kernel
def _copy_from_nearest(errors: Floats, mask: Mask, rim: Mask, steps: Array) -> None:
    """Give each pixel of the rim the error of the nearest pixel of the mask."""
    height, width = mask.shape
    for row in range(height):
        for column in range(width):
            if rim[row, column]:
                for i in range(len(steps)):
                    y, x = row + steps[i, 0], column + steps[i, 1]
                    if 0 <= y < height and 0 <= x < width and mask[y, x]:
                        errors[row, column] = errors[y, x]
                        break
