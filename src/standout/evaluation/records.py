"""An evaluation's numbers in full, for programs: CSV rows and JSON lines."""

import json
import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from standout.evaluation.bootstrap import Difference, Interval
from standout.evaluation.comparison import Evaluation, Evaluations
from standout.evaluation.formats import Rows
from standout.evaluation.results import Means
from standout.metrics import MEASURES, CutoutScore

type _Rows = Iterator[Sequence[object]]


def json_lines(evaluations: Evaluations) -> Iterator[str]:
    """Yield a line of ASCII for each dataset and method of the `evaluations`. NaN is null."""
    for dataset, evaluation in evaluations.items():
        differences = evaluations.differences(dataset)
        for label, own in evaluation.items():
            line = {"dataset": dataset, "method": label, "images": len(own.photos), **own.measures}
            line["intervals"] = evaluation.intervals(label)
            if label in differences:
                line["baseline"] = evaluations.baseline
                line["differences"] = {name: d._asdict() for name, d in differences[label].items()}
            yield json.dumps(_without_nan(line))


def csv_files(evaluations: Evaluations) -> dict[str, Rows]:
    """Return the rows of each CSV file of the `evaluations`, by its name."""
    files: dict[str, Rows] = {}
    for name, rows_of in _CSV.items():
        rows: list[list[object]] = []
        for dataset, evaluation in evaluations.items():
            headings, *own = rows_of(evaluation)
            rows += [[*row, dataset] for row in own]
        files[name] = [[*headings, "dataset"], *rows]
    return files


def _scores(evaluation: Evaluation) -> _Rows:
    yield "method", "images", *next(iter(evaluation.values())).measures
    for label, own in evaluation.items():
        yield label, len(own.photos), *own.measures.values()


def _intervals(evaluation: Evaluation) -> _Rows:
    yield "method", "measure", "value", *Interval._fields
    for label, own in evaluation.items():
        for measure, interval in evaluation.intervals(label).items():
            yield label, measure, own.measures[measure], *interval


def _differences(evaluation: Evaluation) -> _Rows:
    yield "method", "baseline", "measure", *Difference._fields
    for baseline, label in combinations(evaluation, 2):
        for measure, difference in evaluation.compare(label, baseline).items():
            yield label, baseline, measure, *difference


def _photos(evaluation: Evaluation) -> _Rows:
    more = ("own_best_f", "own_best_e", *CutoutScore._fields * evaluation.protocol.cutouts)
    yield "method", "photo", *MEASURES, "object_area", "object_offset", *more
    for label, own in evaluation.items():
        places = zip(*(evaluation.placements[name] for name in own.photos), strict=True)
        before, after = ([own.each(m).tolist() for m in some] for some in (MEASURES, more))
        for row in zip(own.photos, *before, *places, *after, strict=True):
            yield label, *row


def _curves(evaluation: Evaluation) -> _Rows:
    yield "method", "level", *Means._fields
    for label, own in evaluation.items():
        for level, values in enumerate(zip(*own.curves, strict=True)):
            yield label, level, *map(float, values)


_CSV = {
    "scores.csv": _scores,
    "intervals.csv": _intervals,
    "differences.csv": _differences,
    "photos.csv": _photos,
    "curves.csv": _curves,
}
CSV_FILES = tuple(_CSV)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(map(_without_nan, value))
    return None if isinstance(value, float) and math.isnan(value) else value
