"""`detect_many`."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np

from standout.arrays import Method
from standout.batch.pool import ordered_map
from standout.batch.settings import anchored
from standout.detection import Result, detect
from standout.errors import ImageError, NothingSalient, require
from standout.images import Photo, Source, count_pixels, read
from standout.images.files import may_block
from standout.methods import DEFAULT, as_method


@dataclass(frozen=True)
class _File:
    """A path as it was given, and as a worker with a working folder of its own finds it."""

    given: Path
    absolute: Path


type _Held = _File | Photo | ImageError


def detect_many(
    sources: Iterable[Source],
    method: str | Method = DEFAULT,
    *,
    then: Callable[[Result], Any] | None = None,
    errors: Literal["raise", "yield"] = "raise",
    executor: Executor | None = None,
    workers: int | None = None,
) -> Generator[Any]:
    """Yield the result of each source: lazily, in order, in parallel and in bounded memory.

    Args:
        sources: Any iterable of what `detect` takes.
        method: As for `detect`.
        then: Runs on each result in the worker; its value is yielded in place of the result.
        errors: With "yield", a photo's ImageError or NothingSalient is yielded in its place.
        executor: Where the work runs, instead of on threads. Processes need `then` to pickle.
        workers: The number of threads, or the executor's size; one a core by default.

    Raises:
        ImageError: A photo cannot be read, unless errors are yielded.
        UsageError: An argument is wrong, or `sources` is one picture.
    """
    require(errors in ("raise", "yield"), f'errors must be "raise" or "yield", not {errors!r}')
    require(
        not isinstance(sources, str | bytes | os.PathLike)
        and not (isinstance(sources, np.ndarray) and sources.ndim < 4),
        "sources must be a collection of pictures; for one picture, use detect",
    )
    work = partial(_detect_one, method=anchored(as_method(method)), then=then, errors=errors)
    held = map(_hold, sources)
    return ordered_map(work, held, workers=workers, executor=executor, pixels=_pixel_count)


def _hold(source: Source) -> _Held:
    """Copy what the caller might reuse or close before its turn. Workers read paths themselves."""
    if isinstance(source, str | os.PathLike):
        if may_block(path := Path(source)):
            return ImageError(f"{path}: a pipe or a device, not a file")
        return _File(path, path.absolute())
    try:
        return read(source)
    except ImageError as error:
        return error


def _pixel_count(held: _Held) -> int:
    if isinstance(held, _File):
        return count_pixels(held.absolute)
    return held.pixel_count if isinstance(held, Photo) else 0


def _read(file: _File) -> Photo:
    photo = read(file.absolute, str(file.given))
    photo.path = file.given
    return photo


def _detect_one(
    held: _Held, method: Method, then: Callable[[Result], Any] | None, errors: str
) -> Any:
    try:
        if isinstance(held, ImageError):
            raise held
        result = detect(_read(held) if isinstance(held, _File) else held, method)
        return then(result) if then else result
    except (ImageError, NothingSalient) as error:
        if errors == "raise":
            raise
        return type(error)(*error.args)  # Without its traceback, which holds the photo.
