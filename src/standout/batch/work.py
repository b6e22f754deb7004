"""Doing a job on files: the same code for one photo, for threads and for a cluster."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from standout.arrays import Method
from standout.batch.ledger import Ledger, file_state
from standout.batch.plan import STREAM, Task
from standout.detection import Result, detect
from standout.errors import ImageError, NothingSalient, UsageError
from standout.images import atomic_path, encode, read
from standout.jobs import Job


class Outcome(NamedTuple):
    """What a task gave, or else the line that says why it failed."""

    value: Any = None
    failure: str | None = None


@dataclass(frozen=True)
class Writer:
    """Writes a task's pictures."""

    method: Method
    job: Job
    quality: int | None = None
    extension: str | None = None
    """By default, that of each output's name; for the stream, the job's usual one."""
    ledger: Ledger | None = None

    def __call__(self, task: Task) -> Outcome:
        return _attempt(task, self.method, partial(self._write, task, file_state(task.source)))

    def _write(self, task: Task, source_state: tuple[int, ...], result: Result) -> None:
        for output, image in zip(task.outputs, self.job.render(result), strict=True):
            usual = Path(output).suffix or self.job.extension(f"stream.{result.photo.format}")
            data = encode(image, self.extension or usual, self.quality)
            if output == STREAM:
                sys.stdout.buffer.write(data)
            else:
                self._save(data, output, source_state)

    def _save(self, data: bytes, output: str, source_state: tuple[int, ...]) -> None:
        try:
            with atomic_path(Path(output)) as unfinished:
                unfinished.write_bytes(data)
                if self.ledger:  # First, so that no kill leaves a finished output unrecorded.
                    self.ledger.add(self.ledger.entry(source_state, output, unfinished))
        except OSError as error:  # It names the hidden file, or none.
            raise OSError(f"cannot write {output}: {error.strerror}") from error


@dataclass(frozen=True)
class Reporter:
    """Writes nothing. Its value is JSON data about the task's photo."""

    method: Method
    describe: Callable[[Result], dict[str, Any]]

    def __call__(self, task: Task) -> Outcome:
        return _attempt(task, self.method, self.describe)


def _attempt(task: Task, method: Method, use: Callable[[Result], Any]) -> Outcome:
    """What is wrong with one photo or its outputs is a failure; a faulty method stops the run."""
    try:
        photo = read(sys.stdin.buffer, "<stdin>") if task.source == STREAM else read(task.source)
        result = detect(photo, method)
        try:
            return Outcome(use(result))
        except BrokenPipeError:
            raise
        except (UsageError, OSError) as error:
            return Outcome(failure=f"{photo.name}: {error}")
    except (ImageError, NothingSalient) as error:
        return Outcome(failure=str(error))
    except MemoryError:
        return Outcome(failure=f"{task.source}: not enough memory")
