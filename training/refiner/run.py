"""The training loop, with its checkpoints."""

import math
import time
from pathlib import Path

import torch
from torch.utils.data import DataLoader

from standout.errors import require
from standout.storage import atomic_path
from training.refiner.batches import Batches
from training.refiner.export import export, restore
from training.refiner.learner import Learner


def train(
    scenes: list[Path],
    /,
    *,
    out: Path,
    steps: int = 12000,
    minutes: float = math.inf,
    batch: int = 8,
    rate: float = 3e-3,
    start: Path | None = None,
    seed: int = 0,
    bfloat16: bool = False,
    device: str = "cpu",
    workers: int = 0,
    save_every: int = 250,
) -> None:
    """Write OUT/tracer.onnx and OUT/sharpener.onnx. The same command resumes a stopped run.

    Parameters
    ----------
    scenes
        Files that `prepare` wrote. A file given twice counts double.
    out
        The folder for the models and the checkpoint.
    steps
        The number of batches.
    minutes
        A limit on the time. The rate falls with the steps or the time, whichever runs out first.
    batch
        Patches in a batch, for each of the two passes.
    rate
        The peak learning rate.
    start
        A folder with a tracer.onnx and a sharpener.onnx, whose weights this run begins with.
    seed
        Decides the batches and the first weights.
    bfloat16
        Compute in bfloat16: faster on GPUs and CPUs that have it, much slower on others.
    device
        A PyTorch device, such as cuda.
    workers
        Processes that prepare batches; a GPU needs one or two.
    save_every
        Steps between checkpoints.
    """
    require(min(steps, batch, save_every) > 0, "steps, batch and save-every must be at least 1")
    require(minutes > 0, "minutes must be above 0")
    torch.manual_seed(seed)
    batches, checkpoint = Batches(scenes, batch, seed), out / "checkpoint.pt"
    learner = Learner(rate, torch.device(device), bfloat16)
    counts = len(batches.wide), len(batches.close)
    settings, spent = repr((steps, minutes, batch, rate, start, seed, counts)), 0.0
    if checkpoint.exists():
        state = torch.load(checkpoint, device)
        require(state["settings"] == settings, f"{out} holds a run with other data or settings")
        learner.restore(state)
        spent = state["minutes"]
    elif start:
        for name, network in learner.networks.items():
            restore(network, start / f"{name}.onnx")
    remaining = range(learner.step, steps if spent < minutes else 0)
    on_gpu = torch.backends.cudnn.benchmark = learner.device.type == "cuda"
    loader = DataLoader(batches, None, sampler=remaining, num_workers=workers, pin_memory=on_gpu)
    began, losses = time.monotonic() - 60 * spent, []
    for wide, close in loader:
        progress = max((learner.step + 0.5) / steps, spent / minutes)
        losses.append(learner.learn(wide, close, progress))
        spent = (time.monotonic() - began) / 60
        if learner.step % save_every == 0 or learner.step == steps or spent >= minutes:
            _save(learner, checkpoint, {"settings": settings, "minutes": spent})
            means = " ".join(f"{mean:.4f}" for mean in torch.stack(losses).mean(0).tolist())
            print(f"step {learner.step}: losses {means} after {spent:.1f} minutes", flush=True)
            losses.clear()
        if spent >= minutes:
            break


def _save(learner: Learner, checkpoint: Path, notes: dict) -> None:
    for name, network in learner.networks.items():
        export(network, checkpoint.with_name(f"{name}.onnx"))
    with atomic_path(checkpoint) as unfinished, unfinished.open("wb") as file:
        torch.save(learner.state() | notes, file)
