"""The built-in network: warm beside the yardstick, and a whole cold process."""

import statistics
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from benchmarks.timing import Row, photos, race, run, yardstick
from standout import detect
from standout.network.files import BUILT_IN


def rows(data: Path) -> Iterator[Row]:
    sample = photos(data, 100)
    ours, theirs = race([lambda photo: detect(photo).map, yardstick], sample)
    yield Row("neural", ours, peer="Y", theirs=theirs)

    command = Path(sysconfig.get_path("scripts"), "standout")
    with tempfile.TemporaryDirectory() as folder:
        photo, out = Path(folder, "photo.jpg"), Path(folder, "map.png")
        Image.fromarray(sample[0]).resize((1632, 1224)).save(photo, quality=90)
        times, peaks = zip(*(run(command, "map", photo, "-o", out) for _ in range(5)), strict=True)
    yield Row("`standout map`, 2 megapixels, whole process", statistics.median(times))
    yield Row("The same, peak memory", max(peaks), "MB")
    yield Row("The model's file", BUILT_IN.stat().st_size / 1e6, "MB")
