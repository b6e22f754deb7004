"""Ordinary but awkward image files, all made from one clean RGB photo.

Each row says what a reader should make of its file:

same     The upright picture of clean.png, within codec loss. Files with
         several frames or pages are judged by the first one.
works    Other content, to be processed at the given upright width and height.
         Where "looks_like" names a file, the two show the same picture.
refused  Not a usable picture; "cause" says why.
"""

import io
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageDraw, ImageOps

Floats = NDArray[np.float64]
Size = tuple[int, int]

CLEAN = "clean.png"

# What is done to the upright pixels so that each orientation tag restores them.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}

# Linear RGB to XYZ, relative to the D50 white that ICC profiles use.
D50 = np.array([0.9642, 1.0, 0.8249])
SRGB_TO_XYZ = np.array(
    [[0.4361, 0.3851, 0.1430], [0.2225, 0.7169, 0.0606], [0.0139, 0.0971, 0.7139]]
)
ROMM_TO_XYZ = np.array([[0.7977, 0.1352, 0.0313], [0.2880, 0.7119, 0.0001], [0.0, 0.0, 0.8249]])
ROMM_GAMMA = 461 / 256  # 1.8 as a profile stores it
DOT_GAIN = 1.5  # the tagged CMYK file prints darker than its ink values suggest


@dataclass
class Corpus:
    """A folder of files and the manifest rows that describe them."""

    folder: Path
    size: Size
    rows: list[dict[str, object]] = field(default_factory=list)

    def same(self, name: str, data: bytes, note: str) -> None:
        """Add a file that shows the clean picture."""
        width, height = self.size
        self._add(name, data, expect="same", width=width, height=height, note=note)

    def works(
        self,
        name: str,
        data: bytes,
        note: str,
        *,
        size: Size | None = None,
        looks_like: str | None = None,
    ) -> None:
        """Add a file with other content; its size defaults to the clean one's."""
        width, height = size or self.size
        twin = {"looks_like": looks_like} if looks_like else {}
        self._add(name, data, expect="works", width=width, height=height, note=note, **twin)

    def refused(self, name: str, data: bytes, cause: str, note: str) -> None:
        """Add a file that holds no usable picture."""
        self._add(name, data, expect="refused", cause=cause, note=note)

    def _add(self, name: str, data: bytes, **facts: object) -> None:
        (self.folder / name).write_bytes(data)
        self.rows.append({"file": name, **facts})


def encode(image: Image.Image, kind: str, **options: Any) -> bytes:
    """Return the bytes of an image file of the given format."""
    buffer = io.BytesIO()
    if kind == "HEIF":  # Not through Pillow's registry, where it would also serve as a reader.
        pillow_heif.from_pillow(image).save(buffer, **options)
    else:
        image.copy().save(buffer, kind, **options)
    return buffer.getvalue()


def jpeg(image: Image.Image, **options: Any) -> bytes:
    """Return the bytes of a good-quality JPEG."""
    return encode(image, "JPEG", quality=92, **options)


def raw_png(size: Size, depth: int, scanlines: bytes) -> bytes:
    """Return an RGB PNG whose header is not checked against its scanlines."""
    header = struct.pack(">IIBBBBB", *size, depth, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(scanlines), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def to_unit(image: Image.Image) -> Floats:
    """Return 8-bit samples as values from 0 to 1."""
    return np.asarray(image, dtype=np.float64) / 255


def from_unit(values: Floats, mode: str) -> Image.Image:
    """Return values from 0 to 1 as an 8-bit image."""
    samples = np.rint(values.clip(0, 1) * 255).astype(np.uint8)
    return Image.frombytes(mode, (values.shape[1], values.shape[0]), samples.tobytes())


def srgb_to_xyz(rgb: Floats) -> Floats:
    """Convert sRGB values from 0 to 1 to XYZ."""
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ SRGB_TO_XYZ.T, dtype=np.float64)


