"""Which inputs a command has, and where each one's outputs go. Nothing is written here."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from standout.batch.ledger import LEDGER
from standout.errors import UsageError, require
from standout.images import EXTENSIONS, find_images, format_of, is_folder
from standout.jobs import Job

STREAM = "-"


class Task(NamedTuple):
    """One input and its outputs, as text: 100,000 paths would take ten times the memory."""

    source: str
    outputs: tuple[str, ...] = ()


def gather(inputs: Sequence[str], skip: Path | None = None) -> Iterator[tuple[str, str]]:
    """Yield each input file, with its name in the tree that the outputs mirror."""
    require(STREAM not in inputs or len(inputs) == 1, "- must be the only input")
    require(all(inputs), "an input's name is empty")
    for given in dict.fromkeys(inputs):
        if given == STREAM or not is_folder(given):
            yield given, PurePath(given).name
            continue
        folder, path = Path(given), None
        for path in find_images(folder, skip):
            yield str(path), str(path.relative_to(folder) if path != folder else path.name)
        require(path, f"{given}: no pictures in this folder")


def names_folder(output: str) -> bool:
    """Tell whether an output is a folder already, ends in a slash or has no extension."""
    require(output, "the output's name is empty")  # As from an unset variable.
    return is_folder(output) or output.endswith(("/", os.sep)) or not Path(output).suffix


def is_one_file(inputs: Sequence[str], output: str, job: Job) -> bool:
    """Tell whether the output names a single file or the stream, rather than a folder."""
    if output != STREAM and names_folder(output):
        require(STREAM not in inputs, "standard input has no name, so give -o a file's name or -")
        return False
    if len(inputs) == len(job.tags()) == 1 and not is_folder(inputs[0]):
        return True
    require(
        output != STREAM and Path(output).suffix.lower() not in EXTENSIONS,
        f"there can be several outputs, so -o must be a folder, not {output}",
    )
    return False


def plan_file(source: str, output: str, format: str | None) -> tuple[Task, str | None]:
    """Return the task that writes one named output, and the extension of its format if known."""
    if output == STREAM:
        return Task(source, (output,)), format
    extension = Path(output).suffix
    require(
        format_of(extension) == format_of(format or extension),
        f"{output} does not have the extension of the format {format}",
    )
    task = Task(source, (output,))
    protect_inputs([task])
    return task, extension


def plan_folder(inputs: Sequence[str], folder: Path, job: Job, format: str | None) -> list[Task]:
    """Return a task for each input; raise UsageError if any output would harm another file."""
    require(folder.is_dir() or not folder.exists(), f"{folder} is a file, not a folder")
    trees = [Path(given).resolve() for given in inputs if is_folder(given)]
    require(folder.resolve() not in trees, f"{folder} is an input; write to another folder")
    tasks, tags = [], job.tags()
    makers: dict[str, str] = {}
    for source, name in gather(inputs, skip=folder):
        extension = (format or job.extension(name)).lower().removeprefix(".")
        outputs = tuple(str(folder / output_name(name, tag, extension)) for tag in tags)
        for output in outputs:
            key = output if sys.platform == "linux" else output.casefold()
            if key in makers:
                raise UsageError(f"{makers[key]} and {source} would both be written to {output}")
            makers[key] = source
        tasks.append(Task(source, outputs))
    protect_inputs(tasks)
    if any(folder.resolve().is_relative_to(tree) for tree in trees):
        _protect_originals(tasks, folder)
    return tasks


def output_name(name: str, tag: str, extension: str) -> str:
    """Return the input's whole name, the tag, then the extension unless it is there already."""
    name = f"{name}.{tag}" if tag else name
    return name if name.lower().endswith(f".{extension}") else f"{name}.{extension}"


def file_identity(path: str | Path) -> int | None:
    """Return a number that all of a file's names share, or None if there is no such file."""
    try:
        status = os.fstat(0) if path == STREAM else Path(path).stat()
    except OSError:
        return None
    return status.st_dev << 128 | status.st_ino


def protect_inputs(tasks: Sequence[Task]) -> None:
    """Refuse an output that is an input under any name, or the file on standard input."""
    inputs = {file_identity(task.source) for task in tasks} - {None}
    for output in (output for task in tasks for output in task.outputs):
        require(file_identity(output) not in inputs, f"{output} is an input; it is never replaced")


def _protect_originals(tasks: Sequence[Task], folder: Path) -> None:
    """Within an input tree, files in a folder that we have never written to are the user's."""
    if not (folder / LEDGER).exists():
        for output in (output for task in tasks for output in task.outputs):
            require(
                not file_identity(output), f"{output} is among the inputs; it is never replaced"
            )
