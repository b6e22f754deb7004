"""`standout video` as a whole process, start-up included, on the clips joined into one file."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from PIL import Image

from benchmarks.timing import Row, run

TASKS = {
    "masks, as H.264": ("mask.mp4", "mask"),
    "masks with `neural`, as H.264": ("mask.mp4", "mask", "-m", "neural"),
    "a 9:16 crop": ("crop.mp4", "crop", "--aspect", "9:16"),
    "a cut-out, as VP9 with alpha": ("cutout.webm", "cutout"),
    "a cut-out with `neural`, as VP9 with alpha": ("cutout.webm", "cutout", "-m", "neural"),
}


def join(frames: list[Path], path: Path) -> Path:
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", 24, {"crf": "20", "preset": "veryfast"})
        context = stream.codec_context
        context.width, context.height = Image.open(frames[0]).size
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_image(Image.open(frame))))
        file.mux(stream.encode())
    return path


def rows(data: Path) -> Iterator[Row]:
    frames = sorted(data.glob("video/*/images/*.jpg"))
    size = "{} x {}".format(*Image.open(frames[0]).size)
    with TemporaryDirectory() as folder:

        def render(clip: Path, output: str, *options: str) -> tuple[float, float]:
            command = sys.executable, "-m", "standout", "video", clip
            return run(*command, "-o", f"{folder}/{output}", "--render", *options)

        clip = join(frames, Path(folder, "clip.mp4"))
        for task, arguments in TASKS.items():
            milliseconds, _ = render(clip, *arguments)
            yield Row(f"{size} video to {task}", 1000 * len(frames) / milliseconds, "frames/s")
        for chosen in frames[:100], frames * 2:
            _, peak = render(join(chosen, clip), "mask.mp4", "mask", "-m", "neural")
            yield Row(f"Peak memory, {len(chosen)} frames to masks with `neural`", peak, "MB")
