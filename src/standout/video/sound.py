"""Taking a file's sound over to another, in step with the frames."""

from collections.abc import Generator, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer

from standout.video.formats import Format
from standout.video.reading import opened, origin

_BITS_A_CHANNEL = 96_000
_LEAD_IN = 0.1  # Seconds before zero that a decoder may need; a trimmed clip can hold many more.


def sound_packets(
    source: Path, output: OutputContainer, kind: Format
) -> Generator[tuple[Fraction, Any], None, None]:
    """Add a stream for each of the source's sound tracks, then yield their packets with times."""
    with opened(source) as container:
        tracks = [track for track in container.streams.audio if track.codec_context]
        streams = {track.index: _add_stream(track, output, kind) for track in tracks}
        zero = origin(container)
        for packet in container.demux(tracks) if tracks else ():
            stream = streams[packet.stream.index]
            shift = round(zero / packet.time_base)
            packet.pts = None if packet.pts is None else packet.pts - shift
            packet.dts = None if packet.dts is None else packet.dts - shift
            transfer = _copied if _is_kept(packet.stream, kind) else _encoded_again
            for ready in transfer(packet, stream):
                yield (ready.pts or 0) * ready.time_base, ready


def _is_kept(track: av.stream.Stream, kind: Format) -> bool:
    return track.codec_context.codec.canonical_name in kind.audio_kept


def _add_stream(track: av.AudioStream, output: OutputContainer, kind: Format) -> Any:
    stream: Any
    if _is_kept(track, kind):
        stream = output.add_stream_from_template(track)
        # From PyAV 19 a trim also counts as padding, so players would skip it a second time.
        if getattr(track.codec_context, "initial_padding", 0) > _LEAD_IN * track.rate:
            stream.codec_context.initial_padding = 0
    else:
        channels = min(track.channels, 2)
        layout = "mono" if channels == 1 else "stereo"
        bits = channels * _BITS_A_CHANNEL
        stream = output.add_stream(kind.audio_encoder, 48_000, layout=layout, bit_rate=bits)
    if track.language:  # No other metadata is copied: it may say where the clip was shot.
        stream.metadata["language"] = track.language
    return stream


def _copied(packet: Any, stream: av.AudioStream) -> Iterator[Any]:
    trimmed_away = (packet.pts or 0) * packet.time_base < -_LEAD_IN
    if packet.size and not trimmed_away:  # An empty one marks the end.
        packet.stream = stream
        yield packet


def _encoded_again(packet: Any, stream: av.AudioStream) -> Iterator[Any]:
    for frame in packet.decode():
        yield from stream.encode(frame)
    if not packet.size:
        yield from stream.encode(None)