def xyz_to_lab(xyz: Floats) -> Floats:
    """Convert XYZ to CIELAB."""
    ratio = xyz / D50
    root = np.where(ratio > 216 / 24389, np.cbrt(ratio), ratio * 841 / 108 + 4 / 29)
    x, y, z = np.moveaxis(root, -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def icc_numbers(values: Floats) -> bytes:
    """Return values in the 16.16 fixed-point form of ICC profiles."""
    return bytes(np.rint(values * 65536).astype(">i4").tobytes())


def icc_profile(title: str, signature: bytes, own_tags: dict[bytes, bytes]) -> bytes:
    """Return a version 2 profile; signature is class, colour space and PCS."""
    text = title.encode("ascii") + b"\0"
    tags = {
        b"desc": b"desc" + struct.pack(">4xI", len(text)) + text + bytes(78),
        b"cprt": b"text" + bytes(4) + b"No copyright\0",
        b"wtpt": b"XYZ " + bytes(4) + icc_numbers(D50),
        **own_tags,
    }
    start = 128 + 4 + 12 * len(tags)
    table, body = struct.pack(">I", len(tags)), b""
    for name, data in tags.items():
        table += struct.pack(">4sII", name, start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI12s", start + len(body), 0x02400000, signature)
    header += struct.pack(">6H", 2020, 1, 1, 0, 0, 0) + b"acsp"
    header = header.ljust(68, b"\0") + icc_numbers(D50)
    return header.ljust(128, b"\0") + table + body


def wide_gamut_profile() -> bytes:
    """Return a matrix profile with the ROMM (ProPhoto) primaries and gamma."""
    curve = b"curv" + struct.pack(">4xIH", 1, round(ROMM_GAMMA * 256))
    tags = {}
    for channel, primary in zip((b"r", b"g", b"b"), ROMM_TO_XYZ.T, strict=True):
        tags[channel + b"XYZ"] = b"XYZ " + bytes(4) + icc_numbers(primary)
        tags[channel + b"TRC"] = curve
    return icc_profile("Wide-gamut RGB", b"mntrRGB XYZ ", tags)


def cmyk_profile() -> bytes:
    """Return a lookup-table profile for ideal inks with dot gain."""
    points = 9
    axes = [np.linspace(0, 1, points)] * 4
    inks = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    lab = xyz_to_lab(srgb_to_xyz(((1 - inks[..., :3]) * (1 - inks[..., 3:])) ** DOT_GAIN))
    # Version 2 tables store L* = 100 as 0xFF00 and a* = b* = 0 as 0x8000.
    offset, scale = np.array([0, 128, 128]), np.array([652.8, 256, 256])
    grid = np.rint((lab + offset) * scale).clip(0, 65535)
    ramp = struct.pack(">HH", 0, 65535)
    table = b"mft2" + struct.pack(">4xBBBx", 4, 3, points) + icc_numbers(np.eye(3))
    table += struct.pack(">HH", 2, 2) + ramp * 4 + grid.astype(">u2").tobytes()
    return icc_profile("Dot-gain CMYK", b"scnrCMYKLab ", {b"A2B0": table + ramp * 3})


def separate(rgb: Floats) -> Image.Image:
    """Return a CMYK image in which black ink carries half of the grey."""
    black = (1 - rgb.max(axis=-1, keepdims=True)) / 2
    return from_unit(np.concatenate([1 - rgb / (1 - black), black], axis=-1), "CMYK")


def oriented(photo: Image.Image, tag: int) -> tuple[Image.Image, bytes]:
    """Return the stored pixels and the EXIF block for one orientation."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = tag
    stored = photo.transpose(STORED_AS[tag]) if tag in STORED_AS else photo
    return stored, exif.tobytes()


def add_orientations(out: Corpus, photo: Image.Image) -> None:
    """Add files whose pixels are stored turned or mirrored."""
    for tag in range(1, 9):
        stored, exif = oriented(photo, tag)
        out.same(f"exif_{tag}.jpg", jpeg(stored, exif=exif), f"EXIF orientation {tag}")
    stored, exif = oriented(photo, 6)
    out.same("exif_6.tif", encode(stored, "TIFF", exif=exif), "TIFF orientation 6")
    out.same(
        "exif_6.heic",
        encode(stored, "HEIF", exif=exif, quality=90),
        "turned by the container and tagged in EXIF too; must be turned only once",
    )


def add_colour_spaces(out: Corpus, photo: Image.Image) -> None:
    """Add CMYK and wide-gamut files."""
    rgb = to_unit(photo)
    out.works(
        "cmyk_untagged.jpg",
        jpeg(separate(rgb)),
        "Adobe CMYK without a profile; tints depend on the reader, never a negative",
    )
    out.same(
        "cmyk_icc.jpg",
        jpeg(separate(rgb ** (1 / DOT_GAIN)), icc_profile=cmyk_profile()),
        "CMYK with a profile; too light if the profile is ignored",
    )
    linear = (srgb_to_xyz(rgb) @ np.linalg.inv(ROMM_TO_XYZ).T).clip(0, 1)
    wide = from_unit(linear ** (1 / ROMM_GAMMA), "RGB")
    out.same(
        "wide_gamut_icc.jpg",
        jpeg(wide, icc_profile=wide_gamut_profile(), subsampling=0),
        "ProPhoto primaries; dull and dark if the profile is ignored",
    )


def add_depths(out: Corpus, photo: Image.Image) -> None:
    """Add grey, deep, floating-point and 1-bit files."""
    grey = photo.convert("L")
    unit = to_unit(grey)
    out.works("grey_8bit.png", encode(grey, "PNG"), "one 8-bit channel")
    grey16 = Image.fromarray(np.rint(unit * 65535).astype(np.uint16))
    grey12 = Image.fromarray(np.rint(unit * 4095).astype(np.uint16))
    floats = Image.fromarray(unit.astype(np.float32))
    for name, data, note in [
        ("grey_16bit.png", encode(grey16, "PNG"), "white if clipped to 8 bits"),
        ("grey_16bit.tif", encode(grey16, "TIFF"), "white if clipped to 8 bits"),
        (
            "grey_12_in_16.tif",
            encode(grey12, "TIFF"),
            "0 to 4095; dark if not stretched",
        ),
        (
            "grey_float.tif",
            encode(floats, "TIFF"),
            "0.0 to 1.0; black if cast to bytes",
        ),
    ]:
        out.works(name, data, note, looks_like="grey_8bit.png")

    # The low byte differs from the high one, so a byte-order slip shows.
    deep = (np.asarray(photo, dtype=np.uint16) * 256 + 128).astype(">u2")
    scanlines = b"".join(b"\0" + row.tobytes() for row in deep)
    out.same("rgb_16bit.png", raw_png(photo.size, 16, scanlines), "48 bits a pixel")
    out.works("bilevel.png", encode(photo.convert("1"), "PNG"), "1-bit, dithered")


def add_palette_and_alpha(out: Corpus, photo: Image.Image) -> None:
    """Add indexed files and files where only an off-centre oval is visible."""
    out.same("palette.png", encode(photo.quantize(256), "PNG"), "256 indexed colours")

    width, height = photo.size
    alpha = Image.new("L", photo.size, 0)
    oval = (width * 0.55, height * 0.2, width * 0.95, height * 0.8)
    ImageDraw.Draw(alpha).ellipse(oval, fill=255)

    # Loud blocks of colour, a decoy for any reader that drops the alpha channel.
    blocks = np.random.default_rng(0).integers(0, 2, (12, 12, 3)).astype(np.float64)
    garbage = from_unit(blocks, "RGB").resize(photo.size, Image.Resampling.NEAREST)
    white = Image.new("RGB", photo.size, "white")

    def over(hidden: Image.Image, mode: str) -> bytes:
        image = Image.composite(photo, hidden, alpha).convert(mode)
        image.putalpha(alpha)
        return encode(image, "PNG")

    twin = "rgba_white_hidden.png"
    out.works(twin, over(white, "RGB"), "white under alpha 0")
    out.works(
        "rgba_garbage_hidden.png",
        over(garbage, "RGB"),
        "garbage colour under alpha 0, which must not affect any result",
        looks_like=twin,
    )
    out.works("grey_alpha.png", over(garbage, "L"), "LA, garbage under alpha 0")

    indexed = photo.quantize(255)
    colours = (indexed.getpalette() or [])[: 255 * 3]
    indexed.putpalette(bytes(colours).ljust(255 * 3, b"\0") + b"\xff\x00\xff")
    indexed.paste(255, mask=ImageOps.invert(alpha))
    out.works(
        "palette_transparent.png",
        encode(indexed, "PNG", transparency=255),
        "the transparent index is magenta",
        looks_like=twin,
    )


def add_containers(out: Corpus, photo: Image.Image) -> None:
    """Add other formats, and files with more than one picture inside."""
    out.same("progressive.jpg", jpeg(photo, progressive=True), "progressive JPEG")
    out.same("bitmap.bmp", encode(photo, "BMP"), "24-bit BMP")
    out.same("lossy.webp", encode(photo, "WEBP", quality=92), "lossy WebP")
    out.same("av1.avif", encode(photo, "AVIF", quality=90, speed=8), "AVIF")
    out.same("hevc.heic", encode(photo, "HEIF", quality=90), "HEIC, as phones write")
    out.same(
        "trailing_bytes.jpg",
        jpeg(photo) + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 16,
        "data after the end marker, as in a motion photo",
    )
    later = [ImageOps.flip(photo), ImageOps.invert(photo)]
    stacks: list[tuple[str, str, dict[str, Any]]] = [
        ("animated.gif", "GIF", {"duration": 200, "loop": 0}),
        ("multipage.tif", "TIFF", {"compression": "tiff_lzw"}),
        ("multi_picture.mpo", "MPO", {"quality": 92}),
    ]
    for name, kind, options in stacks:
        frames = [frame.copy() for frame in later]
        data = encode(photo, kind, save_all=True, append_images=frames, **options)
        out.same(name, data, "three pictures, of which the first is the photo")


def add_names(out: Corpus, photo: Image.Image) -> None:
    """Add sound files under inconvenient names."""
    as_jpeg, as_png = jpeg(photo), encode(photo, "PNG")
    out.same("really_png.jpg", as_png, "PNG data under a JPEG extension")
    out.same("UPPER_CASE.JPG", as_jpeg, "upper-case extension")
    out.same("no_extension", as_jpeg, "JPEG data without an extension")
    out.same("café 写真 (1).jpg", as_jpeg, "spaces and non-ASCII letters")
    out.same("copy.v2 [1]", as_jpeg, "a dot and glob brackets, but no extension")
    out.same("same_stem.jpg", as_jpeg, "its output must not replace same_stem.png's")
    out.same("same_stem.png", as_png, "its output must not replace same_stem.jpg's")


def add_shapes(out: Corpus, photo: Image.Image) -> None:
    """Add framed, blank, tiny, thin and very large pictures."""
    bar = max(photo.size) // 5
    letterboxed = ImageOps.expand(photo, (0, bar), "black")
    framed = ImageOps.expand(photo, bar, "white")

    tile = ImageOps.contain(photo, (12000, 300))
    panorama = Image.new("RGB", (12000, 300))
    for left in range(0, panorama.width, tile.width):
        panorama.paste(tile, (left, 0))
        tile = ImageOps.mirror(tile)

    inset = f"the photo is {photo.width}x{photo.height}, top-left corner at"
    for name, image, note in [
        ("letterboxed.jpg", letterboxed, f"black bars; {inset} (0, {bar})"),
        ("white_framed.jpg", framed, f"white frame; {inset} ({bar}, {bar})"),
        ("constant.png", Image.new("RGB", photo.size, "steelblue"), "nothing salient"),
        ("tiny_1x1.png", photo.resize((1, 1)), "a single pixel"),
        ("tiny_2x3.png", photo.resize((2, 3)), "smaller than most filter kernels"),
        ("thin_1x4000.png", photo.resize((1, 4000)), "width rounds to 0 when scaled"),
        ("panorama_12000x300.jpg", panorama, "40 times as wide as it is high"),
        ("large_48mp.jpg", ImageOps.fit(photo, (8000, 6000)), "48 megapixels"),
    ]:
        data = jpeg(image) if name.endswith(".jpg") else encode(image, "PNG")
        out.works(name, data, note, size=image.size)


def add_broken(out: Corpus, photo: Image.Image) -> None:
    """Add files that must be refused with a clear cause."""
    whole = jpeg(photo)
    out.refused("empty.jpg", b"", "empty", "zero bytes")
    out.refused(
        "text.jpg",
        b"<html><body><h1>404 Not Found</h1></body></html>\n",
        "not an image",
        "an error page saved in place of a download",
    )
    out.refused("truncated.jpg", whole[: len(whole) // 2], "truncated", "second half missing")
    out.refused(
        "declares_60000x60000.png",
        raw_png((60000, 60000), 8, bytes(1 + 60000 * 3)),
        "too many pixels",
        "the header declares 3.6 gigapixels; the data holds one row",
    )


def write_corpus(photo: Image.Image, folder: Path) -> list[dict[str, object]]:
    """Write the files and return their rows."""
    out = Corpus(folder, photo.size)
    out.same(CLEAN, encode(photo, "PNG"), "the reference")
    for add in (
        add_orientations,
        add_colour_spaces,
        add_depths,
        add_palette_and_alpha,
        add_containers,
        add_names,
        add_shapes,
        add_broken,
    ):
        add(out, photo)
    return out.rows
