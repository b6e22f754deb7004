"""TIFF, by tifffile. Pillow inverts, scrambles or refuses many layouts of over 8 bits."""

import logging
import math
from collections.abc import Mapping, Sequence
from typing import IO, Any

import numpy as np
import tifffile
from PIL import Image
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from standout.arrays import Array
from standout.images.decoding.base import PillowReader, Reader, open_with_pillow
from standout.images.limits import PART_MISSING, Unreadable
from standout.images.samples import Samples

logging.getLogger("tifffile").addHandler(logging.NullHandler())

_CHANNELS: dict[int, int] = {
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.SEPARATED: 4,
}
# These unpack no more than the header allows. JPEG and fax are left to libtiff, which checks that.
_PACKINGS = [
    COMPRESSION[name] for name in ("NONE", "LZW", "ADOBE_DEFLATE", "DEFLATE", "PACKBITS", "ZSTD")
]
_ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_MOST_CHANNELS = 8
_LARGEST_TILE = 1 << 24
_XMP, _DNG_VERSION = 700, 50706


def open_file(file: IO[bytes]) -> Reader:
    """Read the first page's header."""
    page = tifffile.TiffFile(file, is_lsm=False, is_ndpi=False, is_scanimage=False).pages.first
    if page.is_reduced or _DNG_VERSION in page.tags:
        raise Unreadable("a camera RAW file, or a TIFF that starts with a preview; export it first")
    if _lacks_data(page):
        raise Unreadable(PART_MISSING)
    if page.photometric in _CHANNELS and page.compression in _PACKINGS:
        return _TiffReader(file, page)
    return _ByPillow(open_with_pillow(file))


def _lacks_data(page: tifffile.TiffPage) -> bool:
    """Decoders fill in black for a strip that is not there."""
    # Some writers state a whole strip's length for a short last one, which is harmless if raw.
    raw_strips = page.compression == COMPRESSION.NONE and not page.is_tiled
    lengths = 1 if raw_strips else page.databytecounts
    end = int(np.max(np.add(page.dataoffsets, lengths)))
    too_few = len(page.dataoffsets) < math.prod(page.chunked) and not page.is_contiguous
    return too_few or end > page.parent.filehandle.size


class _ByPillow(PillowReader):
    def samples(self, reduction: int = 1) -> Samples:
        self.image.load()  # It turns itself here, and drops its tag.
        return super().samples()


class _TiffReader(Reader):
    format = "TIFF"

    def __init__(self, file: IO[bytes], page: tifffile.TiffPage) -> None:
        self._file, self._page, self.size = file, page, (page.imagewidth, page.imagelength)
        self.info = {"icc_profile": page.iccprofile, "xmp": page.tags.valueof(_XMP)}
        if page.samplesperpixel > _MOST_CHANNELS or page.imagedepth > 1:
            raise Unreadable(
                f"a TIFF volume, or one of over {_MOST_CHANNELS} channels, is unsupported"
            )
        tile = page.tilewidth * page.tilelength * page.tiledepth
        if tile > max(math.prod(self.size), _LARGEST_TILE):
            raise ValueError("tiles far larger than the picture")

    def samples(self, reduction: int = 1) -> Samples:
        page, channels = self._page, _CHANNELS[self._page.photometric]
        planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
        levels: Array = np.moveaxis(planes, 0, 2).reshape(*planes.shape[1:3], -1)
        levels = levels.view(np.uint8) if levels.dtype == bool else levels
        # Signed 32-bit integers are how Pillow saves 16-bit grey.
        signed = min(2 ** (page.bitspersample - 1) - 1, 65535)
        white = {"f": 1, "u": 2**page.bitspersample - 1, "i": signed}[levels.dtype.kind]
        colour, alpha = levels[..., :channels], None
        if colour.shape[2] < channels:
            raise ValueError("too few channels")
        unstated = [EXTRASAMPLE.UNASSALPHA] if levels.shape[2] == channels + 1 else []
        extras: Sequence[int] = page.extrasamples or unstated
        if kind := next((extra for extra in extras if extra in _ALPHAS), None):
            alpha = levels[..., channels + extras.index(kind)]
            if kind == EXTRASAMPLE.ASSOCALPHA:
                colour = Samples(colour, alpha, white).unmultiplied().colour
        if page.photometric == PHOTOMETRIC.MINISWHITE:
            colour = white - colour
        elif page.photometric == PHOTOMETRIC.PALETTE:
            palette = np.asarray(page.colormap).T >> 8
            colour = palette.astype(np.uint8)[colour[..., 0]]
            alpha, white = None if alpha is None else alpha * np.float32(255 / white), 255
        return Samples(colour, alpha, white)

    def _exif(self) -> Image.Exif:
        exif = Image.Exif()
        for tag in self._page.tags:
            if tag.name in ("Orientation", "Artist", "Copyright", "ResolutionUnit"):
                exif[tag.code] = tag.value
            elif tag.name in ("XResolution", "YResolution") and tag.value[1]:
                exif[tag.code] = tag.value[0] / tag.value[1]
        return exif

    def iptc(self) -> Mapping[tuple[int, int], Any]:
        return PillowReader(open_with_pillow(self._file)).iptc()
