"""One method's results on a dataset: each photo's, the set's, and how sure those are."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np

from standout.arrays import Floats
from standout.errors import UsageError, require
from standout.evaluation.bootstrap import (
    RESAMPLES,
    Difference,
    Interval,
    interval,
    p_value,
    resampling_weights,
)
from standout.metrics import MEASURES, Confusion, Score, f_measure

SET_MEASURES = (
    *(*MEASURES, "adaptive_e", "mean_e", "max_f_of_means"),
    *("adaptive_precision", "adaptive_recall", "adaptive_f_of_means"),
    *("fixed_precision", "fixed_recall", "fixed_f", "fixed_f_of_means"),
)
"""The measures of a set of maps. Cut-outs add `iou` and `edge_error`."""
_AVERAGED = {
    **{name: name for name in (*MEASURES, "adaptive_e") if not name.startswith("max_")},
    **{
        f"{where}_{name}": f"{where}.{name}"
        for where in ("adaptive", "fixed")
        for name in ("precision", "recall", "f")
    },
    **{f"curve_{name}": f"curves.{name}" for name in ("precision", "recall", "f", "e")},
}
"""What a set's measures are made from, and where a photo's `Score` has it."""
_PER_PHOTO = {
    **_AVERAGED,
    "own_best_f": "max_f",
    "own_best_e": "max_e",
    "iou": "cutout.iou",
    "edge_error": "cutout.edge_error",
}


class Means(NamedTuple):
    """Means over the photos, at one threshold or as curves."""

    precision: Any
    recall: Any
    false_positive_rate: Any
    f: Any
    f_of_means: Any
    """F of the mean precision and recall, as older papers report it; never below `f`."""


@dataclass(frozen=True, repr=False)
class Scores:
    """One method's score on each photo, and the measures of the whole set."""

    photos: Mapping[str, Score]

    @cached_property
    def measures(self) -> dict[str, float]:
        """Every measure of the set, by name. Each is also an attribute."""
        found = self._measures(lambda values: values.mean(axis=0))
        return {name: float(value) for name, value in found.items()}

    def means(self, pick: Callable[[Score], Confusion]) -> Means:
        """Average the counts that `pick` takes from each score, as `lambda one: one.at(0.2)`."""
        counts = [pick(score) for score in self.photos.values()]
        precision, recall, false_positive_rate, f = (
            np.mean([getattr(one, name) for one in counts], axis=0) for name in Means._fields[:4]
        )
        of_means = f_measure(precision, recall, counts[0].beta2)
        return Means(precision, recall, false_positive_rate, f, of_means)

    @cached_property
    def curves(self) -> Means:
        """At each level from 0 to 255."""
        return self.means(lambda score: score.curves)

    @cached_property
    def adaptive(self) -> Means:
        """At twice each map's mean."""
        return self.means(lambda score: score.adaptive)

    @cached_property
    def fixed(self) -> Means:
        """Above the fixed threshold."""
        return self.means(lambda score: score.fixed)

    def each(self, measure: str) -> Floats:
        """Return a `measure` for every photo, so that their mean is the set's figure of that name.

        So `max_f` and `max_e` are at the one threshold that is best for the set. `own_best_f` and
        `own_best_e` are at each photo's own. Raises UsageError if photos have no such measure.
        """
        if measure in ("max_f", "max_e"):
            curves = self._values[f"curve_{measure[-1]}"]
            return curves[:, curves.mean(axis=0).argmax()].copy()
        get = attrgetter(_PER_PHOTO.get(measure, measure))
        try:
            return np.array([get(score) for score in self.photos.values()])
        except AttributeError:
            raise UsageError(f"these photos have no measure named {measure!r}") from None

    def subset(self, names: Iterable[str]) -> Self:
        """Return the scores of the photos of these `names`. Raises KeyError for an unknown one."""
        return replace(self, photos={name: self.photos[name] for name in names})

    def intervals(self, *, resamples: int = RESAMPLES, seed: int = 0) -> dict[str, Interval]:
        """Return each measure's 95% confidence interval, from `resamples` drawn with `seed`.

        Raises UsageError for under 200 resamples.
        """
        drawn = self._resampled(resamples, seed)
        return {name: interval(figures, len(self.photos)) for name, figures in drawn.items()}

    def compare(
        self, other: Scores, *, resamples: int = RESAMPLES, seed: int = 0
    ) -> dict[str, Difference]:
        """Return each measure minus the `other`'s, with a paired interval and p-value.

        `resamples` and `seed` are those of `intervals`. Raises UsageError unless both were
        scored on the same photos.
        """
        require(self.photos.keys() == other.photos.keys(), "a paired test needs the same photos")
        if list(self.photos) != list(other.photos):
            other = other.subset(self.photos)
        ours, theirs = self._resampled(resamples, seed), other._resampled(resamples, seed)
        gaps = {name: ours[name] - theirs[name] for name in ours if name in theirs}
        return {
            name: Difference(
                self.measures[name] - other.measures[name],
                *interval(drawn, len(self.photos)),
                p_value(drawn, len(self.photos)),
            )
            for name, drawn in gaps.items()
        }

    @cached_property
    def _values(self) -> dict[str, Floats]:
        """A row a photo, of all that `_measures` averages."""
        values = {name: self.each(name) for name in _AVERAGED}
        if all(score.cutout for score in self.photos.values()):
            errors = self.each("edge_error")
            values["iou"] = self.each("iou")
            values |= {"edge_error": np.nan_to_num(errors), "outlined": 1.0 - np.isnan(errors)}
        return values

    def _measures(self, average: Callable[[Floats], Any]) -> dict[str, Any]:
        """Return the set's measures, or those of many resamples: `average` decides."""
        mean = {name: average(values) for name, values in self._values.items()}
        beta2 = next(iter(self.photos.values())).curves.beta2
        for where in "adaptive", "fixed", "curve":
            precision, recall = mean[f"{where}_precision"], mean[f"{where}_recall"]
            mean[f"{where}_f_of_means"] = f_measure(precision, recall, beta2)
        # A maximum is of the mean curve, so that one threshold serves all the photos.
        for name in "f", "e", "f_of_means":
            mean[f"max_{name}"] = mean[f"curve_{name}"].max(axis=-1)
        mean["mean_e"] = mean["curve_e"].mean(axis=-1)
        found = {name: mean[name] for name in SET_MEASURES}
        if "iou" in mean:
            with np.errstate(invalid="ignore"):  # No photo has an outline.
                found |= {"iou": mean["iou"], "edge_error": mean["edge_error"] / mean["outlined"]}
        return found

    def _resampled(self, resamples: int, seed: int) -> dict[str, Floats]:
        require(resamples >= 200, f"resamples must be at least 200, not {resamples}")
        if (resamples, seed) not in self._drawn:
            blocks = defaultdict(list)
            for weights in resampling_weights(len(self.photos), resamples, seed):
                for name, figures in self._measures(weights.dot).items():
                    blocks[name].append(figures)
            self._drawn[resamples, seed] = {name: np.concatenate(blocks[name]) for name in blocks}
        return self._drawn[resamples, seed]

    @cached_property
    def _drawn(self) -> dict[tuple[int, int], dict[str, Floats]]:
        return {}

    def __getattr__(self, name: str) -> float:
        if name.startswith("_") or name in ("photos", "measures") or name not in self.measures:
            raise AttributeError(f"there is no measure named {name!r}")
        return self.measures[name]

    def __repr__(self) -> str:
        measures = ", ".join(f"{name}={self.measures[name]:.4f}" for name in MEASURES)
        return f"Scores({len(self.photos)} photos, {measures})"
