"""Averaging maps along the flow, and weighing them by what moves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np

from standout.arrays import Array, Floats, SaliencyMap
from standout.video.motion import Link, fetch

MEMORY = 0.85  # The weight that is left after one step along a fully trusted flow.
LOOK_AHEAD = 8  # Each frame hears from this many later ones, or up to twice as many.
STILL, MOVING = -3.0, 1.0  # The log-odds that motion adds, at most.
WAVER = -8.0  # And the same for what is still, for each unit of its map's spread in time.
MOVER = 0.0005  # The share of the frame that a salient thing in motion needs for that to count.
PAN = 0.004  # The speed, in long sides a frame, at which the camera half counts as travelling.
LEAD = 0.125  # By how much more of the subject than of the frame moves, when motion counts in full.
_NO_SAY = 1e-6  # A weight that only keeps a mean defined where no neighbour reaches.


@dataclass(frozen=True)
class Observation[T]:
    """What one frame shows by itself. A link is None at a cut and at the clip's ends."""

    frame: T
    saliency: SaliencyMap | None
    """None if the method has passed over the frame, so that its neighbours speak for it."""
    moving: Floats
    back: Link | None
    ahead: Link | None
    large: bool = False
    """Whether the frame takes so much memory that it should wait no longer than it must."""

    def terms(self) -> Array:
        """Return this frame's part of the weighted sums: saliency, motion, weight, and squares."""
        if (saliency := self.saliency) is None:
            terms = np.zeros((*self.moving.shape, 4), np.float32)
            terms[..., 2] = _NO_SAY
            return terms
        return cv2.merge([saliency, self.moving, np.ones_like(saliency), saliency * saliency])


def sums_along_flow[T](observations: Iterable[Observation[T]]) -> Iterator[tuple[T, Array]]:
    """Yield each frame with the weighted sums of the terms along its pixels' paths.

    The past is summed recursively. The future is summed backwards over a batch, whose first
    half is then let go; of large frames, only the first one, so that a batch is half as long.
    """
    batch: list[tuple[Observation[T], Array]] = []
    past = None
    for seen in observations:
        past = seen.terms() + carried(past, seen.back)
        batch.append((seen, past))
        count = len(batch) - LOOK_AHEAD if seen.ahead else len(batch)
        if seen.ahead is None or count >= (1 if seen.large else LOOK_AHEAD):
            yield from _with_future(batch, count)
            del batch[:count]


def carried(sums: Array | None, link: Link | None) -> Array | float:
    """Return a neighbour's sums, moved onto this frame and weakened. Nothing crosses a cut."""
    if sums is None or link is None:
        return 0.0
    return cv2.multiply(fetch(sums, link.places), cv2.merge([link.trust] * 4), scale=MEMORY)


class Means(NamedTuple):
    """What holds on average along each pixel's path."""

    saliency: SaliencyMap
    moving: Floats
    spread: Floats
    """The standard deviation of the saliency."""


def means_of(sums: Array) -> Means:
    """Return the means that a frame's sums stand for."""
    planes: Any = cv2.split(sums)
    saliency, moving, squares = (planes[index] / planes[2] for index in (0, 1, 3))
    spread = np.sqrt(np.maximum(squares - saliency * saliency, 0))
    return Means(np.minimum(saliency, 1), moving, spread)


class Travel:
    """How surely the camera is going somewhere, from 0 to 1. Shaking cancels out."""

    def __init__(self) -> None:
        self._pan: Array | None = None

    def __call__(self, ahead: Link | None) -> float:
        """Return the figure for the next frame of a shot."""
        if ahead:
            pan = np.array(ahead.pan)
            self._pan = pan if self._pan is None else MEMORY * self._pan + (1 - MEMORY) * pan
        speed = 0 if self._pan is None else float(np.hypot(*self._pan)) / PAN
        return speed**4 / (1 + speed**4)


def weigh_by_motion(means: Means, travel: float) -> SaliencyMap:
    """If the subject moves, raise the odds of what moves, and lower those of bystanders.

    A bystander is still, and either the camera passes it by or the method wavers about it.
    """
    saliency, moving, spread = means
    marked = reliability(saliency, moving)
    contested = max(marked, min(1, float(np.square(saliency * moving).mean()) / MOVER))
    still = marked * travel * STILL + contested * WAVER * spread
    odds = np.exp(marked * MOVING * moving + still * (1 - moving))
    raised = saliency * odds
    return raised / (raised + (1 - saliency))


def reliability(saliency: Floats, moving: Floats) -> float:
    """Return how far motion marks the subject: 0 unless it moves more than the frame at large."""
    weights = np.square(saliency)
    lead = (weights * moving).sum() / (weights.sum() + 1) - moving.mean()
    return float(np.clip(lead / LEAD, 0, 1))


def _with_future[T](batch: list[tuple[Observation[T], Array]], count: int) -> list[tuple[T, Array]]:
    """Return the whole sums of the batch's first `count` frames."""
    finished, future = [], None
    for index, (seen, past) in reversed(list(enumerate(batch))):
        later = carried(future, seen.ahead)
        future = seen.terms() + later
        if index < count:
            finished.append((seen.frame, past + later))
    return finished[::-1]
