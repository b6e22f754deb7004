"""`evaluate` and `evaluate_many`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from standout.arrays import Method
from standout.batch import ordered_map
from standout.batch.witness import working_on
from standout.errors import ImageError, require
from standout.evaluation.comparison import Evaluation, Evaluations
from standout.evaluation.contenders import Contender, Methods, answers, label_methods, numbered
from standout.evaluation.dataset import (
    Dataset,
    Datasets,
    Folder,
    Pair,
    Placement,
    open_datasets,
    read_truth,
)
from standout.evaluation.problems import summarise
from standout.evaluation.protocol import Protocol
from standout.evaluation.results import Scores
from standout.evaluation.saved import MapFolders, SavedMaps, folder_for, label_folders, open_maps
from standout.images import count_pixels
from standout.methods import DEFAULT
from standout.metrics import Score, is_faint, score, score_cutout
from standout.parameters import configure
from standout.vision.scaling import size_of

type Progress = Callable[[Iterable[Any], int], Iterable[Any]]
_SCORING_COST = 4  # Scoring holds about this many times the memory of a decoded photo.


def evaluate(
    dataset: Folder | Dataset,
    methods: Methods = (),
    *,
    maps: MapFolders = (),
    errors: Literal["raise", "report"] = "raise",
    workers: int | None = None,
    follow_links: bool = False,
    progress: Progress = lambda items, total: items,
    **options: object,
) -> Evaluation:
    """Score methods, and folders of saved maps, on a dataset.

    Args:
        dataset: Its folder, or what `open_dataset` returns.
        methods: Names, method objects or functions; a mapping gives them labels.
        maps: Folders of saved maps or cut-outs; a mapping gives them labels.
        errors: With "report", a bad file is listed in the result's `problems`, and its photo is
            left out for every method.
        workers: Threads; one a core by default.
        follow_links: Whether links to folders are entered.
        progress: Wraps the photos' outcomes, given those and their number.
        options: The fields of `Protocol`: small, off_centre, limit, noise, seed, beta2, threshold,
            stretch, resize_maps, cutouts, quick, resamples and columns.

    Raises:
        ImageError: A file is missing, unreadable or of the wrong size; or, with
            `errors="report"`, no photo is left.
        UsageError: A folder, a method or an option is wrong.
    """
    require(
        not isinstance(dataset, list | tuple | Mapping),
        "evaluate takes one dataset; for several, use standout.evaluation.evaluate_many",
    )
    (found,) = evaluate_many(
        [dataset],
        methods,
        maps=maps,
        errors=errors,
        workers=workers,
        follow_links=follow_links,
        progress=progress,
        **options,
    ).values()
    return found


def evaluate_many(
    datasets: Datasets,
    methods: Methods = (),
    *,
    maps: MapFolders = (),
    errors: Literal["raise", "report"] = "raise",
    workers: int | None = None,
    follow_links: bool = False,
    progress: Progress = lambda items, total: items,
    **options: object,
) -> Evaluations:
    """Score methods and saved maps on several `datasets`; a mapping gives those their names.

    A folder of `maps` has a subfolder for each dataset, or `{dataset}` in its path. `methods`,
    `errors`, `workers`, `follow_links`, `progress`, the `options` and what is raised are as in
    `evaluate`. All files are paired before any is scored.
    """
    require(errors in ("raise", "report"), f'errors must be "raise" or "report", not {errors!r}')
    protocol = configure(Protocol(), options)
    folders = label_folders(maps)
    require(not (folders and protocol.noise), "noise cannot be added to the photos of saved maps")
    labelled = label_methods(methods) or label_methods(() if folders else DEFAULT)
    opened = open_datasets(datasets, follow_links=follow_links)
    trials = []
    for dataset in opened:
        own = [(label, folder_for(f, dataset, several=len(opened) > 1)) for label, f in folders]
        trial = _Trial(dataset, protocol, workers, strict=errors == "raise")
        trial.prepare(labelled, own, follow_links)
        trials.append(trial)
    found = {one.dataset.name: result for one in trials if (result := one.run(progress))}
    problems = tuple(line for trial in trials for line in trial.problems)
    if not found:
        raise _error(problems)
    return Evaluations(found, problems)


class _Outcome(NamedTuple):
    placement: Placement
    faint: bool
    scores: list[Score]


@dataclass
class _Trial:
    """The work on one dataset. A `strict` one raises its problems."""

    dataset: Dataset
    protocol: Protocol
    workers: int | None
    strict: bool

    def prepare(
        self,
        methods: Sequence[tuple[str, Method]],
        folders: Sequence[tuple[str, Path]],
        follow_links: bool,
    ) -> None:
        """Choose the photos, and find all that is wrong without scoring any."""
        whole, protocol = self.dataset, self.protocol
        require(
            not methods or all(pair.photo for pair in whole.pairs),
            f"{whole.name}: found masks but no photos; name the folder of photos",
        )
        self.problems = list(whole.problems)
        contenders: list[tuple[str, Contender]] = list(methods)
        for label, folder in folders:
            saved, spare = open_maps(folder, whole, follow_links)
            contenders += [(f"{label}/{one.tag}" if one.tag else label, one) for one in saved]
            self.problems += spare
        self.contenders = numbered(contenders)
        self.dataset = whole.select(
            small=protocol.small,
            off_centre=protocol.off_centre,
            limit=protocol.limit,
            workers=self.workers,
        )
        require(self.dataset.pairs or not whole.pairs, f"{whole.name}: no photo has such an object")
        self.pairs = [pair for pair in self.dataset.pairs if self._has_maps(pair)]
        if self.problems and (self.strict or not self.pairs):
            raise _error(self.problems)

    def run(self, progress: Progress) -> Evaluation | None:
        """Score the photos. There is no evaluation if none is left."""
        outcomes = ordered_map(
            self._score,
            self.pairs,
            workers=self.workers,
            pixels=lambda pair: _SCORING_COST * count_pixels(pair.mask),
        )
        rows: dict[str, _Outcome] = {}
        with closing(outcomes):
            for outcome, pair in zip(progress(outcomes, len(self.pairs)), self.pairs, strict=True):
                if not isinstance(outcome, str):
                    rows[pair.name] = outcome
                elif self.strict:
                    raise ImageError(outcome)
                else:
                    self.problems.append(outcome)
        if not rows:
            return None
        return Evaluation(
            scores={
                label: Scores({name: row.scores[column] for name, row in rows.items()})
                for column, label in enumerate(self.contenders)
            },
            placements={name: row.placement for name, row in rows.items()},
            problems=tuple(self.problems),
            dataset=self.dataset,
            protocol=self.protocol,
            contenders=self.contenders,
            faint=tuple(name for name, row in rows.items() if row.faint),
        )

    def _has_maps(self, pair: Pair) -> bool:
        known = len(self.problems)
        for contender in self.contenders.values():
            try:
                if isinstance(contender, SavedMaps):
                    contender.file_of(pair)
            except ImageError as error:
                self.problems.append(str(error))
        return len(self.problems) == known

    def _score(self, pair: Pair) -> _Outcome | str:
        protocol = self.protocol
        measure = partial(
            score,
            beta2=protocol.beta2,
            threshold=protocol.threshold,
            stretch=protocol.stretch,
            quick=protocol.quick,
        )
        try:
            with working_on(pair.photo or pair.mask):
                levels, mask = read_truth(pair.mask)
                found = answers(self.contenders, pair, size_of(mask), protocol)
                scores = [
                    replace(
                        measure(saliency, mask),
                        cutout=None if alpha is None else score_cutout(alpha, levels),
                    )
                    for saliency, alpha in found
                ]
                return _Outcome(Placement.of(mask), is_faint(levels), scores)
        except ImageError as error:
            return str(error)


def _error(problems: Iterable[str]) -> ImageError:
    return ImageError("; ".join(summarise(problems)))
