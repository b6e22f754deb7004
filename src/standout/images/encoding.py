"""From pixels to a file's bytes. Outputs are sRGB and carry no metadata."""

import zlib
from io import BytesIO
from pathlib import PurePath
from typing import Any

from PIL import Image

from standout.errors import UsageError, require

FORMATS = {
    "png": "PNG",
    "jpg": "JPEG",
    "jpeg": "JPEG",
    "webp": "WEBP",
    "avif": "AVIF",
    "tif": "TIFF",
    "tiff": "TIFF",
    "bmp": "BMP",
    "gif": "GIF",
}
"""Pillow's name for the format of each extension that can be written."""

_OPAQUE = ("JPEG", "BMP")
_LONGEST_SIDE = {"JPEG": 65500, "WEBP": 16383, "AVIF": 32768, "GIF": 65535}
_OPTIONS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_type": zlib.Z_RLE},  # On photos, as small as the default and much quicker.
    "JPEG": {"quality": 90},
    "WEBP": {"quality": 90},
    "AVIF": {"quality": 75, "speed": 8, "max_threads": 1},
    "TIFF": {"compression": "tiff_adobe_deflate"},
}


def format_of(extension: str) -> str:
    """Return the format that an extension, with or without its dot, stands for."""
    key = extension.lower().removeprefix(".")
    require(key in FORMATS, f"cannot write {extension!r}; the formats are {', '.join(FORMATS)}")
    return FORMATS[key]


def extension_like(name: str) -> str:
    """Return the extension that keeps a file's format, or comes closest where we only read it."""
    extension = PurePath(name).suffix.lower().removeprefix(".")
    if extension in FORMATS:
        return extension
    return "jpg" if extension not in ("ico", "psd", "qoi", "tga", "ppm", "pgm", "pbm") else "png"


def flatten(image: Image.Image, colour: str | tuple[int, ...] = "white") -> Image.Image:
    """Return an RGBA image as RGB, over a colour."""
    canvas = Image.new("RGB", image.size, colour)
    canvas.paste(image, mask=image)
    return canvas


def encode(image: Image.Image, extension: str, quality: int | None = None) -> bytes:
    """Return the file's bytes. A format without transparency gets a white background."""
    kind = format_of(extension)
    if max(image.size) > _LONGEST_SIDE.get(kind, 2**31):
        raise UsageError(f"{kind} holds at most {_LONGEST_SIDE[kind]} pixels a side; use PNG")
    if image.mode == "RGBA" and kind in _OPAQUE:
        image = flatten(image)
    elif image.mode == "RGBA" and kind == "GIF":
        image = _with_hard_edges(image)
    options = dict(_OPTIONS.get(kind, {}))
    if quality is not None and "quality" in options:
        options["quality"] = quality
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def _with_hard_edges(image: Image.Image) -> Image.Image:
    """A GIF's pixel is opaque or absent. Left to Pillow, even the faintest would be opaque."""
    solid = image.getchannel("A").point(lambda alpha: 255 * (alpha >= 128))
    hard = Image.new("RGBA", image.size)
    hard.paste(image.convert("RGB"), mask=solid)
    return hard
