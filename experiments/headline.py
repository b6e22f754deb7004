"""Every method on ASD, ECSSD and SED2: python -m experiments.headline DATA"""

from experiments.common import Experiment, add_without, argument_parser, section
from standout.evaluation import Protocol
from standout.evaluation.tables import HEADINGS, summary_rows
from standout.methods import METHODS

DATASETS = ("ASD", "ECSSD", "SED2")
HEADLINE = ("max_f", "auc", "mae")


def main() -> None:
    parser = argument_parser(__doc__)
    add_without(parser, METHODS)
    arguments = parser.parse_args()
    experiment = Experiment(arguments)
    methods = [name for name in METHODS if name not in arguments.without]
    scores = {name: experiment.scores(experiment.dataset(name), methods) for name in DATASETS}

    columns = [(name, measure) for name in DATASETS for measure in HEADLINE]
    overview = [
        ["Method", *(f"{name} {HEADINGS[measure]}" for name, measure in columns)],
        *([m, *(scores[name][m].measures[measure] for name, measure in columns)] for m in methods),
    ]
    details = (
        section(f"{name}, {len(own[methods[0]].photos)} photos", summary_rows(own))
        for name, own in scores.items()
    )
    experiment.save_text("headline", [section("Every method", overview, str(Protocol())), *details])


if __name__ == "__main__":
    main()
