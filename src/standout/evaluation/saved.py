"""Folders of anyone's saved maps or cut-outs."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from standout.errors import require
from standout.evaluation.dataset import Dataset, Folder, Pair, existing_folder
from standout.evaluation.names import Files, by_name, by_tag, only, unpaired
from standout.images import find_images

type MapFolders = Folder | Iterable[Folder] | Mapping[str, Folder]
PLACEHOLDER = "{dataset}"


@dataclass(frozen=True)
class SavedMaps:
    """One method's maps in a folder, by the name of their photo."""

    folder: Path
    files: Files
    tag: str = ""
    """What tells them from other methods' maps in the same folder."""

    def file_of(self, pair: Pair) -> Path:
        """Return the map of a `pair`. Raises ImageError if it has none, or several."""
        return only(self.files, pair.name, f"{self.tag} map in {self.folder}".lstrip(), pair.mask)


def label_folders(maps: MapFolders) -> list[tuple[str, Path]]:
    """Return each folder of `maps` with its label: its key, its name, or else its path."""
    if isinstance(maps, Mapping):
        return [(label, Path(folder)) for label, folder in maps.items()]
    folders = [Path(maps)] if isinstance(maps, str | os.PathLike) else list(map(Path, maps))
    names = [
        next(part for part in reversed(folder.absolute().parts) if part != PLACEHOLDER)
        for folder in folders
    ]
    return [
        (name if names.count(name) == 1 else str(folder), folder)
        for name, folder in zip(names, folders, strict=True)
    ]


def folder_for(folder: Path, dataset: Dataset, *, several: bool) -> Path:
    """Return where in a `folder` of maps those of a `dataset` are.

    That is the path with the dataset's name for `{dataset}`, or the subfolder of that name, or
    the folder itself. Raises UsageError if it is missing, or if `several` datasets would share it:
    their photos' names may be the same.
    """
    if PLACEHOLDER in str(folder):
        return existing_folder(str(folder).replace(PLACEHOLDER, dataset.name))
    own = existing_folder(folder) / dataset.name
    if several:
        require(
            own.is_dir(),
            f"{own}: no such folder; give each dataset's maps a subfolder of its name, "
            f"or write {PLACEHOLDER} where the name goes in the path",
        )
    return own if own.is_dir() and (several or not dataset.nested) else folder


def open_maps(
    folder: Path, dataset: Dataset, follow_links: bool
) -> tuple[list[SavedMaps], list[str]]:
    """Return each method's maps of a `dataset` in a `folder`, and a line for each spare file.

    `follow_links` enters links to folders. Raises UsageError if there are no pictures.
    """
    found = find_images(folder, follow_links=follow_links, own_outputs=True)
    files = by_name(found, folder if dataset.nested else None)
    require(files, f"{folder}: found no maps")
    tags = by_tag(files, dataset.names) or {"": {}}
    methods = [SavedMaps(folder, own, tag if len(tags) > 1 else "") for tag, own in tags.items()]
    return methods, [f"{path}: has no mask" for path in unpaired(files, *tags.values())]
