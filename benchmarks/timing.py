"""What every benchmark shares: the clock, the yardstick and the row of a table."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from standout.arrays import RGBImage

STANDOUT = Path(sys.executable).with_name("standout")


class Row(NamedTuple):
    """One figure of ours, beside a peer's from the same run where there is one."""

    task: str
    ours: float
    unit: str = "ms"
    peer: str = ""
    theirs: float | None = None


def race[T](
    contenders: Sequence[Callable[[T], Any]],
    inputs: Iterable[T],
    clock: Callable[[], float] = time.process_time,
) -> list[float]:
    """Return each contender's median milliseconds, warm, taking turns on every input."""
    inputs = list(inputs)
    for contender in contenders:
        contender(inputs[0])
    times: list[list[float]] = [[] for _ in contenders]
    for item in inputs:
        for contender, own in zip(contenders, times, strict=True):
            start = clock()
            contender(item)
            own.append(1000 * (clock() - start))
    return [statistics.median(own) for own in times]


def run(*command: object) -> tuple[float, float]:
    """Run a whole process; return its wall time in milliseconds and peak memory in MB."""
    # A child's peak starts from its parent's size, so a small process stands between.
    script = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, *map(str, command)])
    seconds, kilobytes = map(float, output.split())
    return 1000 * seconds, kilobytes / 1024


def photos(data: Path, count: int) -> list[RGBImage]:
    """Return an even sample of the ECSSD photos under the data folder."""
    paths = sorted((data / "ECSSD" / "images").iterdir())
    sample = paths[:: max(1, len(paths) // count)][:count]
    return [np.asarray(Image.open(path).convert("RGB")) for path in sample]


def yardstick(photo: RGBImage) -> object:
    """Y: the first step alone of the usual Python implementation of these methods."""
    from skimage.segmentation import slic

    return slic(photo, 200, compactness=20)
