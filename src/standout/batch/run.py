"""Running tasks on threads or on a cluster, and resuming a run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from standout import __version__
from standout.batch.ledger import LEDGER, Ledger, file_state
from standout.batch.plan import STREAM, Task
from standout.batch.pool import ordered_futures, ordered_map
from standout.batch.work import Outcome, Writer
from standout.errors import UsageError, needs_extra
from standout.images import count_pixels, remove_unfinished, use_own_pixel_limit
from standout.threads import one_thread_each

Work = Callable[[Task], Outcome]


def run(
    work: Work, tasks: Sequence[Task], workers: int | None = None, scheduler: str | None = None
) -> Iterator[Outcome]:
    """Yield each task's outcome in order, from threads or from the Dask cluster at `scheduler`."""
    if len(tasks) == 1 and (not scheduler or tasks[0].source == STREAM):
        return map(work, tasks)
    if scheduler:
        return _run_on_cluster(work, tasks, workers, scheduler)
    return ordered_map(work, tasks, workers=workers, pixels=_pixel_count)


def resume(writer: Writer, tasks: Sequence[Task], folder: Path) -> tuple[Writer, list[Task]]:
    """Return a writer that records its work, and the tasks whose outputs are not current."""
    model = getattr(writer.method, "model", None)
    recipe = f"{__version__} {writer!r} {model and file_state(model)}"
    ledger = Ledger(folder.absolute() / LEDGER, recipe)
    done = ledger.entries()
    remaining = [
        task
        for task in tasks
        if any(ledger.entry(file_state(task.source), out, out) not in done for out in task.outputs)
    ]
    remove_unfinished(Path(output) for task in remaining for output in task.outputs)
    return replace(writer, ledger=ledger), remaining


def _pixel_count(task: Task) -> int:
    return count_pixels(task.source)


def _run_on_cluster(
    work: Work, tasks: Sequence[Task], workers: int | None, scheduler: str
) -> Iterator[Outcome]:
    with needs_extra("cluster"):
        from distributed import Client, KilledWorker

    try:
        client: Any = Client(scheduler, timeout=10)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise UsageError(f"{scheduler!r} is not an address such as tcp://host:8786") from error
    with client:
        futures = ordered_futures(
            partial(_on_worker, work),
            map(_absolute, tasks),
            workers=workers or max(1, sum(client.nthreads().values())),
            executor=client.get_executor(pure=False),
            pixels=_pixel_count,
        )
        for future, task in zip(futures, tasks, strict=True):
            try:
                yield future.result()
            except KilledWorker:
                yield Outcome(failure=f"{task.source}: every worker that tried it died")


def _absolute(task: Task) -> Task:
    """Workers have a working folder of their own."""
    source, *outputs = (str(Path(path).absolute()) for path in (task.source, *task.outputs))
    return Task(source, tuple(outputs))


def _on_worker(work: Work, task: Task) -> Outcome:
    _prepare_worker()
    return work(task)


@cache
def _prepare_worker() -> None:
    one_thread_each()
    use_own_pixel_limit()
