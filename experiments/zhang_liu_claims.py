"""Each claim of Zhang & Liu, as a test that one form of their method passes or fails."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from experiments.common import verdict
from standout.evaluation import Scores
from standout.evaluation.results import Means
from standout.evaluation.tables import Rows

Results = dict[str, Scores]
Finding = tuple[bool, str]
"""Whether a claim holds, and the figures that say so."""

FORMS = ("context-paper", "context")
STRONG = ("cbsal", "gbmr", "sdsp")
WEAK = ("ft", "ac", "goferman")
THRESHOLD = 0.2
CLOSE = 0.01  # What we take "almost" and "a finger's breadth" to mean.

ADAPTIVE, FIXED, RELATIVE = "2 x the mean", "the level 0.2", "0.2 x the mean"
READINGS = {
    ADAPTIVE: lambda score: score.adaptive,
    FIXED: lambda score: score.at(THRESHOLD),
    RELATIVE: lambda score: score.at(THRESHOLD * score.map_mean),
}
SWEEPS = {
    "fixed level": np.union1d(np.geomspace(0.01, 1, 41), THRESHOLD),
    "multiple of the mean": np.union1d(np.geomspace(0.01, 10, 61), THRESHOLD),
}


def table(whole: dict[str, Results], off_centre: dict[str, Results], large: str) -> Rows:
    """Return a row for each claim, with a verdict and its figures for each form."""
    columns = [dict(_findings(form, whole, off_centre, large)) for form in FORMS]
    return [
        ["Claim", *FORMS],
        *(
            [claim, *(f"{verdict(one[claim][0])}: {one[claim][1]}" for one in columns)]
            for claim in columns[0]
        ),
    ]


def sweep(scores: Scores, kind: str) -> Means:
    """Return the means at each threshold of a sweep."""
    fixed = kind == "fixed level"
    return scores.means(lambda score: score.at(SWEEPS[kind] * (1 if fixed else score.map_mean)))


def _findings(
    form: str, whole: dict[str, Results], off_centre: dict[str, Results], large: str
) -> Iterator[tuple[str, Finding]]:
    yield from _msra_1000(form, whole["ASD"])
    if "ASD" in off_centre:
        background = _each(off_centre["ASD"], _background_level)
        claim = "Fig. 2, ASD, off-centre objects: the darkest background of the seven (mean level)"
        yield claim, _beats(background, form, STRONG + WEAK, lowest=True)

    auc = _each(whole[large], lambda own: own.auc)
    yield f"Fig. 3, {large}: AUC above GBMR and SDSP", _beats(auc, form, ["gbmr", "sdsp"])
    just_under = 0 < auc["cbsal"] - auc[form] <= CLOSE
    claim = f"Fig. 3, {large}: AUC just under CBSal (by at most {CLOSE})"
    yield claim, (just_under, _beats(auc, form, ["cbsal"])[1])
    yield from _threshold_sweeps(whole[large][form], f"Fig. 4, {large}")
    yield from _at_their_threshold(form, whole[large], f"Fig. 5, {large}")

    harder = _each(whole["ECSSD"], lambda own: own.auc)
    yield "Fig. 6, ECSSD: AUC above CBSal, GBMR and SDSP", _beats(harder, form, STRONG)
    drop = min(auc[label] - harder[label] for label in (form, *STRONG))
    claim = f"Fig. 6: all four have a lower AUC on ECSSD than on {large}"
    yield claim, (drop > 0, f"lower by at least {drop:.3f}")
    yield from _at_their_threshold(form, whole["ECSSD"], "Fig. 7, ECSSD")

    for name, results in off_centre.items():
        for measure, words in ("auc", "AUC"), ("max_f", "max F"):
            values = {label: own.measures[measure] for label, own in results.items()}
            claim = f"Section 4.2, {name}, off-centre objects: {words} above CBSal"
            yield claim, _beats(values, form, ["cbsal"])


def _msra_1000(form: str, results: Results) -> Iterator[tuple[str, Finding]]:
    auc, five = _each(results, lambda own: own.auc), ("cbsal", "sdsp", *WEAK)
    yield "Fig. 1a, ASD: AUC above CBSal, SDSP, FT, AC and Goferman", _beats(auc, form, five)
    close = auc[form] >= auc["gbmr"] - CLOSE
    claim = f"Fig. 1a, ASD: AUC reaches GBMR's, to within {CLOSE}"
    yield claim, (close, _beats(auc, form, ["gbmr"])[1])
    weakest = min((form, *STRONG), key=auc.get)
    holds, figures = _beats(auc, weakest, WEAK)
    claim = "Fig. 1a, ASD: it, CBSal, GBMR and SDSP are all above FT, AC and Goferman in AUC"
    yield claim, (holds, f"{weakest} {figures}")
    f = _each(results, lambda own: own.adaptive.f_of_means)
    claim = f"Fig. 1b, ASD, at {ADAPTIVE}: F above CBSal, SDSP, FT, AC and Goferman"
    yield claim, _beats(f, form, five)
    recall = _each(results, lambda own: own.adaptive.recall)
    claim = f"Fig. 1b, ASD, at {ADAPTIVE}: the highest recall of the seven"
    yield claim, _beats(recall, form, STRONG + WEAK)


def _threshold_sweeps(scores: Scores, where: str) -> Iterator[tuple[str, Finding]]:
    for kind, steps in SWEEPS.items():
        means, place = sweep(scores, kind), f"{where}, threshold as a {kind}"
        precision, recall, f = means.precision, means.recall, means.f_of_means
        yield f"{place}: F rises, then falls", _peaks(f)
        yield f"{place}: recall rises, then falls", _peaks(recall)
        falls = bool((np.diff(precision) <= 0).all())
        yield f"{place}: precision only falls", (falls, _course(precision))
        chosen = f[steps == THRESHOLD].item()
        figures = f"{chosen:.3f} against {f.max():.3f} at {steps[f.argmax()]:.2g}"
        claim = f"{place}: F at {THRESHOLD} is the best, to within {CLOSE}"
        yield claim, (chosen >= f.max() - CLOSE, figures)


def _at_their_threshold(form: str, results: Results, where: str) -> Iterator[tuple[str, Finding]]:
    # The paper does not say whether the rivals share its threshold, or keep the usual one.
    for ours, theirs in (FIXED, FIXED), (RELATIVE, RELATIVE), (RELATIVE, ADAPTIVE):
        means = {label: results[label].means(READINGS[theirs]) for label in STRONG}
        means[form] = results[form].means(READINGS[ours])
        precision, recall, _, _, f = (
            dict(zip(means, column, strict=True)) for column in zip(*means.values(), strict=True)
        )
        place = f"{where}, " + (f"all at {ours}" if ours == theirs else f"at {ours}, rivals at 2 x")
        yield f"{place}: the lowest precision", _beats(precision, form, STRONG, lowest=True)
        yield f"{place}: the highest recall", _beats(recall, form, STRONG)
        yield f"{place}: the highest F", _beats(f, form, STRONG)


def _each(results: Results, measure: Callable[[Scores], float]) -> dict[str, float]:
    return {label: measure(own) for label, own in results.items()}


def _beats(
    values: dict[str, float], label: str, rivals: Sequence[str], lowest: bool = False
) -> Finding:
    """Compare with the nearest rival."""
    rival = (min if lowest else max)(rivals, key=values.get)
    holds = values[label] < values[rival] if lowest else values[label] > values[rival]
    digits = 4 if abs(values[label] - values[rival]) < 1e-3 else 3
    return holds, f"{values[label]:.{digits}f} against {rival} {values[rival]:.{digits}f}"


def _background_level(scores: Scores) -> float:
    """The mean level of the background, from 0 to 1, is the area under its survival curve."""
    return scores.curves.false_positive_rate[1:].mean()


def _peaks(curve: np.ndarray) -> Finding:
    return curve.max() > max(curve[0], curve[-1]), _course(curve)


def _course(curve: np.ndarray) -> str:
    return f"starts at {curve[0]:.3f}, highest {curve.max():.3f}, ends at {curve[-1]:.3f}"
