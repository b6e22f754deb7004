"""Each frame's picture. The stages are a photo's; only the framing looks at the whole clip."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from tempfile import TemporaryFile

import numpy as np
from PIL import Image

from standout.arrays import Bytes, Size
from standout.box import Box, union
from standout.images import Photo
from standout.options import Crop, Cutout, Output
from standout.subject.canvas import render_crop
from standout.subject.composing import compose
from standout.subject.transparency import visible_box
from standout.video.camera import follow
from standout.video.clips import Clip, Stamp
from standout.video.detection import FrameResult
from standout.video.pipeline import stage

type Pictures = Iterator[tuple[Image.Image, Stamp]]


@dataclass(frozen=True)
class Painter:
    """Makes the pictures of one clip."""

    clip: Clip
    detect: Callable[[Iterable[Photo]], Iterable[FrameResult]]
    workers: int | None
    even: bool
    """Whether a crop that may choose its size takes even sides, which more players show."""

    def pictures(self, output: Output) -> Pictures:
        """Yield each frame's picture with its stamp."""
        if isinstance(output, Crop):
            return self._crops(output)
        if not isinstance(output, Cutout):
            return self._each(lambda result: result.render(output))
        if output.trims:
            return self._trimmed(output)
        return self._each(lambda r: _cutout(r.photo, r.matte, visible_box(r.alpha()), output))

    def _each[T](self, draw: Callable[[FrameResult], T]) -> Iterator[tuple[T, Stamp]]:
        stamps: deque[Stamp] = deque()

        def photos() -> Iterator[Photo]:
            for photo, stamp in self.clip.frames():
                stamps.append(stamp)
                yield photo

        results = self.detect(photos())
        for made in stage(draw, results, self.workers, lambda one: one.photo.pixel_count):
            yield made, stamps.popleft()

    def _again[T](self, plans: Iterable[T], draw: Callable[[Photo, T], Image.Image]) -> Pictures:
        """Framing is known only after later frames, so frames are read again rather than held."""

        def paint(item: tuple[T, tuple[Photo, Stamp]]) -> tuple[Image.Image, Stamp]:
            plan, (photo, stamp) = item
            return draw(photo, plan), stamp

        items = zip(plans, self.clip.frames(), strict=False)
        return stage(paint, items, self.workers, lambda item: item[1][0].pixel_count)

    def _crops(self, crop: Crop) -> Pictures:
        def draw(photo: Photo, window: Box) -> Image.Image:
            # The size is the same for all shots, however close each one is.
            size = width, height = replace(crop, pad=False).largest(photo.size)
            if self.even and not crop.size:
                size = width - width % 2 or 1, height - height % 2 or 1
                if (window.width, window.height) == (width, height):  # Drop a row; do not scale.
                    window = Box(*window[:2], window.left + size[0], window.top + size[1])
            return render_crop(photo, window, crop, size)

        results = self.detect(self.clip.photos())
        return self._again(follow(results, crop, float(self.clip.rate)), draw)

    def _trimmed(self, cutout: Cutout) -> Pictures:
        """One box holds the subject throughout, so that it neither jumps nor changes its size."""
        boxes: dict[Size, Box] = {}

        def measure(result: FrameResult) -> tuple[Size, Box | None, bytes]:
            return (
                result.size,
                visible_box(result.alpha()),
                zlib.compress(result.matte.tobytes(), 1),
            )

        def draw(photo: Photo, packed: bytes) -> Image.Image:
            matte = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(photo.size[::-1])
            return _cutout(photo, matte, boxes.get(photo.size), cutout)

        with TemporaryFile() as mattes:
            for (size, box, packed), _ in self._each(measure):
                mattes.write(len(packed).to_bytes(8) + packed)
                if box:
                    boxes[size] = union([box, boxes.get(size, box)])
            mattes.seek(0)
            yield from self._again(
                iter(lambda: mattes.read(int.from_bytes(mattes.read(8))), b""), draw
            )


def _cutout(photo: Photo, matte: Bytes, box: Box | None, cutout: Cutout) -> Image.Image:
    """A frame without a subject is all background."""
    return compose(photo, matte, box or Box(0, 0, *photo.size), cutout)
