"""Averaging maps along the flow, and weighing them by what moves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import cv2
import numpy as np

from standout.arrays import Array, Floats, SaliencyMap
from standout.video.motion import Link, fetch

T = TypeVar("T")

MEMORY = 0.85  # The weight that is left after one step along a fully trusted flow.
LOOK_AHEAD = 8  # Each frame hears from this many later ones, or up to twice as many.
STILL, MOVING = -3.0, 1.0  # The log-odds that motion adds, at most.
LEAD = 0.125  # By how much more of the subject than of the frame moves, when motion counts in full.


@dataclass(frozen=True)
class Observation(Generic[T]):
    """What one frame shows by itself. A link is None at a cut and at the clip's ends."""

    frame: T
    saliency: SaliencyMap
    moving: Floats
    back: Link | None
    ahead: Link | None

    def terms(self) -> Array:
        """Return this frame's part of the weighted sums: saliency, motion and weight."""
        return cv2.merge([self.saliency, self.moving, np.ones_like(self.saliency)])


def sums_along_flow(observations: Iterable[Observation[T]]) -> Iterator[tuple[T, Array]]:
    """Yield each frame with the weighted sums of the terms along its pixels' paths.

    The past is summed recursively. The future is summed backwards over a batch, whose first
    half is then let go.
    """
    batch: list[tuple[Observation[T], Array]] = []
    past = None
    for seen in observations:
        past = seen.terms() + carried(past, seen.back)
        batch.append((seen, past))
        if seen.ahead is None or len(batch) == 2 * LOOK_AHEAD:
            count = LOOK_AHEAD if seen.ahead else len(batch)
            yield from _with_future(batch, count)
            del batch[:count]


def carried(sums: Array | None, link: Link | None) -> Array | float:
    """Return a neighbour's sums, moved onto this frame and weakened. Nothing crosses a cut."""
    if sums is None or link is None:
        return 0.0
    return cv2.multiply(fetch(sums, link.places), cv2.merge([link.trust] * 3), scale=MEMORY)


def steady_map(sums: Array) -> SaliencyMap:
    """Return the map that a frame's sums stand for."""
    saliency, moving, weight = cv2.split(sums)
    return weigh_by_motion(np.minimum(cv2.divide(saliency, weight), 1), cv2.divide(moving, weight))


def weigh_by_motion(saliency: Array, moving: Array) -> SaliencyMap:
    """Raise the odds of what moves and lower those of what is still, if the subject moves.

    The change is bounded, so the still part of a subject stays where the method is sure of it.
    """
    odds = np.exp(reliability(saliency, moving) * (STILL + (MOVING - STILL) * moving))
    raised = saliency * odds
    return raised / (raised + (1 - saliency))


def reliability(saliency: Floats, moving: Floats) -> float:
    """Return how far motion marks the subject: 0 unless it moves more than the frame at large."""
    weights = np.square(saliency)
    lead = (weights * moving).sum() / (weights.sum() + 1) - moving.mean()
    return float(np.clip(lead / LEAD, 0, 1))


def _with_future(batch: list[tuple[Observation[T], Array]], count: int) -> list[tuple[T, Array]]:
    """Return the whole sums of the batch's first `count` frames."""
    finished, future = [], None
    for index, (seen, past) in reversed(list(enumerate(batch))):
        later = carried(future, seen.ahead)
        future = seen.terms() + later
        if index < count:
            finished.append((seen.frame, past + later))
    return finished[::-1]
