"""From a path to the kind of clip that it holds."""

from pathlib import Path

from standout.errors import ImageError, needs_extra, require
from standout.video.clips import DEFAULT_FPS, Clip, FrameFolder, frame_rate


def open_clip(path: Path, fps: float | None = None) -> Clip:
    """Open a folder of frames, which show at `fps`, or a video file."""
    if path.is_dir():
        return FrameFolder(path, frame_rate(DEFAULT_FPS if fps is None else fps))
    require(fps is None, "fps is for a folder of frames; a video file keeps its own timing")
    if path.exists() and not path.is_file():  # A clip is opened several times.
        raise ImageError(f"{path}: a pipe or a device, not a file; the command takes a pipe as -")
    with needs_extra("video"):
        from standout.video.reading import VideoFile
    return VideoFile(path)
