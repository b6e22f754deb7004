"""The training loop, with its checkpoints."""

import time
from pathlib import Path
from typing import Annotated

import torch
from cyclopts import Parameter
from torch.utils.data import DataLoader

from standout.errors import require
from standout.storage import atomic_path
from training.batches import Batches
from training.examples import find_entries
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
    entries = find_entries(datasets, recipe.hold_out, recipe.unlabelled)
    batches = Batches(entries, recipe)
    learner, checkpoint = Learner(recipe, torch.device(device)), out / "checkpoint.pt"
    settings = repr((recipe, len(entries)))
    if checkpoint.exists():
        state = torch.load(checkpoint, device)
        require(state["settings"] == settings, f"{out} holds a run with other data or settings")
        learner.restore(state)
    print(f"{len(entries)} photos; starting at step {learner.step}", flush=True)
    steps, losses, start = range(learner.step, recipe.steps), [], time.monotonic()
    torch.backends.cuda.enable_cudnn_sdp(False)  # It compiles again for each shape of batch.
    loader = DataLoader(
        batches, None, sampler=steps, num_workers=workers, pin_memory=device != "cpu"
    )
    for batch in loader:
        losses.append(learner.learn(batch))
        if learner.step % save_every == 0 or learner.step == recipe.steps:
            loss = torch.stack(losses).mean()
            require(loss.isfinite(), "the loss is not finite: lower the rate and train again")
            export(learner.average.module, recipe.side, out / "model.onnx")
            with atomic_path(checkpoint) as unfinished, unfinished.open("wb") as file:
                torch.save(learner.state() | {"settings": settings}, file)
            seconds = time.monotonic() - start
            print(f"step {learner.step}: loss {loss:.4f} at {seconds:.0f} s", flush=True)
            losses.clear()
