"""What each of `context`'s departures from the paper adds, in turn, on the tuning sets."""

from dataclasses import replace

from experiments.common import Experiment, argument_parser, section
from standout.methods.context import PAPER, Context

SETS = ("tune-msra", "tune-duts")
DEPARTURES = {
    "+ RMS distance": ["distance"],
    "+ merging alike neighbours": ["merge"],
    "+ the region's own rank": ["ranking_power"],
    "+ square root of the contrast": ["contrast_power"],
    "+ sigma 8": ["sigma"],
    "+ half size, 3 scales, 5 iterations (context)": ["region_size", "scales", "ranking"],
}


def main() -> None:
    experiment = Experiment(argument_parser(__doc__).parse_args())
    methods = {"context-paper": (method := PAPER)}
    for label, names in DEPARTURES.items():
        method = replace(method, **{name: getattr(Context(), name) for name in names})
        methods[label] = method
    assert method == Context()
    scores = [experiment.scores(experiment.dataset(name), methods, quick=True) for name in SETS]
    rows = [["Setting", *(f"{name} {measure}" for name in SETS for measure in ("max F", "AUC"))]]
    for label in methods:
        rows.append([label, *(x for one in scores for x in (one[label].max_f, one[label].auc))])
    experiment.save_text("context-ablation", [section("Departures of context", rows)])


if __name__ == "__main__":
    main()
