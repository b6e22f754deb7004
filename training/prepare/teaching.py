"""Labels that `precise` makes for `neural` to learn from."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from standout import Result, detect, get_method
from standout.detection import working_image
from standout.evaluation.dataset import open_dataset
from standout.images import read
from standout.network.heads import SAME_HEAD, overlaps
from training.examples import photos_in
from training.prepare import folders
from training.prepare.faces import FaceFinder
from training.prepare.heads import SURE, heads_around

LONG_SIDE = 500
SAVE_EVERY = 100


def label(
    out: Path, /, *photos: Path, model: Path | None = None, faces: Path | None = None
) -> None:
    """Write the set OUT, with the masks and heads that precise finds in folders of photos.

    Parameters
    ----------
    model
        An exported model to label with, in place of the built-in one.
    faces
        YuNet's ONNX file. Where it finds a face, its head takes the place of the model's.
    """
    method = get_method("precise", model=model)
    named = {f"{path.stem}.jpg": path for path in photos_in(photos)}

    def look(path: Path) -> Result:
        return detect(working_image(read(path), LONG_SIDE), method)

    for name, result in _noting_heads(out, named, look, faces):
        peak = float(result.map.max())  # A mask is empty, or else it reaches white.
        mask = cv2.convertScaleAbs(result.map, alpha=255 / peak if peak > 0.5 else 0)
        folders.add(out, Path(name).stem, result.photo.pixels(), mask)


def more_heads(dataset: Path, /, *, model: Path | None = None, faces: Path | None = None) -> None:
    """Add heads to a set's heads.json for the photos that it lacks. The options are label's."""
    photos = {pair.photo.name: pair.photo for pair in open_dataset(dataset).pairs}
    look = partial(detect, method=get_method("precise", model=model))
    for _ in _noting_heads(dataset, photos, look, faces):
        pass


def _noting_heads(
    folder: Path, photos: dict[str, Path], look: Callable[[Path], Result], faces: Path | None
) -> Iterator[tuple[str, Result]]:
    """Yield the result of each photo that the folder's heads.json lacks, and then note it there."""
    file, find_faces = folder / "heads.json", faces and FaceFinder(faces)
    heads = json.loads(file.read_bytes()) if file.exists() else {}
    for name in [name for name in photos if name not in heads]:
        result = look(photos[name])
        yield name, result
        found = result.heads()
        sure = heads_around(find_faces(result.photo.pixels(), SURE)) if faces and found else []
        taken = np.reshape(sure, (-1, 4))
        heads[name] = sure + [
            h for h in found if not (overlaps(taken, np.array(h)) > SAME_HEAD).any()
        ]
        if len(heads) % SAVE_EVERY == 0:
            folders.write_heads(folder, heads)
    folders.write_heads(folder, heads)
