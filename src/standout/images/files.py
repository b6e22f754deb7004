"""Finding pictures in folders, and writing files whole or not at all."""

import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from standout.images.encoding import FORMATS

EXTENSIONS = frozenset(
    f".{extension}"
    for extension in (
        *FORMATS,
        *("jpe", "jfif", "mpo", "heic", "heif", "hif", "jp2"),
        *("ppm", "pgm", "pbm", "ico", "psd", "qoi", "tga"),
    )
)
_UNFINISHED = ".standout-unfinished-"
_SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP|....ftyp(hei|mif1|avif)", re.S)


def find_images(folder: Path, skip: Path | None = None) -> Iterator[Path]:
    """Yield the pictures under a folder in name order, by extension or else by first bytes.

    Hidden files and folders are left out, as is the folder `skip`. Links are followed, except
    those that lead back to a folder above them.
    """
    return _walk(folder, {skip.resolve()} if skip else set())


def is_folder(path: str | Path) -> bool:
    """Unlike `Path.is_dir`, say no for a path that is out of reach, rather than raise."""
    return os.path.isdir(path)  # noqa: PTH112


def _walk(folder: Path, avoid: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in avoid:
        return
    if not os.access(folder, os.R_OK | os.X_OK):
        yield folder  # To be reported like any bad input.
        return
    for name in sorted(os.listdir(folder)):  # noqa: PTH208  (names take less memory than paths)
        path = folder / name
        if name.startswith("."):
            continue
        if is_folder(path):
            yield from _walk(path, avoid | {real})
        elif path.suffix.lower() in EXTENSIONS or _starts_like_an_image(path):
            yield path


def _starts_like_an_image(path: Path) -> bool:
    if not (os.access(path, os.R_OK) and path.is_file()):
        return False
    with path.open("rb") as file:
        return bool(_SIGNATURE.match(file.read(12)))


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Give a hidden path to write to, which becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{_unfinished_stem(path)}.{os.urandom(4).hex()}{path.suffix}")
    try:
        yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file, making its folder if need be."""
    with atomic_path(path) as unfinished:
        unfinished.write_bytes(data)


def unfinished_folder(folder: Path) -> TemporaryDirectory[str]:
    """Give a hidden folder within one, in place of any that a killed process left."""
    remove_unfinished([folder / "*"])
    return TemporaryDirectory(prefix=_unfinished_stem(folder / "*"), dir=folder)


def remove_unfinished(paths: Iterable[Path]) -> None:
    """Remove what a killed process left of its attempts to write these paths."""
    leftovers: dict[Path, list[Path]] = {}
    for path in paths:
        if path.parent not in leftovers:
            leftovers[path.parent] = list(path.parent.glob(f"{_UNFINISHED}*"))
        for leftover in leftovers[path.parent]:
            if leftover.name.startswith(_unfinished_stem(path)):
                shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink(missing_ok=True)


def _unfinished_stem(path: Path) -> str:
    return f"{_UNFINISHED}{zlib.crc32(os.fsencode(path.name)):08x}"
