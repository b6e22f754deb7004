"""A result as a file, which a client sends back so that no network has to run again.

The file is a line of JSON, then one zlib stream: the map in 16 bits, and the matte in 8.
"""

import math
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from isal import isal_zlib
from pydantic import BaseModel, Field, ValidationError

from standout.arrays import Bytes, Method
from standout.detection import Result, is_hurried
from standout.errors import ImageError
from standout.images import Photo
from standout.jobs import Job
from standout.network.heads import MAX_HEADS
from standout.server.limits import MAX_SIDE, Limits
from standout.server.sizes import check_upload
from standout.subject.objects import same_shape
from standout.vision.scaling import resize, size_of

_WHITE = 65_535
_MAX_HEADER = 1 << 16
_MAX_MAP = 2048 * 2048  # No method's map is analysed at more, unless the photo has more.
_DAMAGED = "the result is damaged, or is not one that /v1/result gave"

Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
Share = Annotated[float, Field(ge=0, le=1)]


class Header(BaseModel):
    """All of a result but its pixels."""

    photo: tuple[Side, Side]
    map: tuple[Side, Side]
    heads: list[tuple[Share, Share, Share, Share, Share]] = Field(max_length=MAX_HEADS)
    """Left, top, right, bottom and score."""
    chosen: bool
    coarse: bool


def save(result: Result, chosen: bool) -> bytes:
    """Return the file of a result. `chosen` is whether a choice or a mask made it."""
    saliency = result.subject.saliency
    scored = [(*box, score) for box, score in result.subject.heads.items()][:MAX_HEADS]
    heads = np.reshape(scored, (-1, 5)) / (*result.size, *result.size, 1)
    header = Header(
        photo=result.size,
        map=size_of(saliency),
        heads=heads.tolist(),
        chosen=chosen,
        coarse=result.coarse,
    )
    # A half rounds down, so that every pixel stays on its side of the outline.
    levels = np.ceil(saliency.clip(0, 1).astype(float) * _WHITE - 0.5).astype("<u2")
    pixels = isal_zlib.compress(levels.tobytes() + result.matte.tobytes())
    return header.model_dump_json().encode() + b"\n" + pixels


@dataclass(frozen=True)
class Saved:
    """An uploaded result, of which only the header has been read."""

    header: Header
    packed: bytes

    @classmethod
    def open(cls, data: bytes, limits: Limits) -> Saved:
        """Return a result that is within the limits, without unpacking it."""
        line = data[:_MAX_HEADER].partition(b"\n")[0]
        try:
            header = Header.model_validate_json(line)
        except ValidationError:
            raise ImageError(_DAMAGED) from None
        check_upload(header.photo, "the result", limits)
        if math.prod(header.map) > max(_MAX_MAP, math.prod(header.photo)):
            raise ImageError(_DAMAGED)
        return cls(header, data[len(line) + 1 :])

    @property
    def pixel_count(self) -> int:
        """The pixels that unpacking gives."""
        return math.prod(self.header.photo) + math.prod(self.header.map)

    def restore(self, photo: Photo, hurried: bool) -> Result:
        """Return the result for its photo, or for a copy of that at another size."""
        header = self.header
        if not same_shape(header.photo, photo.size):
            sizes = (*header.photo, *photo.size)
            raise ImageError("the result is of a {} x {} photo, not of {} x {}".format(*sizes))
        split = 2 * math.prod(header.map)
        pixels = self._unpacked(split + math.prod(header.photo))
        saliency = pixels[:split].view("<u2").reshape(header.map[::-1]).astype(np.float32)
        saliency /= _WHITE
        heads = np.reshape(header.heads, (-1, 5))
        heads = heads[((heads[:, 2:4] - heads[:, :2]) * photo.size > 0.5).all(axis=1)]
        result = Result(
            photo, saliency, heads, chosen=header.chosen, hurried=hurried, coarse=header.coarse
        )
        result.matte = resize(pixels[split:].reshape(header.photo[::-1]), photo.size)
        return result

    def _unpacked(self, length: int) -> Bytes:
        stream = isal_zlib.decompressobj()
        try:
            pixels = stream.decompress(self.packed, length + 1)
        except isal_zlib.error:  # type: ignore[misc]  # Its stub calls the class an instance.
            raise ImageError(_DAMAGED) from None
        if len(pixels) != length or not stream.eof:
            raise ImageError(_DAMAGED)
        return np.frombuffer(bytearray(pixels), np.uint8)


@dataclass(frozen=True)
class Resumed(Job):
    """A job that starts from an uploaded result instead of running a method."""

    saved: Saved = field(kw_only=True)

    def detect(self, photo: Photo, method: Method) -> Result:
        return self.saved.restore(photo, is_hurried(method))
