"""Stages that each work on a few frames at once."""

from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from standout.batch import ordered_map
from standout.threads import available_cores

T = TypeVar("T")
R = TypeVar("R")

MOST_WORKERS = 8  # More would hold frames while they wait for the steps that run in order.
_STAGES = 4  # They share one budget of pixels in flight.


def stage(
    function: Callable[[T], R], items: Iterable[T], workers: int | None, pixels: Callable[[T], int]
) -> Generator[R, None, None]:
    """Yield `function(item)` for each item, lazily and in order."""
    workers = min(available_cores(), MOST_WORKERS) if workers is None else workers
    return ordered_map(function, items, workers=workers, pixels=lambda one: _STAGES * pixels(one))
