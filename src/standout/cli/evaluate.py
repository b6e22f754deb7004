"""`standout eval`."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

from standout.cli.common import FollowLinks, Workers, prepare_process, progress, report
from standout.cli.process import expand_wildcards
from standout.cli.several import METHODS_GROUP, SeveralMethods
from standout.errors import require
from standout.methods import DEFAULT

if TYPE_CHECKING:
    from standout.evaluation import Dataset, Evaluations

_DATASET_HELP = (
    "A folder of photos and their masks, such as images/0001.jpg with masks/0001.png. ECSSD, "
    "DUTS, DUT-OMRON, MSRA and the parts of DIS5K are read as they are shipped. With several, "
    "each folder of maps has a subfolder for each."
)
_MAPS, _PHOTOS, _MEASURES, _OUTPUT = (
    Group(name, sort_key=place)
    for place, name in enumerate(["Saved maps", "Photos", "Measures", "Output"], 1)
)


@Parameter(name="*", group=_MEASURES)
@dataclass(frozen=True, kw_only=True)
class ProtocolFlags:
    """The flags that stand for the fields of `standout.evaluation.Protocol`."""

    resize_maps: Annotated[bool, Parameter(group=_MAPS)] = False
    """Resize a saved map whose size is not its mask's. Otherwise it is left out."""
    limit: Annotated[int | None, Parameter(metavar="N", group=_PHOTOS)] = None
    """Only this many photos of each dataset, evenly spaced: a quick look."""
    small: Annotated[bool, Parameter(group=_PHOTOS)] = False
    """Only those whose object covers under 20% of the photo."""
    off_centre: Annotated[bool, Parameter(group=_PHOTOS)] = False
    """Only those whose object is centred over 0.15 of the photo away from its middle."""
    noise: Annotated[float, Parameter(metavar="SIGMA", group=_PHOTOS)] = 0
    """Add Gaussian noise to the photos, with this standard deviation in levels of 255."""
    cutouts: bool = False
    """Also score the cut-outs: their overlap with the mask (IoU) and their error at its edge."""
    beta2: Annotated[float, Parameter(metavar="B")] = 0.3
    """Beta squared, in the F-measure: the weight of recall beside precision."""
    threshold: Annotated[float, Parameter(metavar="T")] = 0.5
    """Where maps are cut for the fixed_* measures, from 0 to 1."""
    stretch: Annotated[bool, Parameter(negative="--no-stretch")] = True
    """Stretch each map to run from 0 to 1 before it is scored."""
    resamples: Annotated[int, Parameter(metavar="N")] = 2000
    """How often the photos are resampled, for confidence intervals and p-values."""
    seed: Annotated[int, Parameter(metavar="N")] = 0
    """The seed of those resamples, and of the noise."""
    columns: Annotated[
        tuple[str, ...], Parameter(name="--column", metavar="NAME", group=_OUTPUT)
    ] = ()
    """A measure to show, such as max_f, auc or mae, in place of the usual ones; repeat it."""


def evaluate(
    *datasets: Annotated[Path, Parameter(name="DATASET...", help=_DATASET_HELP)],
    chosen: SeveralMethods = SeveralMethods(),  # noqa: B008  (frozen)
    maps: Annotated[tuple[Path, ...], Parameter(metavar="DIR", group=_MAPS)] = (),
    images: Annotated[Path | None, Parameter(metavar="DIR", group=_PHOTOS)] = None,
    masks: Annotated[Path | None, Parameter(metavar="DIR", group=_PHOTOS)] = None,
    as_json: Annotated[bool, Parameter(name="--json", group=_OUTPUT)] = False,
    report_folder: Annotated[
        Path | None, Parameter(name="--report", metavar="DIR", group=_OUTPUT)
    ] = None,
    overwrite: Annotated[bool, Parameter(group=_OUTPUT)] = False,
    protocol: ProtocolFlags = ProtocolFlags(),
    follow_links: Annotated[FollowLinks, Parameter(group=_PHOTOS)] = False,
    workers: Annotated[Workers, Parameter(group=METHODS_GROUP)] = None,
) -> int:
    """Score methods, or anyone's saved maps, against datasets' masks.

    Prints a table, 95% confidence intervals, and a paired test of each method against the first.

    Lower is better for MAE and edge error. With no method and no maps, it scores the default one.

    Example: standout eval ECSSD DUTS-TE -m neural -m center --maps their-maps --limit 50

    Args:
        maps: A folder of maps or cut-outs, named as 0001.png or 0001_RC.png; repeat it for more.
        images: The folder of photos, if the dataset's layout is not recognised.
        masks: The folder of masks, if the dataset's layout is not recognised.
        as_json: Print one JSON line for each dataset and method, with every measure.
        report_folder: Also write CSV, Markdown, LaTeX, plots and an HTML page to this folder.
        overwrite: Let the report replace any files, not only its own unchanged ones.
    """
    prepare_process()
    from standout.batch.witness import witnessed
    from standout.evaluation import Protocol, evaluate_many
    from standout.evaluation.saved import folder_for

    options: dict[str, Any] = asdict(protocol) | {"columns": protocol.columns or None}
    Protocol(**options)  # A wrong value is refused before any folder is made.
    opened = _open(datasets, images, masks, follow_links)
    methods = chosen.build(default=[] if maps else [DEFAULT])
    if report_folder:  # Whatever can stop the report does so before the work.
        from standout.evaluation.report import prepare_report, write_report

        folders = [folder_for(one, own, several=len(opened) > 1) for one in maps for own in opened]
        prepare_report(report_folder, opened, [*maps, *folders], overwrite)
    with witnessed(), redirect_stdout(sys.stderr):  # The user's own method may print.
        found = evaluate_many(
            opened,
            methods,
            maps=maps,
            errors="report",
            workers=workers,
            follow_links=follow_links,
            progress=progress,
            **options,
        )
    try:  # The report comes first, and a failure of either does not lose the other.
        with redirect_stdout(sys.stderr):
            page = report_folder and write_report(found, report_folder, overwrite=overwrite)
    finally:
        _print(found, as_json)
    if page:
        report(f"wrote {page}")
    return 1 if found.problems else 0


def _open(
    folders: tuple[Path, ...], images: Path | None, masks: Path | None, follow_links: bool
) -> list[Dataset]:
    from standout.evaluation.dataset import open_dataset, open_datasets

    folders = tuple(map(Path, expand_wildcards(map(str, folders))))
    if len(folders) > 1:
        require(not (images or masks), "--images and --masks are for one dataset at a time")
        return open_datasets(folders, follow_links=follow_links)
    return [open_dataset(*folders, images=images, masks=masks, follow_links=follow_links)]


def _print(found: Evaluations, as_json: bool) -> None:
    from standout.evaluation.problems import summarise
    from standout.evaluation.records import json_lines

    for line in (brief := summarise(found.problems)):
        report(line)
    if len(brief) < len(found.problems):
        report(f"{len(found.problems)} problems in all; the page of --report lists each")
    print("\n".join(json_lines(found)) if as_json else found)
