"""A dataset: photos paired with their masks."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from standout.arrays import Bytes, Mask
from standout.batch import ordered_map
from standout.errors import ImageError, UsageError, require
from standout.evaluation.layouts import find_layout, find_photos, list_files
from standout.evaluation.names import by_name, by_tag, only, unpaired
from standout.images import read
from standout.metrics import as_mask, centroid
from standout.subject.transparency import is_cut_out

type Folder = str | os.PathLike[str]
SMALL = 0.2
OFF_CENTRE = 0.15


class Pair(NamedTuple):
    """One photo and its mask. Saved maps can be scored without the photo."""

    name: str
    photo: Path | None
    mask: Path


class Placement(NamedTuple):
    """How large a mask's object is, and where."""

    area: float
    """Its share of the picture."""
    offset: float
    """From its centroid to the middle, with both sides of the picture scaled to 1."""

    @classmethod
    def of(cls, mask: Mask) -> Self:
        """Measure a boolean `mask`."""
        if not mask.any():
            return cls(0.0, 0.0)
        middle = [(at + 0.5) / side for at, side in zip(centroid(mask), mask.shape, strict=True)]
        return cls(float(mask.mean()), math.dist(middle, (0.5, 0.5)))

    @property
    def is_small(self) -> bool:
        """Whether the object covers under a fifth of the picture."""
        return self.area < SMALL

    @property
    def is_off_centre(self) -> bool:
        """Whether the centroid lies more than 0.15 from the middle."""
        return self.offset > OFF_CENTRE


