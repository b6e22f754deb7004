"""The training loop, with its checkpoints."""

import time
from pathlib import Path
from statistics import fmean
from typing import Annotated

import torch
from cyclopts import Parameter
from torch.utils.data import DataLoader

from standout.errors import require
from standout.images import atomic_path
from training.data import Batches, find_pairs
from training.export import export
from training.learner import Learner
from training.recipe import Count, Recipe

DEFAULTS = Recipe()


def train(
    datasets: list[Path],
    /,
    *,
    out: Path,
    recipe: Annotated[Recipe, Parameter(name="*")] = DEFAULTS,
    device: str = "cpu",
    workers: int = 0,
    save_every: Count = 100,
) -> None:
    """Train on photos and masks, and write OUT/model.onnx. The same command resumes a stopped run.

    Parameters
    ----------
    datasets
        Folders that hold images/ and masks/. A folder given twice counts double.
    out
        The folder for the model and the checkpoint.
    device
        A PyTorch device, such as cuda.
    workers
        Processes that prepare batches; a GPU needs several.
    save_every
        Steps between checkpoints.
    """
    pairs = find_pairs(datasets, recipe.hold_out)
    batches = Batches(pairs, recipe.batch, recipe.drawn, recipe.seed)
    learner, checkpoint = Learner(recipe, torch.device(device)), out / "checkpoint.pt"
    settings = repr((recipe, len(pairs)))
    if checkpoint.exists():
        state = torch.load(checkpoint, device)
        require(state["settings"] == settings, f"{out} holds a run with other data or settings")
        learner.restore(state)
    print(f"{len(pairs)} photos; starting at step {learner.step}", flush=True)
    steps, losses, start = range(learner.step, recipe.steps), [], time.monotonic()
    for photos, masks in DataLoader(batches, None, sampler=steps, num_workers=workers):
        losses.append(learner.learn(photos, masks))
        if learner.step % save_every == 0 or learner.step == recipe.steps:
            _publish(learner, out)
            _save(learner.state() | {"settings": settings}, checkpoint)
            seconds = time.monotonic() - start
            print(f"step {learner.step}: loss {fmean(losses):.4f} at {seconds:.0f} s", flush=True)
            losses.clear()


def _publish(learner: Learner, out: Path) -> None:
    """Write the averaged weights so far, so that a stopped run has a result too."""
    if learner.recipe.train == "teacher":
        _save(learner.average.module.state_dict(), out / "teacher.pt")
    else:
        export(learner.average.module, out / "model.onnx")


def _save(state: dict, path: Path) -> None:
    with atomic_path(path) as unfinished, unfinished.open("wb") as file:
        torch.save(state, file)
