"""How many pixels a request involves, known from the photo's header before any work is done."""

import math
from io import BytesIO

from standout.arrays import Size
from standout.errors import ImageError, require
from standout.images import Photo, read
from standout.images.decoding import open_header
from standout.jobs import CropJob, CutoutJob, Job
from standout.server.limits import MAX_SIDE, MEGA, Limits, Refusal


def open_upload(data: bytes, limits: Limits) -> tuple[Photo, Size]:
    """Return the photo and its size, without decoding it. Only a JPEG's is sure to be upright."""
    limit = _in_words(limits.max_megapixels)
    try:
        photo = read(data, "the photo")
    except ImageError as error:
        if "too many pixels" in str(error):
            raise Refusal(413, f"the photo has too many pixels; {limit}") from None
        raise
    size = photo.size if photo.format in ("JPEG", "MPO") else open_header(BytesIO(data)).size
    if not _fits(size, limits.max_megapixels):
        raise Refusal(413, f"the photo has too many pixels, {size[0]} x {size[1]}; {limit}")
    return photo, size


def output_pixels(job: Job, photo: Size, limits: Limits) -> int:
    """Return the most pixels that the job's picture can have; refuse it if they are too many."""
    width, height = largest_output(job, photo)
    require(
        _fits((width, height), limits.max_output_megapixels),
        f"the output could be {width} x {height}; {_in_words(limits.max_output_megapixels)}",
    )
    return width * height


def largest_output(job: Job, photo: Size) -> Size:
    """Return the size of the job's picture if the subject fills the photo."""
    width, height = photo
    if isinstance(job, CutoutJob):
        options = job.arguments()
        border = 2 * round(options["margin"] * max(photo))
        return options["canvas"] or (width + border, height + border)
    if isinstance(job, CropJob):
        (window,) = job.windows().values()
        if "size" in window:
            return window["size"]
        across = (max if job.pad else min)(width, height * window["aspect"])
        return max(1, round(across)), max(1, round(across / window["aspect"]))
    return photo


def _fits(size: Size, megapixels: float) -> bool:
    return math.prod(size) <= megapixels * MEGA and max(size) <= MAX_SIDE


def _in_words(megapixels: float) -> str:
    return f"the limit is {megapixels:g} megapixels, and {MAX_SIDE:,} pixels a side"
