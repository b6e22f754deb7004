"""Taking a file's sound over to another, in step with the frames."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer

from standout.errors import ImageError
from standout.video.formats import Format
from standout.video.reading import opened, origin

_RATE = 48_000
_JITTER, _LONGEST_SILENCE = _RATE // 50, 60 * _RATE  # In samples.
_BITS_A_CHANNEL = 96_000
_LEAD_IN = 0.1  # Seconds before zero that a decoder may need; a trimmed clip can hold many more.
_RARE_AAC = ("Main", "SSR", "LTP", "LD", "ELD", "xHE-AAC")  # Not every browser plays these.


def sound_packets(
    source: Path, output: OutputContainer, kind: Format
) -> Generator[tuple[Fraction, Any]]:
    """Add a stream for each of the source's sound tracks, then yield their packets with times."""
    with opened(source) as container:
        # A broadcast can list a track that never sounds.
        tracks = [
            one
            for one in container.streams.audio
            if one.codec_context and one.codec_context.channels
        ]
        transfers: dict[int, _Copy | _Encode] = {}
        for track in tracks:
            transfer = (
                _Copy(track, output) if _is_kept(track, kind) else _Encode(track, output, kind)
            )
            if track.language:  # No other metadata is copied: it may say where the clip was shot.
                transfer.stream.metadata["language"] = track.language
            transfers[track.index] = transfer
        zero = origin(container)
        for packet in container.demux(tuple(tracks)) if tracks else ():
            shift = round(zero / packet.time_base)
            packet.pts = None if packet.pts is None else packet.pts - shift
            packet.dts = None if packet.dts is None else packet.dts - shift
            for ready in transfers[packet.stream_index](packet):
                yield (ready.pts or 0) * ready.time_base, ready


def _is_kept(track: av.AudioStream, kind: Format) -> bool:
    name = track.codec_context.codec.canonical_name
    return name in kind.audio_kept and track.profile not in _RARE_AAC


class _Copy:
    """Passes a track's packets on as they are."""

    def __init__(self, track: av.AudioStream, output: OutputContainer) -> None:
        self.stream: Any = output.add_stream_from_template(track)
        # From PyAV 19 a trim also counts as padding, so players would skip it a second time.
        if getattr(track.codec_context, "initial_padding", 0) > _LEAD_IN * track.codec_context.rate:
            self.stream.codec_context.initial_padding = 0  # type: ignore[attr-defined, unused-ignore]

    def __call__(self, packet: Any) -> Iterator[Any]:
        trimmed_away = (packet.pts or 0) * packet.time_base < -_LEAD_IN
        if packet.size and not trimmed_away:  # An empty one marks the end.
            packet.stream = self.stream
            yield packet


class _Encode:
    """Encodes a track again, in mono or stereo. Its own layout and rate may change on the way."""

    def __init__(self, track: av.AudioStream, output: OutputContainer, kind: Format) -> None:
        channels = min(track.codec_context.channels, 2)
        layout, bits = "mono" if channels == 1 else "stereo", channels * _BITS_A_CHANNEL
        self.stream: Any = output.add_stream(
            kind.audio_encoder, _RATE, layout=layout, bit_rate=bits
        )
        self._layout = layout
        self._resampler, self._source = av.AudioResampler(), track.container.name
        self._clock, self._begun = 0, False
        self._form: tuple[object, ...] = ()

    def __call__(self, packet: Any) -> Iterator[Any]:
        frames = []
        with suppress(av.InvalidDataError):  # Like players, skip the packet that a recording cut.
            frames = packet.decode()
        for frame in frames:
            if (form := (frame.format.name, frame.layout.name, frame.rate)) != self._form:
                yield from self._encoded(None)
                self._form = form
                self._resampler = av.AudioResampler("fltp", self._layout, _RATE)
            yield from self._encoded(frame)
        if not packet.size:
            yield from self._encoded(None)
            yield from self.stream.encode(None)

    def _encoded(self, frame: av.AudioFrame | None) -> Iterator[Any]:
        """Players count samples. To stay in step, fill each gap, and drop what overlaps."""
        for part in self._resampler.resample(frame):
            start = self._clock if part.time is None else round(part.time * _RATE)
            gap = start - self._clock
            if not self._begun or gap > _LONGEST_SILENCE:
                self._clock, self._begun = start, True
            elif gap < -_RATE:
                raise ImageError(f"{self._source}: its clock jumps back; it may be several clips")
            elif gap < -_JITTER:
                continue
            elif gap > _JITTER:
                silence = np.zeros((part.layout.nb_channels, gap), np.float32)
                yield from self._next(av.AudioFrame.from_ndarray(silence, "fltp", part.layout.name))
            yield from self._next(part)

    def _next(self, frame: av.AudioFrame) -> list[Any]:
        frame.pts, frame.time_base, frame.sample_rate = self._clock, Fraction(1, _RATE), _RATE
        self._clock += frame.samples
        return self.stream.encode(frame)
