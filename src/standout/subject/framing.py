"""Rendering: a window at a size, a cut-out on its canvas, and the map over the photo."""

import cv2
import numpy as np
from PIL import Image, ImageColor

from standout.arrays import Bytes, SaliencyMap, Size
from standout.errors import UsageError, require
from standout.images import MAX_PIXELS, Photo
from standout.subject.box import Box
from standout.vision.scaling import scaled

Colour = str | tuple[int, ...]


def to_rgba(colour: Colour) -> tuple[int, ...]:
    """Return a CSS colour, `transparent`, or three or four levels, as four levels."""
    try:
        named = {"transparent": "#00000000"}.get(colour, colour) if isinstance(colour, str) else ""
        levels = ImageColor.getrgb(named) if named else tuple(bytes(iter(colour)))  # type: ignore[arg-type]
        require(len(levels) in (3, 4) and max(levels) <= 255, "not a colour")
    except (ValueError, TypeError):
        raise UsageError(f"{colour!r} is not a colour; try white or '#ff8800'") from None
    return (*levels, 255)[:4]


def check_size(size: Size) -> None:
    """Refuse a size that no output can have."""
    require(
        np.shape(size) == (2,)
        and all(isinstance(side, int | np.integer) and side > 0 for side in size),
        f"a size is two whole numbers above 0, not {size}",
    )
    require(
        size[0] * size[1] <= MAX_PIXELS,
        f"{size[0]} x {size[1]} is over the limit of {MAX_PIXELS:,} pixels",
    )


def within(window: Box, size: Size) -> Box:
    """Return the part of a window that lies inside a picture."""
    left, top, right, bottom = window
    return Box(max(left, 0), max(top, 0), min(right, size[0]), min(bottom, size[1]))


def render_window(photo: Photo, window: Box, size: Size, background: Colour | None) -> Image.Image:
    """Return the window at the size, decoding no more than that needs, and padded if it must be."""
    check_size(size)
    visible = within(window, photo.size)
    pixels, place = photo.region(visible, at_least=scaled(photo.size, size[0] / window.width))
    inner = (
        max(1, round(size[0] * visible.width / window.width)),
        max(1, round(size[1] * visible.height / window.height)),
    )
    image = _resample(Image.fromarray(pixels), inner, tuple(place))
    if inner != tuple(size) and not background and image.mode == "RGB":
        background = "white"
    return on_canvas(image, size, background)


def frame_cutout(
    image: Image.Image, trim: bool, margin: float, canvas: Size | None, background: Colour | None
) -> Image.Image:
    """Trim a cut-out, leave a margin around it, fit it to a canvas and put it over a colour."""
    require(0 <= margin < 0.5, f"margin must be from 0 to under 0.5, not {margin}")
    if trim or margin or canvas:
        image = image.crop(image.getbbox())
    if canvas:
        check_size(canvas)
        border = 2 * margin * min(canvas)
        factor = min((room - border) / side for room, side in zip(canvas, image.size, strict=True))
        image = _resample(image, scaled(image.size, factor))
    else:
        border = 2 * round(margin * max(image.size))
        canvas = image.width + int(border), image.height + int(border)
        check_size(canvas)
    framed = on_canvas(image, canvas, background)
    return framed if framed.mode == "RGBA" else framed.convert("RGBA")


def on_canvas(image: Image.Image, size: Size, background: Colour | None) -> Image.Image:
    """Centre an image on a canvas, which is transparent unless it is given a colour."""
    if image.size == tuple(size) and not background:
        return image
    colour = to_rgba(background or "transparent")
    corner = (size[0] - image.width) // 2, (size[1] - image.height) // 2
    if colour[3] == 255:
        canvas = Image.new("RGB", size, colour[:3])
        canvas.paste(image, corner, image if image.mode == "RGBA" else None)
    else:
        canvas = Image.new("RGBA", size, colour)
        canvas.alpha_composite(image.convert("RGBA"), corner)
    return canvas


def heat_overlay(pixels: Bytes, saliency: SaliencyMap) -> Image.Image:
    """Return the photo blended with its map in false colour."""
    heat = cv2.applyColorMap(cv2.convertScaleAbs(saliency, alpha=255), cv2.COLORMAP_INFERNO)
    cv2.cvtColor(heat, cv2.COLOR_BGR2RGB, heat)
    return Image.fromarray(cv2.addWeighted(heat, 0.5, pixels[..., :3], 0.5, 0, heat))


def _resample(image: Image.Image, size: Size, box: tuple[float, ...] | None = None) -> Image.Image:
    return image.resize(size, Image.Resampling.LANCZOS, box, reducing_gap=2)  # type: ignore[arg-type]
