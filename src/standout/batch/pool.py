"""A lazy parallel map that bounds the work in flight."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing, nullcontext
from typing import Any
from uuid import uuid4

from standout.threads import worker_count

ITEMS_A_WORKER = 4  # Enough that one slow photo does not leave the other workers idle.
PIXELS_A_WORKER = 50_000_000


def ordered_map[T, R](
    function: Callable[[T], R], items: Iterable[T], **options: Any
) -> Generator[R]:
    """Yield `function(item)` for each item, in order. The options are `ordered_futures`'."""
    with closing(ordered_futures(function, items, **options)) as futures:
        for future in futures:
            yield future.result()


def ordered_futures[T, R](
    function: Callable[[T], R],
    items: Iterable[T],
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    pixels: Callable[[T], int] = lambda item: 0,
    budget: int | None = None,
) -> Generator[Future[R]]:
    """Yield the future of each `function(item)`, in order; wait for one before taking the next.

    The work runs on `workers` threads, one a core by default, or on the executor, whose size
    `workers` then states. An item waits while too many items are unfinished or uncollected, or
    while their `pixels` are over the `budget`; one that is over it by itself runs alone.
    """
    workers = worker_count(workers)
    budget = budget or PIXELS_A_WORKER * workers
    pending: deque[tuple[Future[R], int]] = deque()
    in_flight = 0
    with nullcontext(executor) if executor else ThreadPoolExecutor(workers) as pool:
        try:
            for item in items:
                weight = pixels(item)
                in_flight += weight
                while pending and (
                    len(pending) >= ITEMS_A_WORKER * workers
                    or in_flight > budget
                    or pending[0][0].done()
                ):
                    in_flight -= pending[0][1]
                    yield pending.popleft()[0]
                pending.append((pool.submit(_call, function, item, uuid4().hex), weight))
            while pending:
                yield pending.popleft()[0]
        finally:
            for future, _ in pending:
                future.cancel()


def _call[T, R](function: Callable[[T], R], item: T, _unique: str) -> R:
    """Dask's executor answers a call that it has seen with the old result, so none are alike."""
    return function(item)
