"""A picture from any source, decoded no larger than each use needs."""

import copy
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image

from standout.arrays import Array, Bytes, Size
from standout.errors import ImageError
from standout.images.content import Content, FileContent, HeldContent
from standout.images.credit import Credit
from standout.images.decoding import Reader, open_header
from standout.images.developing import mirrored, with_alpha
from standout.images.encoding import attach
from standout.images.limits import MAX_FILE_BYTES, Unreadable
from standout.images.profiles import convert, matters


class Photo:
    """Owns a file's bytes, or a copy of some pixels, so that nothing can change it later."""

    def __init__(self, content: Content, name: str, path: Path | None = None) -> None:
        self._content, self.name, self.path = content, name, path
        self.format, self.stored_size = content.format, content.stored_size
        """The size that the header states, known without decoding. It may lie on its side."""
        self.pixel_count = self.stored_size[0] * self.stored_size[1]
        self.profile: bytes | None = None
        """The ICC profile that `pixels` are in. None, for sRGB, unless `keeping` asks for it."""
        self.credit: Credit | None = None
        """What `label` attaches. None unless `keeping` asks for it."""

    @property
    def size(self) -> Size:
        """The upright (width, height)."""
        if turn := self._content.jpeg_turn:
            return self.stored_size[::-1] if turn >= 5 else self.stored_size
        return self.seen().shape[1], self.seen().shape[0]

    @property
    def alpha(self) -> Bytes | None:
        """The full-size opacity, or None if nothing is transparent."""
        if self._content.jpeg_turn or self.seen().shape[2] == 3:
            return None
        return self.seen()[..., 3]

    def pixels(self, at_least: Size | None = None) -> Bytes:
        """Return read-only, upright pixels for outputs, with alpha if any are transparent.

        They are at full size, except that a JPEG comes at 1/2, 1/4 or 1/8 of it, much faster,
        when that is still `at_least` as large as asked.
        """
        with _blame(self.name):
            pixels = self._content.developed(self._reduction(at_least)).pixels
            if pixels is None:
                raise Unreadable(
                    "most of its samples lie outside black to white, so it can give maps but no "
                    "pictures; save it as 16-bit, or as floats from 0 to 1"
                )
            if self.profile and matters(self.profile, 3):
                return self._content.unconverted(self._reduction(at_least))
        return pixels

    def seen(self, at_least: Size | None = None) -> Bytes:
        """As `pixels`, for a method: always sRGB, and brightened if deep samples use few bits."""
        with _blame(self.name):
            return self._content.developed(self._reduction(at_least)).seen

    def region(self, box: tuple[int, int, int, int], at_least: Size) -> tuple[Bytes, Array]:
        """Return the part of `pixels(at_least)` that covers a box, and the box's place in it."""
        pixels, reduction = self.pixels(at_least), self._reduction(at_least)
        # A reduced JPEG ends in a partial pixel, which turning may have moved to the front.
        lead = np.negative(self.size) % reduction * mirrored(self._content.jpeg_turn or 1)
        corners = (np.reshape(box, (2, 2)) + lead) / reduction
        (left, top), (right, bottom) = corners[0].astype(int), np.ceil(corners[1]).astype(int)
        return pixels[top:bottom, left:right], (corners - (left, top)).ravel()

    def keeping(self, *, credit: bool = False, profile: bool = False) -> Photo:
        """Return the same photo, for outputs that keep its credit or its own colour space."""
        photo = copy.copy(self)
        with _blame(self.name):
            photo.credit = self._content.credit() if credit else None
            photo.profile = self._content.profile() if profile else None
        return photo

    def colour(self, srgb: tuple[int, ...]) -> tuple[int, ...]:
        """Return the levels, with any alpha, that show an sRGB colour among `pixels`."""
        if not (self.profile and matters(self.profile, 3)):
            return srgb
        levels = convert(np.array([[srgb[:3]]], np.uint8), None, self.profile)
        return (*levels.ravel().tolist(), *srgb[3:])

    def pixels_of(self, other: Photo, at_least: Size | None = None) -> Bytes:
        """Return another photo's pixels in the colour space of this one's."""
        other = other.keeping(profile=bool(self.profile))
        pixels = other.pixels(at_least)
        if other.profile == self.profile:
            return pixels
        rgb = convert(pixels[..., :3], other.profile, self.profile)
        return rgb if pixels.shape[2] == 3 else with_alpha(rgb, pixels[..., 3])

    def label(self, image: Image.Image) -> Image.Image:
        """Attach what is kept to a finished output, and return that. Grey takes no profile."""
        return attach(image, self.profile if image.mode.startswith("RGB") else None, self.credit)

    def _reduction(self, at_least: Size | None) -> int:
        if not (at_least and self._content.jpeg_turn):
            return 1
        room = min(have // need for have, need in zip(self.size, at_least, strict=True))
        return next((factor for factor in (8, 4, 2) if factor <= room), 1)


type Source = str | os.PathLike[str] | bytes | bytearray | IO[bytes] | Image.Image | Array | Photo


def read(source: Source, name: str | None = None) -> Photo:
    """Take hold of a picture and check its header.

    Args:
        source: Anything that `standout.detect` takes.
        name: What errors call it; by default its path.

    Raises:
        ImageError: It is no picture, or too large. Damage may show only once its pixels are used.
    """
    if isinstance(source, Photo):
        return source
    path = _path_of(source)
    name = name or str(path or f"<{type(source).__name__}>")
    with _blame(name):
        if isinstance(source, Image.Image | np.ndarray):
            return Photo(HeldContent(source), name, path)
        return Photo(FileContent(_bytes_of(source)), name, path)


def count_pixels(path: str | os.PathLike[str]) -> int:
    """Return a file's pixel count from its header; 0 if reading it is going to fail anyway."""
    return _from_header(path, lambda header: header.size[0] * header.size[1]) or 0


def time_taken(path: str | os.PathLike[str]) -> object:
    """Return what a file's EXIF says of when the photo was taken, or None."""
    return _from_header(path, lambda header: header.exif.get(ExifTags.Base.DateTimeOriginal))


def _from_header(path: str | os.PathLike[str], fact: Callable[[Reader], Any]) -> Any:
    if not os.path.isfile(path):  # noqa: PTH113  (never raises)
        return None  # A pipe can be read only once.
    try:
        with Path(path).open("rb") as file:
            return fact(open_header(file))
    except Unreadable, OSError:
        return None


def _path_of(source: Source) -> Path | None:
    if isinstance(source, str | os.PathLike):
        return Path(source)
    name = getattr(source, "filename", None) or getattr(source, "name", None)
    return Path(name) if isinstance(name, str) and not name.startswith("<") else None


def _bytes_of(source: object) -> bytes:
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return _bytes_of(file)
    if hasattr(source, "read"):
        with suppress(AttributeError, OSError):  # A pipe or a socket is read from where it is.
            source.seek(0, os.SEEK_END)  # type: ignore[attr-defined]
            length = source.tell()  # type: ignore[attr-defined]
            source.seek(0)  # type: ignore[attr-defined]
            if length > MAX_FILE_BYTES:
                raise Unreadable(f"the file is over the limit of {MAX_FILE_BYTES // 2**30} GiB")
        source = source.read()
    if not isinstance(source, bytes | bytearray | memoryview):
        raise Unreadable("expected a path, bytes, a binary file, a PIL image or a NumPy array")
    if not source:
        raise Unreadable("the file is empty")
    return bytes(source)


@contextmanager
def _blame(name: str) -> Iterator[None]:
    """Turn a failure to read into an ImageError that names the picture."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ImageError(f"{name}: {getattr(error, 'strerror', None) or error}") from error
