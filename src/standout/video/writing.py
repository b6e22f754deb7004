"""From pictures and their times to a video file, whole or not at all."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from heapq import merge
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter
from PIL.Image import Image

from standout.arrays import Array, Size
from standout.errors import ImageError, warn
from standout.images import flatten
from standout.storage import atomic_path, remove_unfinished
from standout.threads import available_cores
from standout.video.clips import Clip, Stamp
from standout.video.formats import H264, VP9, Codec, choose_format
from standout.video.pipeline import LARGE, MOST_WORKERS, codec_threads
from standout.video.reading import VideoFile
from standout.video.sound import sound_packets

_RGB, _BT709 = 0, 1  # FFmpeg's codes for colour matrices.
_LAYOUTS = {"L": "gray", "RGB": "rgb24", "RGBA": "rgba"}
_SHORT_LOOK_AHEAD = {H264.name: {"rc-lookahead": "3"}, VP9.name: {"lag-in-frames": "0"}}


def write_video(
    pictures: Iterable[tuple[Image, Stamp]], clip: Clip, path: Path, alpha: bool
) -> int:
    """Write the pictures with the clip's timing and sound; return how many there were."""
    kind, codec = choose_format(path, alpha)
    options = {"movflags": "+faststart"} if kind.muxer in ("mp4", "mov") else {}
    remove_unfinished([path])
    try:
        with (
            atomic_path(path.absolute()) as unfinished,
            av.open(unfinished, "w", kind.muxer, container_options=options) as output,
        ):
            encoder = _Encoder(output, codec, clip, alpha)
            packets = encoder.packets(pictures)
            if isinstance(clip, VideoFile):
                # Merging starts both, so every stream is set up before the first packet goes out.
                packets = merge(packets, sound_packets(clip.path, output, kind), key=itemgetter(0))
            for _, packet in packets:
                output.mux(packet)
    except (av.FFmpegError, OSError) as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from error
    if isinstance(clip, VideoFile) and clip.has_subtitles:
        warn("the clip's subtitles are not copied")
    return encoder.count


class _Encoder:
    """One video stream in BT.709, of the first picture's size."""

    def __init__(self, output: OutputContainer, codec: Codec, clip: Clip, alpha: bool) -> None:
        self._codec, self._clip, self._alpha, self.count = codec, clip, alpha, 0
        rate = clip.rate.limit_denominator(1001) or clip.rate
        self._stream: Any = output.add_stream(codec.name, rate, codec.options, time_base=clip.tick)
        self._reformatter = VideoReformatter()

    def packets(self, pictures: Iterable[tuple[Image, Stamp]]) -> Iterator[tuple[Fraction, Any]]:
        """Yield the encoded pictures with their times."""
        durations = {}
        for picture in chain(pictures, [None]):
            if picture:
                durations[picture[1].start] = picture[1].duration
            for packet in self._stream.encode(picture and self._frame(*picture)):
                packet.duration = durations.pop(packet.pts, 0)
                yield packet.pts * packet.time_base, packet

    def _frame(self, image: Image, stamp: Stamp) -> av.VideoFrame:
        context = self._stream.codec_context
        if not self.count:
            self._set_up(image.size)
        if image.size != self._size:
            raise ImageError(
                f"{self._clip.path}: frame {stamp.stem} differs in size from those before it; "
                "write to a folder instead"
            )
        self.count += 1
        image = flatten(image) if image.mode == "RGBA" and not self._alpha else image
        pixels: Array = np.asarray(image)
        if (context.width, context.height) != image.size:
            below, beside = context.height - image.height, context.width - image.width
            pixels = cv2.copyMakeBorder(pixels, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        frame = self._reformatter.reformat(
            av.VideoFrame.from_ndarray(pixels, _LAYOUTS[image.mode]),
            format=context.pix_fmt,
            dst_colorspace=None if context.colorspace == _RGB else Colorspace.ITU709,
            src_color_range=ColorRange.JPEG,
            dst_color_range=context.color_range,
        )
        frame.pts, frame.time_base = stamp.start, self._clip.tick
        frame.color_trc, frame.color_primaries = context.color_trc, context.color_primaries
        return frame

    def _set_up(self, size: Size) -> None:
        context, self._size = self._stream.codec_context, size
        # The H.264 that all players take has even sides, so the last row or column may repeat.
        context.width, context.height = (side + side % 2 * (self._codec is H264) for side in size)
        context.pix_fmt = self._codec.pixels
        rgb = context.format.is_rgb
        context.colorspace = _RGB if rgb else _BT709
        context.color_range = ColorRange.JPEG if rgb else ColorRange.MPEG
        context.color_trc, context.color_primaries = ColorTrc.BT709, ColorPrimaries.BT709
        pixels = size[0] * size[1]
        context.thread_type, context.thread_count = "AUTO", codec_threads(pixels)
        if pixels > LARGE:  # An encoder holds each frame several times over, so threads share one.
            context.thread_type = "SLICE"
            context.thread_count = min(available_cores(), MOST_WORKERS)
            context.options = context.options | _SHORT_LOOK_AHEAD.get(self._codec.name, {})
