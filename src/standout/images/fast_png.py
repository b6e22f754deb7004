"""Writing PNG several times faster than Pillow, with one filter for all rows, and ISA-L."""

import struct
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import cv2
import numpy as np
from isal import isal_zlib
from PIL import Image, PngImagePlugin

from standout.arrays import Bytes

MODES = ("RGB", "RGBA")  # Masks and maps would grow by a fifth or more.
_PAETH = 4  # The filter's number.
_STRIP_BYTES = 1 << 18
_SPARSE = 0.02
_ZLIB_HEADER, _BARE, _LAST_BLOCK = b"\x78\x01", -15, b"\x03\x00"


def encode_png(image: Image.Image, **options: Any) -> bytes:
    """Return the file's bytes. Pillow writes all but the pixels, for a corner of the picture."""
    file = BytesIO()
    file.write(b"\x89PNG\r\n\x1a\n")
    for kind, data, _ in PngImagePlugin.getchunks(Image.new(image.mode, (1, 1)), **options):
        if kind == b"IHDR":
            data = struct.pack(">II", *image.size) + data[8:]
        for part in _packed_rows(image) if kind == b"IDAT" else [data]:
            PngImagePlugin.putchunk(file, kind, part)
    return file.getvalue()


def _packed_rows(image: Image.Image) -> Iterator[bytes]:
    """Yield one zlib stream in parts. Each strip is packed by the library that suits it."""
    yield _ZLIB_HEADER
    checksum, last, packed = 1, b"", b""
    for strip in _filtered_strips(image):
        data = strip.tobytes()
        if data != last:  # The empty strips around a subject are all alike.
            packer: Any = isal_zlib.compressobj(1, wbits=_BARE)
            if cv2.countNonZero(strip) < _SPARSE * strip.size:  # ISA-L wastes space on long runs.
                packer = zlib.compressobj(wbits=_BARE, strategy=zlib.Z_RLE)
            last, packed = data, packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)
        checksum = isal_zlib.adler32(data, checksum)
        yield packed
    yield _LAST_BLOCK + struct.pack(">I", checksum)


def _filtered_strips(image: Image.Image) -> Iterator[Bytes]:
    (width, height), channels = image.size, len(image.mode)
    step = max(1, _STRIP_BYTES // (width * channels))
    for top in range(0, height, step):
        # Pillow fills what lies above and to the left with zeros, as PNG takes it to be.
        strip = np.asarray(image.crop((-1, top - 1, width, min(top + step, height))))
        rows = strip.reshape(len(strip), -1)
        filtered = np.zeros((len(rows) - 1, 1 + width * channels), np.uint8)
        filtered[:, 0] = _PAETH
        first, _, count, _ = cv2.boundingRect(rows)
        if count:  # The zeros around a cut-out filter to zeros, from one pixel after it.
            part = rows[:, first - channels : first + count + channels]
            guess = _paeth(part[1:, :-channels], part[:-1, channels:], part[:-1, :-channels])
            out = filtered[:, 1 + first - channels :][:, : guess.shape[1]]
            np.subtract(part[1:, channels:], guess, out=out)
        yield filtered


def _paeth(left: Bytes, above: Bytes, corner: Bytes) -> Bytes:
    """Return whichever is nearest to left + above - corner, the first on a tie."""
    to_left, to_above = cv2.absdiff(above, corner), cv2.absdiff(left, corner)
    to_corner = cv2.absdiff(to_left, to_above)
    same_way = (left >= corner) == (above >= corner)
    cv2.add(to_left, to_above, to_corner, same_way.view(np.uint8))  # Saturating changes no choice.
    guess = corner.copy()
    cv2.copyTo(above, (to_above <= to_corner).view(np.uint8), guess)
    cv2.copyTo(left, (to_left <= cv2.min(to_above, to_corner)).view(np.uint8), guess)
    return guess
