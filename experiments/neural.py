"""The built-in network's scores, and what its input size, its precision and odd shapes cost.

DATA holds ECSSD, ASD, SED2 and tune-msra. The int8 row needs the `onnx` package.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np

from benchmarks.timing import race
from experiments.common import Experiment, argument_parser, section
from standout import detect
from standout.arrays import Array, Method
from standout.evaluation import Dataset, Scores
from standout.evaluation.dataset import read_mask
from standout.images import read
from standout.methods.neural import Neural
from standout.metrics import score
from standout.network.files import BUILT_IN
from standout.network.inference import predict
from standout.network.presets import PRESETS
from standout.network.sessions import session_for
from standout.vision.scaling import resize

MEASURES = ("max_f", "max_f_of_means", "mae", "s_measure", "max_e", "weighted_f")
TUNING = "tune-msra"


def cells(scores: Scores, measures: tuple[str, ...] = ("max_f", "mae")) -> list[str]:
    return [f"{getattr(scores, measure):.4f}" for measure in measures]


def datasets(experiment: Experiment) -> str:
    rows = [["Set", "Max F", "Max F of means", "MAE", "S", "Max E", "Weighted F"]]
    for name in ("ECSSD", "ASD", "SED2", TUNING):
        scores = experiment.scores(experiment.dataset(name), ["neural"])["neural"]
        rows.append([name, *cells(scores, MEASURES)])
    return section("The built-in network", rows)


def with_input(side: int, keeps_shape: bool) -> Method:
    preset = replace(PRESETS["standout"], side=side, keeps_shape=keeps_shape)
    return partial(predict, session_for(None, "cpu", 1), preset)


def in_int8(photos: list[Array], path: Path) -> Method:
    """Return the network with its convolutions quantised, calibrated on the photos."""
    import onnxruntime
    from onnxruntime.quantization import QuantType, quantize_static

    path.parent.mkdir(parents=True, exist_ok=True)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)  # This turns the weights into plain float32.
    onnxruntime.InferenceSession(BUILT_IN, options)
    feeds = ({"rgb": resize(photo, (320, 256))[None]} for photo in photos)
    reader = SimpleNamespace(get_next=lambda: next(feeds, None))
    quantize_static(path, path, reader, per_channel=True, activation_type=QuantType.QUInt8)
    return partial(predict, session_for(str(path), "cpu", 1), PRESETS["standout"])


def speed_ups(experiment: Experiment) -> str:
    dataset = experiment.dataset(TUNING)
    photos = [read(pair.photo).pixels() for pair in dataset.select(limit=32).pairs]
    variants = {
        "320 x 320": with_input(320, keeps_shape=False),
        "The photo's shape, 288² pixels": with_input(288, keeps_shape=True),
        "The photo's shape, 272² pixels (the default)": with_input(272, keeps_shape=True),
        "The photo's shape, 256² pixels": with_input(256, keeps_shape=True),
        "The default in int8": in_int8(photos, experiment.out / "int8.onnx"),
    }
    times = race(list(variants.values()), photos)
    found = experiment.scores(dataset, variants, quick=True)
    rows = [
        [label, *cells(scores), f"{time / times[0]:.2f}"]
        for (label, scores), time in zip(found.items(), times, strict=True)
    ]
    return section("Input size and precision", [["Input", "Max F", "MAE", "Time"], *rows], TUNING)


def padded(array: Array, rows: float, columns: float, value: int = 0) -> Array:
    """Add a border of the given shares of the height and width to each side."""
    top, left = round(rows * array.shape[0]), round(columns * array.shape[1])
    return cv2.copyMakeBorder(array, top, top, left, left, cv2.BORDER_CONSTANT, value=[value] * 3)


def panorama(array: Array) -> Array:
    """Make the array five times as wide, by mirroring its outermost columns again and again."""
    width, strip = array.shape[1], array.shape[1] // 16
    left = cv2.copyMakeBorder(array[:, :strip], 0, 0, 3 * width - strip, 0, cv2.BORDER_REFLECT)
    right = cv2.copyMakeBorder(array[:, -strip:], 0, 0, 0, width - strip, cv2.BORDER_REFLECT)
    return np.hstack([left, array, right])


def score_reshaped(dataset: Dataset, method: Method, reshape: Callable) -> Scores:
    found = {}
    for pair in dataset.pairs:
        photo, mask = read(pair.photo).pixels(), read_mask(pair.mask).astype(np.uint8)
        found[pair.name] = score(detect(reshape(photo), method).map, reshape(mask) == 1, quick=True)
    return Scores(found)


def shapes(experiment: Experiment) -> str:
    dataset = experiment.dataset(TUNING, limit=150)
    scenes = {
        "As taken": np.asarray,
        "Letterboxed to 2.8 times the height": partial(padded, rows=0.9, columns=0),
        "Pillarboxed to 1.8 times the width": partial(padded, rows=0, columns=0.4),
        "In a white frame, 1.4 times the size": partial(padded, rows=0.2, columns=0.2, value=255),
        "A panorama, 5 times the width": panorama,
    }
    methods = Neural(), Neural(trim_bars=False)
    rows = [
        [label, *(f"{score_reshaped(dataset, method, reshape).max_f:.4f}" for method in methods)]
        for label, reshape in scenes.items()
    ]
    caption = f"Max F on {len(dataset.pairs)} photos of {TUNING}"
    return section("Odd shapes", [["Picture", "Default", "Bars kept"], *rows], caption)


if __name__ == "__main__":
    experiment = Experiment(argument_parser(__doc__).parse_args())
    experiment.save_text("neural", [part(experiment) for part in (datasets, speed_ups, shapes)])
