"""What each part of `fusion` adds on the tuning sets, and its scores on the report sets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from experiments.common import Experiment, argument_parser, section
from standout.arrays import Floats, Mask, RGBImage
from standout.cues.appearance import Patches, appearance
from standout.cues.boundary import unlike_side
from standout.cues.distribution import density_ratio
from standout.evaluation import Dataset, Scores, open_dataset
from standout.evaluation.dataset import Pair, read_mask
from standout.images import read
from standout.methods.fusion import Fusion
from standout.vision.contacts import Contacts
from standout.vision.ranking import close_loop_graph, edge_weights, ranking_matrix
from standout.vision.scaling import fitted, resize, size_of, stretch

TUNING_SETS = ("tune-msra", "tune-duts")
REPORT_SETS = ("ECSSD", "ASD", "SED2")
PEERS = {name: name for name in ("gbmr", "context", "fusion")}
PARTS = (
    *("enclosure", "border_ratio", "compactness", "centre_bias", "uprightness"),
    *("location", "texture", "smoothing", "snap"),
)
SCENES, WIDTH, HEIGHT = 200, 400, 300


@dataclass(frozen=True, kw_only=True)
class WithRanking(Fusion):
    """With the first stage of manifold ranking as one more cue."""

    ranking: float = 1

    def _first_cues(self, patches: Patches, contacts: Contacts, alike: Floats) -> dict[str, Floats]:
        regions, features = patches.regions, appearance(patches, self.texture)
        matrix = ranking_matrix(edge_weights(features, close_loop_graph(regions), 0.05), 0.99)
        rank = stretch(np.prod([unlike_side(matrix, side) for side in regions.sides], axis=0))
        return super()._first_cues(patches, contacts, alike) | {"ranking": rank}


@dataclass(frozen=True, kw_only=True)
class WithObjectRatio(Fusion):
    """With the density ratio of the first pass's objects to its background in the second."""

    object_ratio: float = 1

    def _second_cues(self, patches: Patches, alike: Floats, found: Floats) -> dict[str, Floats]:
        ratio = density_ratio(alike, patches.shares * found, patches.shares * (1 - found), 0.2)
        return super()._second_cues(patches, alike, found) | {"object_ratio": ratio}


def backdrop(photo: RGBImage, mask: Mask) -> RGBImage | None:
    """Mirror the widest side that is free of the object into a whole picture, if it is wide."""
    free, turns = max(
        (np.rot90(mask, k).any(axis=1).argmax() / mask.shape[k % 2], k) for k in range(4)
    )
    if free < 1 / 3:
        return None
    turned = np.rot90(photo, turns)
    strip = turned[: int(0.95 * free * len(turned))]
    filled = np.pad(strip, ((0, len(turned) - len(strip)), (0, 0), (0, 0)), "symmetric")
    return resize(np.ascontiguousarray(np.rot90(filled, -turns)), (WIDTH, HEIGHT))


def two_object_scenes(pairs: list[Pair]) -> Iterator[tuple[RGBImage, Mask]]:
    """Yield backdrops with another photo's object pasted into each half."""
    backdrops, objects = [], []
    for pair in pairs:
        photo, mask = read(pair.photo).pixels(), read_mask(pair.mask)
        if (found := backdrop(photo, mask)) is not None:
            backdrops.append(found)
        if mask.any() and not (mask[[0, -1]].any() or mask[:, [0, -1]].any()):
            x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
            objects.append(np.dstack([photo, mask])[y : y + height, x : x + width].copy())
    rng = np.random.default_rng(0)
    for scene in backdrops[:SCENES]:
        truth = np.zeros((HEIGHT, WIDTH), bool)
        for left in (0, WIDTH // 2):
            whole = objects[rng.integers(len(objects))].astype(np.float32)
            width, height = fitted(size_of(whole), rng.integers(60, 180))
            # The blur keeps a shrunken object from being sharper than its backdrop.
            piece = cv2.GaussianBlur(resize(whole, (width, height)), (0, 0), 0.7)
            x, y = rng.integers(8, (WIDTH // 2 - width - 7, HEIGHT - height - 7))
            place, alpha = np.s_[y : y + height, left + x : left + x + width], piece[..., 3:]
            scene[place] = np.rint(alpha * piece[..., :3] + (1 - alpha) * scene[place])
            truth[place] = alpha[..., 0] > 0.5
        yield scene, truth


def saved(scenes: Iterator[tuple[RGBImage, Mask]], folder: Path) -> Dataset:
    """Write the scenes as a dataset."""
    for number, scene in enumerate(scenes):
        for kind, pixels in zip(("images", "masks"), scene, strict=True):
            (folder / kind).mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(folder / kind / f"{number}.png", compress_level=1)
    return open_dataset(folder)


def ablation(experiment: Experiment) -> str:
    """Constants were searched on every second photo; the others are held out."""
    methods = PEERS | {f"{part}=0": replace(Fusion(), **{part: 0}) for part in PARTS}
    methods |= {"+ manifold ranking": WithRanking(), "+ object ratio": WithObjectRatio()}
    columns, held_out = {}, []
    for name in TUNING_SETS:
        dataset = experiment.dataset(name)
        scores = experiment.scores(dataset, methods, quick=True)
        held_out += (pairs := dataset.pairs[1::2])
        columns[name] = scores
        columns[f"{name}, held out"] = subset(scores, pairs)
    scenes = saved(two_object_scenes(held_out), experiment.out / f"two-objects-{len(held_out)}")
    columns["Two objects"] = experiment.scores(scenes, methods, quick=True)
    rows = [[label, *(one[label].max_f for one in columns.values())] for label in methods]
    caption = f"Max F. The {len(scenes.pairs)} two-object scenes are pasted from held-out photos."
    return section(
        "Fusion without each part, and with two that it leaves out",
        [["Method", *columns], *rows],
        caption,
    )


def report(experiment: Experiment) -> str:
    rows = [["Set", "Photos", "Method", "Max F", "Max F of means", "AUC", "MAE"]]
    for name in REPORT_SETS:
        dataset = experiment.dataset(name)
        scores = experiment.scores(dataset, PEERS, quick=True)
        off_centre = dataset.select(off_centre=True).pairs
        for title, pairs in ((name, dataset.pairs), (f"{name}, off-centre", off_centre)):
            for label, own in subset(scores, pairs).items() if pairs else ():
                measures = own.max_f, own.max_f_of_means, own.auc, own.mae
                rows.append([title, len(pairs), label, *measures])
    return section("Fusion on the report sets", rows)


def subset(scores: dict[str, Scores], pairs: tuple[Pair, ...]) -> dict[str, Scores]:
    return {label: own.subset(pair.name for pair in pairs) for label, own in scores.items()}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--report", action="store_true", help="score the report sets instead")
    arguments = parser.parse_args()
    experiment = Experiment(arguments)
    table = report if arguments.report else ablation
    experiment.save_text(f"fusion-{table.__name__}", [table(experiment)])


if __name__ == "__main__":
    main()
