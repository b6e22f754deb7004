"""The rows of tables: a row a method, and a column for each dataset and measure."""

import math
from collections.abc import Mapping, Sequence

from standout.evaluation.bootstrap import Difference, Interval
from standout.evaluation.formats import Heading, Rows
from standout.evaluation.results import Scores

type Figures = Mapping[str, Mapping[str, float | Interval | Difference]]
"""By method, and then by measure."""

HEADINGS = {
    "max_f": "Max F",
    "max_f_of_means": "Max F of means",
    "mean_f": "Mean F",
    "adaptive_f": "Adaptive F",
    "auc": "AUC",
    "mae": "MAE",
    "s_measure": "S",
    "max_e": "Max E",
    "weighted_f": "Weighted F",
    "iou": "IoU",
    "edge_error": "Edge error",
}
BRIEF = ("max_f", "s_measure", "mae", "iou", "edge_error")
"""The columns of each dataset, where there are several."""


def summary_rows(scores: Mapping[str, Scores], measures: Sequence[str] = (*HEADINGS,)) -> Rows:
    """Return a row for each label of `scores`, with those of the `measures` that were taken."""
    return side_by_side({"": {label: own.measures for label, own in scores.items()}}, measures)


def side_by_side(datasets: Mapping[str, Figures], measures: Sequence[str]) -> Rows:
    """Return one table of the `datasets`' figures, intervals or differences.

    It has those of the `measures` that were taken, and a dash where a method has no figure.
    """
    labels = list(dict.fromkeys(label for figures in datasets.values() for label in figures))
    columns = {}
    for dataset, figures in datasets.items():
        for name in measures:
            cells = [_cell(figures.get(label, {}).get(name, math.nan)) for label in labels]
            if any(cell is not None for cell in cells):
                heading = HEADINGS.get(name, name)
                columns[Heading(dataset, heading) if len(datasets) > 1 else heading] = cells
    return [["Method", *columns], *map(list, zip(labels, *columns.values(), strict=True))]


def _cell(figure: float | Interval | Difference) -> float | str | None:
    if math.isnan(figure.low if isinstance(figure, tuple) else figure):
        return None
    if isinstance(figure, Difference):
        p = "p<0.001" if figure.p_value < 0.001 else f"p={figure.p_value:.3f}"
        return f"{figure.value:+.3f} {p}"
    return f"{figure.low:.3f}-{figure.high:.3f}" if isinstance(figure, Interval) else figure
