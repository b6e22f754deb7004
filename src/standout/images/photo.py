"""A picture from any source, decoded no larger than each use needs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
from PIL import Image

from standout.arrays import Array, Bytes, Size
from standout.errors import ImageError
from standout.images.decoding import check_pixel_count, image_to_pixels, open_header, orientation
from standout.images.samples import array_to_pixels

MAX_FILE_BYTES = 2**31


class Photo:
    """Owns a file's bytes, or a copy of some pixels, so that nothing can change it later."""

    def __init__(self, content: bytes | Bytes, name: str, path: Path | None = None) -> None:
        self.name, self.path = name, path
        self._data = content if isinstance(content, bytes) else None
        self._decoded: dict[int, Bytes] = {}
        self._jpeg_size: Size | None = None
        self._turn = 1
        self.format: str | None = None
        if isinstance(content, bytes):
            header = open_header(BytesIO(content))
            self.format, self.pixel_count = header.format, header.width * header.height
            if header.format in ("JPEG", "MPO"):
                self._turn = orientation(header)
                self._jpeg_size = header.size[::-1] if self._turn >= 5 else header.size
        else:
            content.flags.writeable = False
            self._decoded[1] = content
            self.pixel_count = content.shape[0] * content.shape[1]

    @property
    def size(self) -> Size:
        """The upright (width, height)."""
        return self._jpeg_size or (self.pixels().shape[1], self.pixels().shape[0])

    @property
    def alpha(self) -> Bytes | None:
        """The full-size opacity, or None if nothing is transparent."""
        if self._jpeg_size or self.pixels().shape[2] == 3:
            return None
        return self.pixels()[..., 3]

    def pixels(self, at_least: Size | None = None) -> Bytes:
        """Return read-only, upright sRGB pixels, with a fourth channel if any are transparent.

        They are at full size, except that a JPEG comes at 1/2, 1/4 or 1/8 of it, much faster,
        when that is still `at_least` as large as asked.
        """
        reduction = self._reduction(at_least)
        if reduction not in self._decoded:
            assert self._data is not None
            with _blame(self.name):
                image = open_header(BytesIO(self._data))
                if reduction > 1:
                    image.draft(None, (image.width // reduction, image.height // reduction))
                pixels = image_to_pixels(image)
            pixels.flags.writeable = False
            self._decoded[reduction] = pixels
        return self._decoded[reduction]

    def region(self, box: tuple[int, int, int, int], at_least: Size) -> tuple[Bytes, Array]:
        """Return the part of `pixels(at_least)` that covers a box, and the box's place in it."""
        pixels, reduction = self.pixels(at_least), self._reduction(at_least)
        # A reduced JPEG ends in a partial pixel, which turning may have moved to the front.
        mirrored = self._turn in (2, 3, 6, 7), self._turn in (3, 4, 7, 8)
        corners = (
            np.reshape(box, (2, 2)) + np.negative(self.size) % reduction * mirrored
        ) / reduction
        (left, top), (right, bottom) = corners[0].astype(int), np.ceil(corners[1]).astype(int)
        return pixels[top:bottom, left:right], (corners - (left, top)).ravel()

    def _reduction(self, at_least: Size | None) -> int:
        if not (at_least and self._jpeg_size):
            return 1
        room = min(have // need for have, need in zip(self._jpeg_size, at_least, strict=True))
        return next((factor for factor in (8, 4, 2) if factor <= room), 1)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | ({"_decoded": {}} if self._data else {})


Source: TypeAlias = (
    str | os.PathLike[str] | bytes | bytearray | IO[bytes] | Image.Image | Array | Photo
)


def read(source: Source, name: str | None = None) -> Photo:
    """Take hold of a picture and check its header. `name` is what errors call it."""
    if isinstance(source, Photo):
        return source
    path = _path_of(source)
    name = name or str(path or f"<{type(source).__name__}>")
    with _blame(name):
        return Photo(_content(source), name, path)


def count_pixels(path: str | os.PathLike[str]) -> int:
    """Return a file's pixel count from its header; 0 if reading it is going to fail anyway."""
    if not os.path.isfile(path):  # noqa: PTH113  (never raises)
        return 0  # A pipe can be read only once.
    try:
        with _blame(""), Path(path).open("rb") as file:
            header = open_header(file)
            return header.width * header.height
    except ImageError:
        return 0


def _path_of(source: Source) -> Path | None:
    if isinstance(source, str | os.PathLike):
        return Path(source)
    name = getattr(source, "filename", None) or getattr(source, "name", None)
    return Path(name) if isinstance(name, str) and not name.startswith("<") else None


def _content(source: Source) -> bytes | Bytes:
    if isinstance(source, Image.Image):
        check_pixel_count(source.width * source.height)
        if 0 in source.size:
            raise ValueError("the image is empty")
        return image_to_pixels(source)
    if isinstance(source, np.ndarray):
        check_pixel_count(int(np.prod(source.shape[:2])))
        return array_to_pixels(np.asarray(source))
    data: object = source
    if isinstance(source, str | os.PathLike):
        if Path(source).stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"the file is over the limit of {MAX_FILE_BYTES // 2**30} GiB")
        data = Path(source).read_bytes()
    elif hasattr(source, "read"):
        data = source.read()
    if not isinstance(data, bytes | bytearray | memoryview):
        raise ValueError("expected a path, bytes, a binary file, a PIL image or a NumPy array")
    if not data:
        raise ValueError("the file is empty")
    return bytes(data)


@contextmanager
def _blame(name: str) -> Iterator[None]:
    """Turn a failure into an ImageError. Decoders raise errors of every kind on damaged data."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        if not (cause and (isinstance(error, ValueError) or getattr(error, "errno", None))):
            cause = f"damaged or unsupported data ({cause or type(error).__name__})"
        raise ImageError(f"{name}: {cause}") from error
