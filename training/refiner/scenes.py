"""Training scenes: a picture, a coarse map of it and its true alpha, made once and stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from standout.arrays import Array, Bytes, Method, RGBImage
from standout.errors import require
from standout.evaluation import open_dataset
from standout.evaluation.dataset import Pair
from standout.methods import DEFAULT, get_method
from standout.subject.matte.alpha import FIRST_PASS
from standout.subject.matte.odds import odds_table
from standout.vision.scaling import resize, scaled, size_of
from training import synthetic
from training.refiner import backgrounds, camera, composites, mistakes
from training.refiner.views import SCENE, SIZE, planes_and_anchors, window

CANVAS = scaled(SIZE, 2)  # Of a composite: about the size of the second pass.
SHARES = {"overgrown": 0.33, "cutout": 0.37, "exact": 0.13, "rough": 0.13, "graphic": 0.04}
MAPS = {"real": 0.78, "spoilt": 0.18, "true": 0.04}
VIDEO = {"overgrown": 0.08, "cutout": 0.12, "exact": 0.05, "rough": 0.45}
ZOOMS = {"exact": (1, 2, 4), "rough": (1, 1, 2), "graphic": (1, 2, 4)}  # Others have 1, 2 and 2.
View = tuple[RGBImage, Bytes, Bytes, Bytes]  # Pixels, map, table of odds, true alpha.
VIEWS = 3  # Scenes of one picture. They share its map, which costs more than all else.


@dataclass(frozen=True)
class Sources:
    """What scenes are made from. Each list of datasets is drawn from evenly."""

    rough: list[tuple[Pair, ...]]
    exact: list[tuple[Pair, ...]]
    cutouts: list[Path]
    backdrops: list[Path]
    method: Method

    def scenes(self, rng: Generator) -> Array:
        """Return the scenes of one picture."""
        kind = _one_of(SHARES, rng)
        zooms = ZOOMS.get(kind, (1, 2, 2))
        views = (
            (_graphic(z, rng) for z in zooms)
            if kind == "graphic"
            else self._views(kind, zooms, rng)
        )
        return np.array(
            [
                (*planes_and_anchors(*view, rng), zoom, kind == "rough")
                for view, zoom in zip(views, zooms, strict=True)
            ],
            SCENE,
        )

    def _views(self, kind: str, zooms: tuple[int, ...], rng: Generator) -> Iterator[View]:
        """As in the matte, the map and the odds come from the whole picture, at the least size."""
        if kind in ("exact", "rough"):
            picture, truth = _photographed(getattr(self, kind), zooms[-1], rng)
        else:
            picture, truth = self._composed(kind, rng)
        if video := rng.random() < VIDEO[kind]:
            picture, truth = camera.shaken(picture, truth, rng)
            picture = camera.streamed(picture, rng)
        sizes = [scaled(size_of(truth), zoom / zooms[-1]) for zoom in zooms]
        levels = [(resize(picture, size), resize(truth, size)) for size in sizes]
        belief = self._map(*levels[0], rng)
        odds = odds_table(levels[0][0], belief)
        for image, alpha in levels:
            part = window(alpha, rng)
            untouched = video or (kind in ("exact", "rough") and rng.random() < 0.7)
            pixels = image[part] if untouched else camera.developed(image[part], rng)
            enlarged = cv2.resize(belief, size_of(alpha), interpolation=cv2.INTER_CUBIC)
            yield pixels, enlarged[part], odds, alpha[part]

    def _composed(self, kind: str, rng: Generator) -> list[Bytes]:
        if kind == "cutout":
            rgba = _read(self.cutouts[rng.integers(len(self.cutouts))], "RGBA")
            front, alpha = composites.product(composites.placed(rgba, CANVAS, 1.6, rng), rng)
        else:
            rgba = composites.placed(np.dstack(_draw(self.rough, rng)), CANVAS, 2.4, rng)
            front, alpha = composites.overgrown(rgba, 2, rng)
        back = self._background(composites.edge_colour(front, alpha, rng), rng)
        if kind == "cutout" and rng.random() < 0.18:
            front, back = composites.tone_on_tone(front, alpha, back, rng)
        elif rng.random() < (0.4 if kind == "cutout" else 0.1):
            front = composites.inlaid(front, alpha, back, rng)
        picture = composites.composite(front, alpha, back, rng)
        return camera.defocused(picture, alpha, rng) if rng.random() < 0.7 else [picture, alpha]

    def _background(self, subject_colour: Array, rng: Generator) -> RGBImage:
        kind = _one_of({"studio": 0.3, "surface": 0.2, "scenery": 0.5}, rng)
        if kind == "studio":
            back = synthetic.backdrop(CANVAS, rng)
            back = backgrounds.grained(back, rng) if rng.random() < 0.25 else back
        elif kind == "surface" and self.backdrops:
            photo = _read(self.backdrops[rng.integers(len(self.backdrops))], "RGB")
            back = backgrounds.view(photo, CANVAS, rng)
        else:
            back = backgrounds.view(backgrounds.beside(*_draw(self.rough, rng)), CANVAS, rng)
        if rng.random() < (0.4 if kind == "studio" else 0.2):
            back = backgrounds.lined(back, subject_colour, rng)
        if rng.random() < 0.25:
            back = cv2.stackBlur(back, (int(rng.choice([3, 5, 7, 13, 21])),) * 2)
        return back

    def _map(self, picture: RGBImage, truth: Bytes, rng: Generator) -> Bytes:
        kind = _one_of(MAPS, rng)
        if kind == "real":
            belief = resize(cv2.convertScaleAbs(self.method(picture), alpha=255), size_of(truth))
            return mistakes.with_the_right_subject(belief, truth, rng)
        return truth if kind == "true" else mistakes.coarsen(truth, rng)


def _photographed(datasets: list[tuple[Pair, ...]], zoom: int, rng: Generator) -> list[Bytes]:
    """Return a photo and its mask, with about `zoom` times the sides of the first pass."""
    photo, mask = _draw(datasets, rng)
    factor = rng.uniform(0.85, 1.15) * np.sqrt(FIRST_PASS / mask.size)
    size = np.multiply(zoom, scaled(size_of(mask), max(factor, *np.divide(SIZE, size_of(mask)))))
    photo, mask = (resize(part, min(size_of(part), scaled(size, 1.3))) for part in (photo, mask))
    photo, mask = (cv2.resize(part, size, interpolation=cv2.INTER_CUBIC) for part in (photo, mask))
    return [photo, cv2.GaussianBlur(mask, (0, 0), 0.4)]


def _graphic(zoom: int, rng: Generator) -> View:
    picture, truth = composites.graphic(SIZE, rng)
    if rng.random() < 0.4:
        belief = mistakes.coarsen(truth, rng)
    else:
        if rng.random() < 0.25:  # A user's choice may cut where the picture has no edge.
            picture = composites.graphic(SIZE, rng)[0]
        belief = resize(resize(truth, scaled(SIZE, 1 / zoom / rng.choice([1, 1, 1.15]))), SIZE)
        belief = cv2.convertScaleAbs(belief, alpha=min(1, rng.uniform(0.6, 1.8)))
    return picture, belief, odds_table(picture, belief), truth


def _one_of(shares: dict[str, float], rng: Generator) -> str:
    return str(rng.choice(list(shares), p=list(shares.values())))


def _read(path: Path, mode: str) -> Bytes:
    return np.asarray(Image.open(path).convert(mode))


def _pictures(folder: Path, *suffixes: str) -> list[Path]:
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in suffixes)
    require(paths, f"{folder} holds no file that ends in {' or '.join(suffixes)}")
    return paths


def _draw(datasets: list[tuple[Pair, ...]], rng: Generator) -> tuple[RGBImage, Bytes]:
    pairs = datasets[rng.integers(len(datasets))]
    pair = pairs[rng.integers(len(pairs))]
    photo = _read(pair.photo, "RGB")
    return photo, resize(_read(pair.mask, "L"), size_of(photo))


def prepare(
    out: Path,
    /,
    *,
    rough: list[Path],
    exact: list[Path],
    cutouts: Path,
    backdrops: Path | None = None,
    count: int = 9000,
    method: str = DEFAULT,
    model: str | None = None,
    seed: int = 0,
) -> None:
    """Write scenes to the file OUT, at 0.7 MB each. The same command resumes a stopped run.

    Parameters
    ----------
    rough
        A dataset of photos and ordinary masks. May be repeated; each is drawn from as often.
    exact
        A dataset of large photos whose masks are right to the pixel. May be repeated.
    cutouts
        A folder of pictures with true alpha.
    backdrops
        A folder of photos without a subject: planks, tiles, cloth, walls.
    count
        The number of scenes.
    method
        The method whose mistakes the refiner is to mend.
    model
        An ONNX file for that method.
    seed
        Decides the scenes.
    """
    rough_pairs, exact_pairs = ([open_dataset(f).pairs for f in kind] for kind in (rough, exact))
    pictures = _pictures(cutouts, ".png", ".webp")
    surfaces = _pictures(backdrops, ".jpg", ".jpeg", ".png", ".webp") if backdrops else []
    finder = get_method(method, **({"model": model} if model else {}))
    sources = Sources(rough_pairs, exact_pairs, pictures, surfaces, finder)
    with out.open("ab") as file:
        done = file.tell() // SCENE.itemsize // VIEWS
        file.truncate(done * VIEWS * SCENE.itemsize)
        for index, first in enumerate(range(done * VIEWS, count, VIEWS), done):
            file.write(sources.scenes(np.random.default_rng([seed, index]))[: count - first].data)
