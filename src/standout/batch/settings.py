"""The files that settings name. They are inputs, like the photos.

Settings are a method, a job or any other dataclass. A field names a file if it holds a path
object, or if it is called `model`.
"""

import os
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import standout
from standout.storage.identity import content_digest, digest


def files_named(*settings: object) -> Iterator[Path]:
    """Yield the files that the settings name. A model on a hub is fetched."""
    for one in settings:
        if isinstance(one, os.PathLike):
            yield Path(one)
        for name, value in _fields(one):
            if name == "model" and isinstance(value, str):
                from standout.network.files import locate

                yield locate(value)
            else:
                yield from files_named(value)


def anchored[T](settings: T) -> T:
    """Return settings that name the same files in any process, whatever its folder and home."""
    changes: dict[str, Any] = {}
    for name, value in _fields(settings):
        if isinstance(value, os.PathLike):
            changes[name] = Path(value).absolute()
        elif name == "model" and isinstance(value, str):
            if (path := Path(value).expanduser()).is_file():
                changes[name] = str(path.absolute())
        elif (inner := anchored(value)) is not value:
            changes[name] = inner
    return replace(settings, **changes) if changes else settings  # type: ignore[type-var]


def recipe_of(settings: object) -> str:
    """Return a digest of the settings, their files, our version and the built-in models."""
    built_in = sorted(Path(standout.__file__).parent.rglob("*.onnx"))
    contents = [content_digest(file) for file in (*built_in, *files_named(settings))]
    return digest(standout.__version__, repr(settings), contents)


def _fields(settings: object) -> Iterator[tuple[str, object]]:
    if is_dataclass(settings):
        yield from ((one.name, getattr(settings, one.name)) for one in fields(settings) if one.init)
