"""The kinds of video file that can be written."""

from pathlib import Path
from typing import NamedTuple

from standout.errors import require


class Codec(NamedTuple):
    """An encoder of FFmpeg, with its pixel format and options."""

    name: str
    pixels: str
    options: dict[str, str]


class Format(NamedTuple):
    """A container, and what goes into it."""

    muxer: str
    opaque: Codec
    with_alpha: Codec | None
    audio_kept: tuple[str, ...]
    """The codecs whose packets are copied; others are encoded again."""
    audio_encoder: str = "aac"


# Without B-frames, uneven timestamps and the last frame's length reach the container as they are.
H264 = Codec("libx264", "yuv420p", {"crf": "18", "preset": "veryfast", "bf": "0"})
VP9 = Codec(
    "libvpx-vp9", "yuv420p", {"crf": "24", "deadline": "realtime", "cpu-used": "6", "row-mt": "1"}
)
# Lossy alpha leaves a haze, so it gets a finer quantiser.
VP9_ALPHA = Codec(VP9.name, "yuva420p", VP9.options | {"crf": "8", "qmax": "12"})
PRORES = Codec("prores_ks", "yuva444p10le", {"profile": "4444"})
FFV1 = Codec("ffv1", "bgra", {})

# MP4 and WebM get only sound that every browser plays. The others are for editors.
_MP4 = Format("mp4", H264, None, ("aac",))
_EDITORS_AUDIO = ("aac", "ac3", "eac3", "alac", "pcm_s16le", "pcm_s24le")
FORMATS = {
    ".mp4": _MP4,
    ".m4v": _MP4,
    ".mov": Format("mov", H264, PRORES, _EDITORS_AUDIO),
    ".mkv": Format(
        "matroska", H264, FFV1, (*_EDITORS_AUDIO, "mp3", "opus", "flac", "vorbis", "dts")
    ),
    ".webm": Format("webm", VP9, VP9_ALPHA, ("opus", "vorbis"), "libopus"),
}


def choose_format(path: Path, alpha: bool) -> tuple[Format, Codec]:
    """Return how to write a file, by its extension."""
    require(
        path.suffix.lower() in FORMATS,
        f"cannot write {path.name}: name a {', '.join(FORMATS)} file, or a folder, ending in /",
    )
    found = FORMATS[path.suffix.lower()]
    able = ", ".join(suffix for suffix, other in FORMATS.items() if other.with_alpha)
    require(
        found.with_alpha or not alpha,
        f"{path.suffix} cannot hold transparency: give an opaque background, "
        f"or write {able} or a folder",
    )
    return found, (alpha and found.with_alpha) or found.opaque
