"""Stages that each work on a few frames at once."""

from collections.abc import Callable, Generator, Iterable

from standout.batch import ordered_map
from standout.threads import available_cores

MOST_WORKERS = 8  # More would hold frames while they wait for the steps that run in order.
LARGE = 2560 * 1440  # Frames of more pixels trade a little time for memory.
PIXELS_A_WORKER = 4096 * 2160  # In flight in each stage.
_MOST_LARGE_FRAMES = 3  # Of that size, unless more workers are asked for.


def stage[T, R](
    function: Callable[[T], R], items: Iterable[T], workers: int | None, pixels: Callable[[T], int]
) -> Generator[R]:
    """Yield `function(item)` for each item, lazily and in order."""
    budget = PIXELS_A_WORKER * (workers or min(available_cores(), _MOST_LARGE_FRAMES))
    workers = min(available_cores(), MOST_WORKERS) if workers is None else workers
    return ordered_map(function, items, workers=workers, pixels=pixels, budget=budget)


def codec_threads(pixels: int) -> int:
    """Return how many threads a codec gets, if each holds a frame of this size.

    Left to itself, FFmpeg counts all of a container's host, and takes no account of memory.
    """
    fitting = _MOST_LARGE_FRAMES * PIXELS_A_WORKER // max(pixels, 1)
    return max(1, min(available_cores() + 1, MOST_WORKERS, fitting))
