"""Whole runs, of a few steps."""

import shutil

import numpy as np
import pytest
import torch

from standout import UsageError, detect, get_method
from standout.network.files import BUILT_IN
from tests.training.sets import two_discs
from training import sharing, starts
from training.batches import Batches
from training.examples import find_entries
from training.learner import Learner
from training.recipe import Recipe
from training.run import train

QUICK = {"batch": 1, "drawn": 0, "side": 96}
NETWORKS = pytest.mark.parametrize("network", ["neural", "precise"])


@NETWORKS
def test_fine_tuning_learns_a_new_notion_of_the_subject(network, dataset, tmp_path):
    train([dataset], out=tmp_path, recipe=Recipe(network=network, steps=60, rate=2e-3, **QUICK))
    picture, mask = two_discs(100)
    red = picture[..., 0] == 200
    before, after = (
        detect(picture, get_method(network, model=m)).map for m in (None, tmp_path / "model.onnx")
    )
    assert before[red].mean() > 0.8 > 0.2 > after[red].mean()
    assert after[mask > 0].mean() > 0.8


@NETWORKS
def test_a_resumed_run_ends_where_an_unbroken_one_does(network, dataset, tmp_path, monkeypatch):
    recipe, learn, steps = Recipe(network=network, steps=4, **QUICK), Learner.learn, []

    def keeping_a_copy(self, *batch):
        if self.step == 2 and not (tmp_path / "resumed").exists():
            shutil.copytree(tmp_path / "whole", tmp_path / "resumed")
        steps.append(self.step)
        return learn(self, *batch)

    monkeypatch.setattr(Learner, "learn", keeping_a_copy)
    for name in "whole", "resumed":
        train([dataset], out=tmp_path / name, recipe=recipe, save_every=2)
    assert steps == [0, 1, 2, 3, 2, 3]
    assert (
        len({(tmp_path / name / "model.onnx").read_bytes() for name in ("whole", "resumed")}) == 1
    )
    with pytest.raises(UsageError, match="other data or settings"):
        train([dataset], out=tmp_path / "whole", recipe=Recipe(steps=5, **QUICK))


def test_a_checkpoint_starts_another_run(dataset, tmp_path):
    train([dataset], out=tmp_path, recipe=Recipe(steps=2, light=True, **QUICK))
    saved, exported = (starts.load(tmp_path / f, "neural") for f in ("checkpoint.pt", "model.onnx"))
    rgb = torch.tensor(two_discs(0)[0]).permute(2, 0, 1)[None].float()
    difference = (saved(rgb).logits.sigmoid() - exported(rgb).logits.sigmoid()).abs()
    assert difference.mean() < 0.005  # The exported weights are rounded to float16.
    with pytest.raises(UsageError, match="not a checkpoint of precise"):
        starts.load(tmp_path / "checkpoint.pt", "precise")


def test_an_adapted_model_shares_the_large_matrices(dataset, tmp_path):
    recipe = Recipe(network="precise", adapt=True, steps=3, rate=0.01, **QUICK)
    train([dataset], out=tmp_path, recipe=recipe)
    whole, small = tmp_path / "model.onnx", tmp_path / "small.onnx"
    sharing.share(whole, small)
    assert small.stat().st_size < whole.stat().st_size / 4
    (tmp_path / sharing.BASE.name).hardlink_to(shutil.copy(sharing.BASE, tmp_path / "installed"))
    maps = [get_method(model=model)(two_discs(0)[0]) for model in (whole, small)]
    np.testing.assert_array_equal(*maps)
    before, after = (
        starts.load(m, "precise").encoder.blocks[0] for m in (BUILT_IN["precise"], small)
    )
    assert not torch.equal(before.adapter2[2].weight, after.adapter2[2].weight)


def test_a_teacher_labels_photos_without_masks(dataset):
    recipe = Recipe(teacher=BUILT_IN["precise"], unlabelled=(dataset / "images",), **QUICK)
    entries = find_entries([], unlabelled=recipe.unlabelled)
    batch = Batches(entries, recipe)[2]
    assert not batch.labelled.any()
    planes = (part.permute(0, 3, 1, 2).float() for part in (batch.photos, batch.hints))
    masks = 255 * starts.load(recipe.teacher, "precise")(*planes).logits[:, 0].sigmoid().detach()
    assert masks.mean() > 20
    given = batch._replace(masks=masks, labelled=~batch.labelled)
    losses = [Learner(recipe, torch.device("cpu")).learn(each) for each in (batch, given)]
    torch.testing.assert_close(*losses, rtol=1e-3, atol=0)
    with pytest.raises(UsageError, match="needs a --teacher"):
        Recipe(unlabelled=recipe.unlabelled)


def test_precise_teaches_neural(dataset):
    batch, cpu = Batches(find_entries([dataset]), Recipe(**QUICK))[0], torch.device("cpu")
    alone, taught = (
        Learner(Recipe(teacher=teacher, **QUICK), cpu).learn(batch)
        for teacher in (None, BUILT_IN["precise"])
    )
    assert taught > alone + 1  # An untrained projection is unrelated to the tokens: that costs 2.
