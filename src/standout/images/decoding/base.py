"""What every format's reader offers, and the one that leaves it all to Pillow."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import IO, Any

from PIL import ExifTags, Image, IptcImagePlugin, UnidentifiedImageError

from standout.arrays import Size
from standout.images.limits import Unreadable, check_before_decoding
from standout.images.samples import Samples, image_samples
from standout.images.spaces import Space, stated_space

# Named, so that a file's content cannot choose a plugin that runs another program (EPS).
_BY_PILLOW = ("JPEG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM", "JPEG2000", "PSD", "QOI", "TGA")


class Reader:
    """A file whose header has been read. Nothing is decoded before `samples`, which runs once."""

    format: str | None
    size: Size
    """As stored, so before any turn."""
    info: Mapping[Any, Any]
    """The metadata, under Pillow's names."""

    def samples(self, reduction: int = 1) -> Samples:
        """Decode the first picture. Only a JPEG is ever asked for a reduction."""
        raise NotImplementedError

    @cached_property
    def exif(self) -> dict[int, Any]:
        """The main tags, the time taken and the index of the colour rules, where not broken."""
        tags: dict[int, Any] = {}
        with suppress(Exception):
            exif = self._exif()
            tags |= exif
            camera = exif.get_ifd(ExifTags.IFD.Exif)
            tags[ExifTags.Base.DateTimeOriginal] = camera.get(ExifTags.Base.DateTimeOriginal)
            if camera.get(ExifTags.Base.ColorSpace) != 1:
                tags |= {1: exif.get_ifd(ExifTags.IFD.Interop).get(1)}
        return tags

    def _exif(self) -> Image.Exif:
        holder = Image.Image()
        holder.info = dict(self.info)
        return holder.getexif()

    def iptc(self) -> Mapping[tuple[int, int], bytes | list[bytes]]:
        """Return the IPTC records, which are older than XMP."""
        return {}

    @property
    def turn(self) -> int:
        """The EXIF orientation of the samples."""
        tag = self.exif.get(ExifTags.Base.Orientation, 1)
        return int(tag) if tag in range(1, 9) else 1

    def space(self, samples: Samples) -> Space:
        """Return what the samples' levels mean."""
        channels = samples.colour.shape[2]
        return stated_space(self.info, channels == 3 and self.exif.get(1) == "R03", channels == 1)


class PillowReader(Reader):
    """A PIL image, loaded or not."""

    def __init__(self, image: Image.Image) -> None:
        self.image, self.format, self.size, self.info = image, image.format, image.size, image.info

    def samples(self, reduction: int = 1) -> Samples:
        return image_samples(self.image)

    def _exif(self) -> Image.Exif:
        return self.image.getexif()

    def iptc(self) -> Mapping[tuple[int, int], bytes | list[bytes]]:
        return IptcImagePlugin.getiptcinfo(self.image) or {}  # type: ignore[arg-type]


def open_with_pillow(file: IO[bytes]) -> Image.Image:
    """Have Pillow read a file's header."""
    try:
        return Image.open(file, formats=_BY_PILLOW)
    except UnidentifiedImageError:
        raise Unreadable("not an image in a known format, or its header is damaged") from None


@contextmanager
def plain_errors(kind: str | None) -> Iterator[None]:
    """Put a decoder's failure in plain words. On damaged data they raise errors of every kind."""
    try:
        yield
    except Unreadable, MemoryError:
        raise
    except Exception as error:
        if isinstance(error, Image.DecompressionBombError):
            check_before_decoding(int(re.findall(r"\d+", str(error))[0]))
        data = f"{kind} data" if kind else "data"
        raise Unreadable(f"damaged, truncated or unsupported {data}") from error
