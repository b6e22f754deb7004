"""The training code. It needs PyTorch: see training/requirements.txt."""

# ruff: noqa: E402

import shutil

import cv2
import numpy as np
import pytest

torch = pytest.importorskip("torch")

from standout import UsageError, detect, get_method
from standout.network.files import BUILT_IN
from standout.network.sessions import session_for
from training import augment, export, synthetic
from training.data import Batches, find_pairs
from training.layers import Conv
from training.learner import Learner
from training.losses import edge_weights, mask_loss
from training.recipe import Recipe
from training.run import train
from training.teacher import TOKEN_WIDTH, Teacher

QUICK = {"batch": 1, "light": True, "drawn": 0}


def two_discs(seed):
    """Return a picture of a red and a green disc, and the mask of the green one."""
    rng = np.random.default_rng(seed)
    picture, mask = np.full((96, 128, 3), 230, np.uint8), np.zeros((96, 128), np.uint8)
    red, green = zip(
        rng.permutation([34, 94]).tolist(), rng.integers(25, 70, 2).tolist(), strict=True
    )
    cv2.circle(picture, red, 20, (200, 30, 30), -1)
    cv2.circle(picture, green, 20, (30, 160, 30), -1)
    return picture, cv2.circle(mask, green, 20, 255, -1)


def write_dataset(folder, pairs):
    for kind in "images", "masks":
        (folder / kind).mkdir(parents=True)
    for name, (picture, mask) in pairs.items():
        cv2.imwrite(folder / "images" / f"{name}.jpg", picture[..., ::-1])
        cv2.imwrite(folder / "masks" / f"{name}.png", mask)
    return folder


@pytest.fixture
def dataset(tmp_path):
    return write_dataset(tmp_path / "data", {seed: two_discs(seed) for seed in range(8)})


def test_folding_and_unfolding_keep_the_output():
    torch.manual_seed(0)
    layer, grid = Conv(4, 6, 3), torch.randn(2, 4, 8, 8)
    layer(3 * grid + 1)  # Moves the running statistics.
    expected = layer.eval().norm(layer.conv(grid)).relu()
    for change in layer.eval, layer.fold, layer.unfold:
        change()
        torch.testing.assert_close(layer(grid), expected)


def test_the_shipped_file_loads_into_the_module_and_exports_again(tmp_path):
    network, rgb = export.load(BUILT_IN), two_discs(0)[0][None]
    export.export(network, tmp_path / "again.onnx")
    expected = network(torch.tensor(rgb).permute(0, 3, 1, 2).float())[0].detach()
    for model in None, str(tmp_path / "again.onnx"):
        (logits,) = session_for(model, "cpu", 1).run(None, {"rgb": rgb})
        np.testing.assert_allclose(logits, expected, atol=0.01)


def test_the_loss_matches_its_formula():
    torch.manual_seed(0)
    logits, masks = torch.randn(1, 1, 64, 64), torch.zeros(1, 1, 64, 64)
    masks[..., 32:] = 1
    weights, p = edge_weights(masks), logits.sigmoid()
    assert weights[0, 0, 0, 0] == 1 < 3 < weights[0, 0, 0, 32]
    entropy = -(weights * torch.where(masks > 0, p, 1 - p).log()).sum() / weights.sum()
    iou = ((weights * p * masks).sum() + 1) / ((weights * (p + masks - p * masks)).sum() + 1)
    torch.testing.assert_close(mask_loss(logits, masks), entropy + 1 - iou)


def test_reframing_keeps_the_mask_on_its_object():
    picture, mask = two_discs(0)
    for seed in range(30):
        moved, moved_mask = augment.reframe(picture, mask, (96, 64), np.random.default_rng(seed))
        assert (np.abs(moved[moved_mask == 255].astype(int) - (30, 160, 30)) <= 2).all()
        assert moved_mask.any()


def test_many_drawn_objects_have_holes_and_some_scenes_are_empty():
    rng = np.random.default_rng(0)
    masks = [synthetic.scene(*two_discs(0), rng)[1] for _ in range(60)]
    regions = [cv2.connectedComponents(np.uint8(mask < 128), connectivity=4)[0] for mask in masks]
    assert sum(count > 2 for count in regions) > 20
    assert 0 < sum(not mask.any() for mask in masks) < 15


def test_held_out_photos_are_known_by_name_and_by_content(dataset, tmp_path):
    larger = [cv2.resize(part, (256, 192)) for part in two_discs(5)]
    blank = np.zeros((8, 8, 3), np.uint8), np.zeros((8, 8), np.uint8)
    held = write_dataset(tmp_path / "held", {"0_1_3": blank, "copy": larger})
    assert [pair.name for pair in find_pairs([dataset], [held])] == list("012467")
    with pytest.raises(UsageError, match="no photo is left"):
        find_pairs([dataset], [dataset])


def test_a_photo_without_a_mask_is_an_error(dataset):
    (dataset / "masks" / "2.png").unlink()
    with pytest.raises(UsageError, match=r"2\.jpg: has no mask"):
        find_pairs([dataset])


def test_a_batch_depends_on_its_step_alone(dataset):
    batches = Batches(find_pairs([dataset]), batch=3, drawn=0.5, seed=0)
    assert batches[4][0].shape == (3, 256, 320, 3)
    assert torch.equal(batches[4][0], batches[4][0])
    assert not torch.equal(batches[4][0], batches[5][0])


def test_fine_tuning_learns_a_new_notion_of_the_subject(dataset, tmp_path):
    train([dataset], out=tmp_path, recipe=Recipe(steps=40, rate=1e-3, **QUICK))
    picture, mask = two_discs(100)
    red = picture[..., 0] == 200
    before, after = (
        detect(picture, get_method(model=m)).map for m in (None, tmp_path / "model.onnx")
    )
    assert before[red].mean() > 0.8 > 0.2 > after[red].mean()
    assert after[mask > 0].mean() > 0.8


def test_a_resumed_run_ends_where_an_unbroken_one_does(dataset, tmp_path, monkeypatch):
    recipe, learn, steps = Recipe(steps=4, **QUICK), Learner.learn, []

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


def test_a_teacher_trains_and_teaches(dataset, tmp_path, monkeypatch):
    transformers = pytest.importorskip("transformers")
    config = transformers.Dinov2Config(
        hidden_size=TOKEN_WIDTH, num_hidden_layers=3, num_attention_heads=6, mlp_ratio=1
    )
    monkeypatch.setattr("training.teacher.LAYERS", (1, 2, 3))
    monkeypatch.setattr(Teacher, "pretrained", lambda: Teacher(transformers.Dinov2Model(config)))
    train([dataset], out=tmp_path, recipe=Recipe(train="teacher", steps=1, batch=1))
    batch, cpu = Batches(find_pairs([dataset]), 1, 0, 0)[0], torch.device("cpu")
    alone, taught = (
        Learner(Recipe(teacher=teacher, **QUICK), cpu).learn(*batch)
        for teacher in (None, tmp_path / "teacher.pt")
    )
    assert taught > alone + 1  # Untrained tokens are unrelated, which costs about 2.