@dataclass(frozen=True, repr=False)
class Dataset:
    """Pairs of a photo and a mask, in name order."""

    name: str
    pairs: tuple[Pair, ...]
    names: frozenset[str]
    """The name of every mask, selected or not."""
    problems: tuple[str, ...] = ()
    """One line for each file that could not be paired."""
    nested: bool = False
    """Whether names include folders, because they repeat from one folder to the next."""
    folder: Path | None = None
    """Where the masks are."""

    def select(
        self,
        *,
        small: bool = False,
        off_centre: bool = False,
        limit: int | None = None,
        workers: int | None = None,
    ) -> Self:
        """Keep the `small` or `off_centre` objects, and of those an even sample of `limit`.

        `workers` threads read the masks. Raises UsageError for a limit under 1.
        """
        require(limit is None or limit >= 1, f"the limit must be at least 1, not {limit}")

        def is_wanted(pair: Pair) -> bool:
            try:
                place = Placement.of(read_mask(pair.mask))
            except ImageError:
                return True  # Scoring will report it.
            return (place.is_small or not small) and (place.is_off_centre or not off_centre)

        pairs = self.pairs
        if small or off_centre:
            wanted = ordered_map(is_wanted, pairs, workers=workers)
            pairs = tuple(pair for pair, keep in zip(pairs, wanted, strict=True) if keep)
        if limit and limit < len(pairs):
            pairs = tuple(pairs[i * len(pairs) // limit] for i in range(limit))
        return replace(self, pairs=pairs)

    def __repr__(self) -> str:
        return f"Dataset({self.name!r}, {len(self.pairs)} pairs, {len(self.problems)} problems)"


type Datasets = Iterable[Folder | Dataset] | Mapping[str, Folder | Dataset]


def open_dataset(
    folder: Folder | None = None,
    *,
    images: Folder | None = None,
    masks: Folder | None = None,
    follow_links: bool = False,
) -> Dataset:
    """Pair photos with their masks. Files that cannot be paired are listed in `problems`.

    Args:
        folder: The dataset's folder, in one of the layouts in which datasets are shipped.
        images: The folder of photos, in place of the one that the layout has.
        masks: The folder of masks, likewise. It may stand alone, for saved maps.
        follow_links: Whether links to folders are entered.

    Raises:
        UsageError: A folder is missing, its layout is unclear, or it has no masks.
    """
    root = existing_folder(folder) if folder is not None else None
    if masks is not None:
        photo_folder, mask_folder = root and find_photos(root), existing_folder(masks)
    else:
        require(root, "name a dataset's folder, or a folder of masks")
        assert root
        photo_folder, mask_folder = find_layout(root)
    if images is not None:
        photo_folder = existing_folder(images)
    photo_files, mask_files = list_files(photo_folder, mask_folder, follow_links)
    require(mask_files, f"{mask_folder}: found no masks")

    groups = by_name(mask_files, None).values()
    nested = any(len({path.parent for path in group}) > 1 for group in groups)
    named_masks = by_name(mask_files, mask_folder if nested else None)
    photos = by_name(photo_files, photo_folder if nested else None)
    problems = []
    if len(tags := by_tag(named_masks, photos)) == 1 and "" not in tags:  # As in 0001_mask.png.
        problems += [f"{path}: has no photo" for path in unpaired(named_masks, *tags.values())]
        (named_masks,) = tags.values()
    alone = (path for name, paths in photos.items() if name not in named_masks for path in paths)
    problems += [f"{path}: has no mask" for path in alone]
    pairs = []
    for name, (mask, *_) in sorted(named_masks.items()):
        try:
            only(named_masks, name, "mask", mask)
            pairs.append(Pair(name, only(photos, name, "photo", mask) if photos else None, mask))
        except ImageError as error:
            problems.append(str(error))
    title = _parts(root or mask_folder.parent)[-1]
    return Dataset(
        title, tuple(pairs), frozenset(named_masks), tuple(problems), nested, mask_folder
    )


def open_datasets(datasets: Datasets, *, follow_links: bool = False) -> list[Dataset]:
    """Open several `datasets`, each under a name of its own; `follow_links` enters links.

    Folders of one name get as much of their paths as tells them apart, and a mapping's keys are
    names. Raises UsageError as `open_dataset` does, and if there is none or one comes twice.
    """
    require(not isinstance(datasets, str | os.PathLike | Dataset), "give the datasets as a list")
    given = list(datasets.values() if isinstance(datasets, Mapping) else datasets)
    require(given, "name a dataset's folder")
    paths = [(one.name,) if isinstance(one, Dataset) else _parts(one) for one in given]
    names = datasets if isinstance(datasets, Mapping) else [_tail(path, paths) for path in paths]
    opened = (
        one if isinstance(one, Dataset) else open_dataset(one, follow_links=follow_links)
        for one in given
    )
    return [replace(one, name=name) for one, name in zip(opened, names, strict=True)]


def existing_folder(folder: Folder) -> Path:
    """Return the path of a `folder`. Raises UsageError if there is none."""
    require(Path(folder).is_dir(), f"{folder}: no such folder")
    return Path(folder)


def read_grey(path: Path) -> Bytes:
    """Return the brightest channel of the file at `path`. Raises ImageError if it is unreadable."""
    return _brightest(read(path).seen())


def read_levels(path: Path) -> Bytes:
    """As `read_grey`, except that a cut-out at `path` gives its opacity."""
    pixels = read(path).seen()
    if pixels.shape[2] == 4:
        alpha = pixels[..., 3].copy()
        solid = alpha * (alpha > alpha.max() // 2)  # An unsure cut-out keeps a veil of the rest.
        if is_cut_out(alpha) or is_cut_out(solid):
            return alpha
    return _brightest(pixels)


def read_truth(path: Path) -> tuple[Bytes, Mask]:
    """Return the levels of the mask at `path`, and its object. The errors are `read_mask`'s."""
    levels = read_levels(path)
    try:
        return levels, as_mask(levels)
    except UsageError as error:
        raise ImageError(f"{path}: {error}") from None


def read_mask(path: Path) -> Mask:
    """Return the object of the mask at `path`, as `standout.metrics.as_mask` finds it.

    Raises ImageError if the file is unreadable, or holds label numbers such as 0 and 7.
    """
    return read_truth(path)[1]


def _brightest(pixels: Bytes) -> Bytes:
    return pixels[..., :3].transpose(2, 0, 1).copy().max(axis=0)


def _parts(folder: Folder) -> tuple[str, ...]:
    return Path(os.path.abspath(folder)).parts  # noqa: PTH100  (keeps links)


def _tail(path: tuple[str, ...], paths: list[tuple[str, ...]]) -> str:
    """Return the shortest end of a path that no other has."""
    for count in range(1, len(path) + 1):
        if sum(other[-count:] == path[-count:] for other in paths) == 1:
            return "/".join(part.strip("/\\:") for part in path[-count:]).lstrip("/")
    raise UsageError(f"the dataset {path[-1]} is given twice")
