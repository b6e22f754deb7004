"""What `evaluate` returns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from standout.arrays import Floats
from standout.evaluation.contenders import Contender, changed_settings
from standout.evaluation.dataset import Dataset, Placement
from standout.evaluation.protocol import Protocol
from standout.evaluation.tables import aligned, summary_rows
from standout.metrics import MEASURES, Confusion, Score, f_measure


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

    def means(self, pick: Callable[[Score], Confusion]) -> Means:
        """Average the counts' measures, as in `scores.means(lambda score: score.at(0.2))`."""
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
        """Return one of `score`'s measures for every photo."""
        return np.array([getattr(score, measure) for score in self.photos.values()])

    def subset(self, names: Iterable[str]) -> Self:
        """Return the scores of the named photos alone."""
        return replace(self, photos={name: self.photos[name] for name in names})

    @cached_property
    def measures(self) -> dict[str, float]:
        """Every measure of the set, by name. Each is also an attribute."""
        e_curve = np.mean([score.curves.e for score in self.photos.values()], axis=0)
        found = {name: self.each(name).mean() for name in (*MEASURES, "adaptive_e")}
        # A maximum is of the mean curve, so that one threshold serves all the photos.
        found |= {"max_f": self.curves.f.max(), "max_e": e_curve.max(), "mean_e": e_curve.mean()}
        found["max_f_of_means"] = self.curves.f_of_means.max()
        for where, means in ("adaptive", self.adaptive), ("fixed", self.fixed):
            for name in "precision", "recall", "f", "f_of_means":
                found[f"{where}_{name}"] = getattr(means, name)
        return {name: float(value) for name, value in found.items()}

    def __getattr__(self, name: str) -> float:
        if name.startswith("_") or name in ("photos", "measures") or name not in self.measures:
            raise AttributeError(f"there is no measure named {name!r}")
        return self.measures[name]

    def __repr__(self) -> str:
        measures = ", ".join(f"{name}={self.measures[name]:.4f}" for name in MEASURES)
        return f"Scores({len(self.photos)} photos, {measures})"


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Mapping[str, Scores]):
    """Each label's scores, all on the same photos. Printing it gives the table."""

    scores: Mapping[str, Scores]
    placements: Mapping[str, Placement]
    """The size and place of the object in each photo that was scored."""
    problems: tuple[str, ...]
    """One line for each file that was left out."""
    dataset: Dataset
    protocol: Protocol
    contenders: Mapping[str, Contender]

    @property
    def caption(self) -> str:
        """The dataset and the protocol, in words."""
        empty = sum(place.area == 0 for place in self.placements.values())
        counts = {"photos": len(self.placements), "empty masks": empty}
        counts["problems, left out"] = len(self.problems)
        told = "; ".join(f"{what}: {count}" for what, count in counts.items() if count)
        settings = changed_settings(self.contenders)
        return " ".join([f"{self.dataset.name} ({told}).", *settings, str(self.protocol)])

    def __getitem__(self, label: str) -> Scores:
        return self.scores[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self.scores)

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return aligned(summary_rows(self), self.caption)
