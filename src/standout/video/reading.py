"""From a video file to upright RGB frames with square pixels, and their times."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from standout.errors import ImageError
from standout.images import MAX_PIXELS, Photo, read
from standout.video.clips import DEFAULT_FPS, Clip, Stamp
from standout.video.deinterlacing import deinterlaced
from standout.video.developing import Developer, borders_of
from standout.video.pipeline import codec_threads

_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own drop the alpha.
_STATE_THEIR_LENGTH = {"mov", "matroska"}
_SHORTFALL = 0.25  # Seconds by which a whole file may end before it says it does.


class VideoFile(Clip):
    """The main video stream of a file."""

    def __init__(self, path: Path) -> None:
        self.path, self.files = path, [path]
        with opened(path) as container:
            stream = _main_stream(container)
            rate = stream.average_rate or stream.guessed_rate or DEFAULT_FPS
            self.rate = Fraction(rate.numerator, rate.denominator)
            tick = stream.time_base or 1 / self.rate
            self.tick = Fraction(tick.numerator, tick.denominator)
            self.count = stream.frames or None
            self.taken = container.metadata.get("creation_time")
            self.has_subtitles = bool(container.streams.subtitles)
            self._borders = borders_of(container, stream)

    def frames(self) -> Iterator[tuple[Photo, Stamp]]:
        usual = max(1, round(1 / (self.rate * self.tick)))
        with opened(self.path) as container:
            stream = _main_stream(container)
            zero = round(origin(container) / self.tick)
            # AVI stamps frames in the order they are stored, which B-frames are not shown in.
            shuffled = container.format.name == "avi" and stream.codec_context.has_b_frames
            develop, last = self._developer(), None
            decoded = deinterlaced(_decode(container, stream, _decoder(stream)))
            for index, frame in enumerate(decoded):
                if frame.pts is None or shuffled:
                    start = last.start + last.duration if last else 0
                else:
                    start = max(frame.pts - zero, last.start + 1 if last else 0)
                last = Stamp(f"{index:05}", start, frame.duration or usual)
                yield read(develop(frame), f"{self.path}, frame {index}"), last

    def _developer(self) -> Developer:
        """Only a frame from the stream's own decoder carries the container's turn."""
        with opened(self.path) as container:
            stream = _main_stream(container)
            if (first := next(_decode(container, stream, stream.codec_context), None)) is None:
                raise _Broken("it has no frames")
            developer = Developer(first, stream, self._borders)
            if developer.pixel_count > MAX_PIXELS:
                raise _Broken(f"its frames have over {MAX_PIXELS:,} pixels")
            return developer


class _Broken(Exception):
    """What is wrong with a file that FFmpeg itself does not refuse."""


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    """Open a local file, and turn any failure to read it into an ImageError."""
    local = {"protocol_whitelist": "file"}  # A playlist may name addresses.
    try:
        with closing(av.open(path.absolute(), "r", options=local)) as it:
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


def _decoder(stream: av.VideoStream) -> av.VideoCodecContext:
    """Return a decoder that gives the stream's alpha too."""
    own = stream.codec_context
    decoder: Any = own
    tags = {key.lower(): value for key, value in stream.metadata.items()}
    if own.name in _ALPHA_DECODERS and tags.get("alpha_mode") == "1":
        decoder = av.VideoCodecContext.create(_ALPHA_DECODERS[own.name], "r")
        decoder.color_trc, decoder.color_primaries = own.color_trc, own.color_primaries
    decoder.thread_type, decoder.thread_count = "AUTO", codec_threads(own.width * own.height)
    return decoder


def _decode(
    container: InputContainer, stream: av.VideoStream, decoder: av.VideoCodecContext
) -> Iterator[av.VideoFrame]:
    """Yield the frames. FFmpeg hides damage and stops quietly at a file's end; we do neither."""
    end = longest_gap = shown = 0.0
    for packet in container.demux():
        if packet.is_corrupt:
            raise _Broken(f"damaged or cut short after {shown:.1f} s")
        if packet.pts is not None:
            end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        for frame in decoder.decode(packet) if packet.stream is stream else ():
            if frame.is_corrupt:
                raise _Broken(f"damaged after {shown:.1f} s")
            time = frame.time or 0.0
            longest_gap, shown = max(longest_gap, time - shown), time
            yield frame
    stated = (container.duration or 0) / av.time_base
    exact = container.format.name.split(",")[0] in _STATE_THEIR_LENGTH
    if exact and stated - end > max(_SHORTFALL, 2 * longest_gap):
        raise _Broken(f"cut short: it ends after {end:.1f} s of {stated:.1f} s")
