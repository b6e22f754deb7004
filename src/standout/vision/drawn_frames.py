"""Finding a drawn frame around a picture, as GBMR's authors do."""

import cv2
import numpy as np

from standout.arrays import Array, RGBImage, SaliencyMap

type Window = tuple[slice, slice]

WHOLE: Window = np.s_[:, :]
_DEPTH = 30  # Lines searched from each side.
_EDGE_SHARE = 0.6


def inside_frame(image: RGBImage) -> Window:
    """Return the rows and columns within the frame; all of them if there is none.

    A frame line is mostly edge, and at least two sides must have one. A side without one takes
    the widest margin found.
    """
    height, width = image.shape[:2]
    depth = min(_DEPTH, min(height, width) // 4)
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    margins = [_margin(side, depth) for side in (grey, grey[::-1], grey.T, grey.T[::-1])]
    found = [margin for margin in margins if margin is not None]
    if len(found) < 2:
        return WHOLE
    top, bottom, left, right = (max(found) if margin is None else margin for margin in margins)
    return np.s_[top : height - bottom, left : width - right]


def restore_frame(saliency: SaliencyMap, window: Window, image: RGBImage) -> SaliencyMap:
    """Return the map of the window as a map of the whole image, with zeros on the frame."""
    whole = np.zeros(image.shape[:2], np.float32)
    whole[window] = saliency
    return whole


def _margin(grey: Array, depth: int) -> int | None:
    """Return the innermost frame line among the top rows."""
    # Three equal channels give the same edges. With one, on one thread, OpenCV hands the work
    # to Intel IPP, which overruns a buffer where edges are dense and can abort the process.
    strip = cv2.cvtColor(grey[: depth + 2], cv2.COLOR_GRAY2RGB)
    edges = cv2.Canny(strip, 60, 150)[:depth]
    lines = np.flatnonzero(edges.sum(axis=1, dtype=np.int32) > 255 * _EDGE_SHARE * grey.shape[1])
    return int(lines[-1]) if len(lines) else None
