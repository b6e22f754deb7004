"""From a video file to upright RGB frames with square pixels, and their times."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorPrimaries, ColorTrc, VideoReformatter

from standout.arrays import Array
from standout.errors import ImageError
from standout.images import MAX_PIXELS, Photo, read
from standout.video.clips import DEFAULT_FPS, Clip, Stamp

_UNSTATED = 2  # FFmpeg's code for a colour matrix that a file does not state.
_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
_WIDE_GAMUT = (ColorPrimaries.BT2020, ColorPrimaries.SMPTE431, ColorPrimaries.SMPTE432)
_STATE_THEIR_LENGTH = {"mov", "matroska"}
_SHORTFALL = 0.25  # Seconds by which a whole file may end before it says it does.
# Before 19, which needs Python 3.12, PyAV refuses tags that are not UTF-8 unless told otherwise.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__ < "19" else {}


class VideoFile(Clip):
    """The main video stream of a file."""

    def __init__(self, path: Path) -> None:
        self.path, self.files = path, [path]
        with opened(path) as container:
            stream = _main_stream(container)
            self.rate = Fraction(stream.average_rate or stream.guessed_rate or DEFAULT_FPS)
            self.tick = Fraction(stream.time_base or 1 / self.rate)
            self.count = stream.frames or None

    def frames(self) -> Iterator[tuple[Photo, Stamp]]:
        usual = max(1, round(1 / (self.rate * self.tick)))
        with opened(self.path) as container:
            stream = _main_stream(container)
            zero = round(origin(container) / self.tick)
            # AVI stamps frames in the order they are stored, which B-frames are not shown in.
            shuffled = container.format.name == "avi" and stream.codec_context.has_b_frames
            develop, last = None, None
            for index, frame in enumerate(_decode(container, stream)):
                develop = develop or _Developer(frame, stream.sample_aspect_ratio)
                if frame.pts is None or shuffled:
                    start = last.start + last.duration if last else 0
                else:
                    start = max(frame.pts - zero, last.start + 1 if last else 0)
                last = Stamp(f"{index:05}", start, frame.duration or usual)
                yield read(develop(frame), f"{self.path}, frame {index}"), last
            if last is None:
                raise _Broken("it has no frames")


class _Broken(Exception):
    """What is wrong with a file that FFmpeg itself does not refuse."""


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    """Open a local file, and turn any failure to read it into an ImageError."""
    local = {"protocol_whitelist": "file"}  # A playlist may name addresses.
    try:
        with closing(av.open(path.absolute(), "r", options=local, **_ANY_TAGS)) as it:
            yield it
    except av.FFmpegError as error:
        cause = error.strerror if isinstance(error, OSError) else "damaged, or not a video"
        raise ImageError(f"{path}: {cause}") from error
    except _Broken as error:
        raise ImageError(f"{path}: {error}") from None


def origin(container: InputContainer) -> Fraction:
    """Return the time, in seconds, that counts as zero. A broadcast's clock starts anywhere."""
    broadcast = av.format.Flags.ts_discont in av.format.Flags(container.format.flags)
    return Fraction(container.start_time or 0, av.time_base) if broadcast else Fraction(0)


def _main_stream(container: InputContainer) -> av.VideoStream:
    for stream in container.streams.video:
        if stream.codec_context and not stream.disposition & av.stream.Disposition.attached_pic:
            return stream
    raise _Broken("it has no video that can be decoded")


def _decode(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    """Yield the frames. FFmpeg hides damage and stops quietly at a file's end; we do neither."""
    stream.thread_type = "AUTO"
    end = longest_gap = shown = 0.0
    for packet in container.demux():
        if packet.is_corrupt:
            raise _Broken(f"damaged or cut short after {shown:.1f} s")
        if packet.pts is not None:
            end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        for frame in stream.decode(packet) if packet.stream is stream else ():
            if frame.is_corrupt:
                raise _Broken(f"damaged after {shown:.1f} s")
            time = frame.time or 0.0
            longest_gap, shown = max(longest_gap, time - shown), time
            yield frame
    stated = (container.duration or 0) / av.time_base
    exact = container.format.name.split(",")[0] in _STATE_THEIR_LENGTH
    if exact and stated - end > max(_SHORTFALL, 2 * longest_gap):
        raise _Broken(f"cut short: it ends after {end:.1f} s of {stated:.1f} s")


class _Developer:
    """Turns decoded frames into what a player shows. All get the first one's size."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: Fraction | None) -> None:
        width = first.width
        if pixel_aspect and pixel_aspect != 1:
            width = 2 * max(1, round(width * pixel_aspect / 2))
        if width * first.height > MAX_PIXELS:
            raise _Broken(f"its frames have over {MAX_PIXELS:,} pixels")
        alpha = any(component.is_alpha for component in first.format.components)
        self._options: dict[str, Any] = {"width": width, "height": first.height}
        self._options |= {"format": "rgba" if alpha else "rgb24", "interpolation": "BICUBIC"}
        if first.colorspace == _UNSTATED and (first.width >= 1280 or first.height > 576):
            self._options["src_colorspace"] = "ITU709"  # As players take it.
        if first.color_trc in _HDR or first.color_primaries in _WIDE_GAMUT:
            self._options["dst_color_trc"] = ColorTrc.BT709
            self._options["dst_color_primaries"] = ColorPrimaries.BT709
        matrix = first.side_data.get("DISPLAYMATRIX")
        self._turn = np.frombuffer(bytes(matrix), np.int32)[[0, 1, 3, 4]] if matrix else np.eye(2)
        self._reformatter = VideoReformatter()

    def __call__(self, frame: av.VideoFrame) -> Array:
        pixels = self._reformatter.reformat(frame, **self._options).to_ndarray()
        return upright(pixels, *self._turn.ravel().tolist())


def upright(pixels: Array, a: float, b: float, c: float, d: float) -> Array:
    """Apply the quarter turn or flip that is nearest to (x, y) -> (a x + c y, b x + d y)."""
    if abs(b) > abs(a):
        pixels, a, d = cv2.transpose(pixels), c, b
    if a < 0:
        pixels = cv2.flip(pixels, 1)
    return cv2.flip(pixels, 0) if d < 0 else pixels
