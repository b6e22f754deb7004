"""`render_video`: from a clip to a video file, or to a folder of frames."""

import inspect
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from standout.arrays import Method
from standout.batch.plan import names_folder
from standout.batch.settings import files_named
from standout.errors import needs_extra, require
from standout.images import Photo
from standout.methods import as_method
from standout.options import Crop, Cutout, Output
from standout.options.renders import Render, output_for, render_name, render_parameters
from standout.options.values import read_colour
from standout.storage import Command, protect_inputs
from standout.video.detection import Choose, FrameResult, detect_frames
from standout.video.folders import write_frames
from standout.video.formats import choose_format
from standout.video.opening import open_clip
from standout.video.pictures import Painter


def render_video(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    render: Render | Output,
    method: str | Method | None = None,
    *,
    choose: Choose | None = None,
    fps: float | None = None,
    overwrite: bool = False,
    workers: int | None = None,
    progress: Callable[[Iterable[Any], int | None], Iterable[Any]] = lambda results, _: results,
    **options: object,
) -> int:
    """Render a video file or a folder of frames; return the number of frames.

    Args:
        source: A video file, or a folder of frames.
        output: A video file, or a folder for one PNG a frame. A failure leaves none.
        render: "map", "mask", "overlay", "cutout" or "crop", or one of `standout.options`.
        method: By default the precise one for masks and cut-outs, and else the fast one.
        choose: As for `detect_frames`.
        fps: The rate of a folder of frames; 25 by default.
        overwrite: In a folder, replace more than unchanged frames of this source and render.
        workers: As for `detect_frames`.
        progress: Given the frames' results and their number, passes the results on.
        **options: Those of a photo's `Result.mask`, `Result.cutout` or `Result.crop`.

    Raises:
        ImageError: The source is damaged, or no video.
        MissingExtra: A video file is named, and the video extra is not installed.
        NothingSalient: The choice finds nothing.
        OSError: The output cannot be written, or holds frames that are not to be replaced.
        UsageError: An option is wrong, or the output is an input.
    """
    wanted = output_for(render, options)
    chosen, path = as_method(method or wanted.video_method), Path(output)
    to_folder, alpha = names_folder(os.fspath(output)), _is_transparent(wanted)
    named = list(files_named(chosen, wanted, choose))
    protect_inputs([Path(source), *named], [path])
    if not to_folder:
        require(
            not (wanted.keep_credit or wanted.keep_profile),
            "a credit or a profile can be kept in a folder of frames, but not in a video file",
        )
        kind, _ = choose_format(path, alpha)
        with needs_extra("video"):
            from standout.video.writing import write_video
    clip = open_clip(Path(source), fps)

    def results(photos: Iterable[Photo]) -> Iterable[FrameResult]:
        return progress(detect_frames(photos, chosen, choose=choose, workers=workers), clip.count)

    pictures = Painter(clip, results, workers, even=not to_folder).pictures(wanted)
    if to_folder:
        command = Command(f"video {render_name(wanted)}", overwrite=overwrite)
        return write_frames(pictures, clip, path, command, workers, named)
    if kind.with_alpha and _keeps_transparency(wanted):
        alpha = next(clip.photos()).alpha is not None
    return write_video(pictures, clip, path, alpha)


def _is_transparent(output: Output) -> bool:
    """Tell whether the options ask for transparency, whatever the clip is like."""
    if isinstance(output, Crop):
        return read_colour(output.background or "white")[3] < 255
    if not isinstance(output, Cutout) or output.blur:
        return False
    if output.picture:
        return output.picture.alpha is not None
    return read_colour(output.background or "transparent")[3] < 255


def _keeps_transparency(output: Output) -> bool:
    """Tell whether the pictures are transparent just where the clip is."""
    if isinstance(output, Crop):
        return output.background is None
    return isinstance(output, Cutout) and bool(output.blur)


_written = inspect.signature(render_video)
render_video.__signature__ = _written.replace(  # type: ignore[attr-defined]
    parameters=[*list(_written.parameters.values())[:-1], *render_parameters()]
)
