"""The layers, the losses, and the way to ONNX and back."""

import numpy as np
import onnx
import pytest
import torch
from onnx import numpy_helper
from skimage import data

from standout import UsageError, detect, get_method
from standout.network.files import BUILT_IN
from standout.network.hints import hint_picture
from standout.network.sessions import session_for
from tests.training.sets import two_discs
from training import export, starts
from training.layers import Conv
from training.losses import edge_weights, head_loss, mask_loss, taught_heads
from training.precise import PreciseNet
from training.targets import head_targets
from training.transformer import GRID, Transformer, stretching


def planes(picture):
    return torch.tensor(picture).permute(0, 3, 1, 2).float()


def test_folding_and_unfolding_keep_the_output():
    torch.manual_seed(0)
    layer, grid = Conv(4, 6, 3), torch.randn(2, 4, 8, 8)
    layer(3 * grid + 1)  # Moves the running statistics.
    expected = layer.eval().norm(layer.conv(grid)).relu()
    for change in layer.eval, layer.fold, layer.unfold:
        change()
        torch.testing.assert_close(layer(grid), expected)


@pytest.mark.parametrize(("name", "error"), [("precise", 0.01), ("neural", 1e-3)])
def test_a_shipped_file_loads_into_its_module_and_exports_again(name, error, tmp_path):
    network, again = starts.load(BUILT_IN[name], name), tmp_path / "again.onnx"
    export.export(network, 128, again)
    inputs = {"rgb": np.ascontiguousarray(data.astronaut()[None, :384:3, :480:3])}
    if name == "precise":
        inputs["hint"] = hint_picture((160, 128), point=np.array([0.45, 0.3]))[None]
    with torch.no_grad():
        expected = network(*map(planes, inputs.values()))
    shipped, exported = (
        session_for(str(f), "cpu", 1).run(None, inputs) for f in (BUILT_IN[name], again)
    )
    for logits, heads in shipped, exported:
        assert (torch.tensor(logits).sigmoid() - expected.logits.sigmoid()).abs().mean() < error
        assert np.abs(heads - expected.heads.numpy()).mean() < 30 * error
    assert get_method(model=again)(two_discs(0)[0]).shape == (96, 128)


def test_a_model_of_the_first_release_runs_and_can_be_fine_tuned(tmp_path):
    """It has no heads and no stated size, and all its weights are in float16."""
    old = tmp_path / "old.onnx"
    onnx.utils.extract_model(BUILT_IN["neural"], old, ["rgb"], ["logits"])
    model = onnx.load(old)
    onnx.helper.set_model_props(model, {"preset": "standout"})
    onnx.save(model, old)
    photo = data.astronaut()
    result = detect(photo, get_method(model=old))
    assert result.heads() == []
    assert result.map[120, 220] > 0.9 > 0.1 > result.map[50, 30]
    export.export(starts.load(old, "neural"), 272, tmp_path / "new.onnx")
    again = detect(photo, get_method(model=tmp_path / "new.onnx"))
    np.testing.assert_allclose(again.map, result.map, atol=0.02)
    assert again.heads() == []


def test_a_loaded_network_tunes_the_same_layers_as_a_new_one():
    def tuned(network):
        return {name for name, weight in network.named_parameters() if weight.requires_grad}

    assert tuned(starts.load(BUILT_IN["precise"], "precise")) == tuned(PreciseNet())


def test_one_network_is_not_taken_for_the_other():
    with pytest.raises(UsageError, match="another kind of network"):
        starts.load(BUILT_IN["neural"], "precise")


def test_no_sum_of_two_integer_products_can_saturate():
    weights = map(numpy_helper.to_array, onnx.load(BUILT_IN["precise"]).graph.initializer)
    peaks = [int(np.abs(w.astype(int)).max()) for w in weights if w.dtype == np.int8]
    assert len(peaks) == 48
    assert 2 * 255 * max(peaks) < 2**15


def test_only_adapters_that_have_learned_are_exported(tmp_path):
    network = PreciseNet().eval()
    torch.nn.init.ones_(network.encoder.blocks[3].adapter2[2].weight)
    export.export(network, 64, tmp_path / "model.onnx")
    names = [weight.name for weight in onnx.load(tmp_path / "model.onnx").graph.initializer]
    assert {".".join(n.split(".")[3:5]) for n in names if "adapter" in n} == {"3.adapter2"}


def test_two_products_resample_the_places_bicubically():
    torch.manual_seed(0)
    places, grid = torch.randn(1, 3, GRID, GRID), torch.empty(1, 3, 9, 50)
    expected = torch.nn.functional.interpolate(places, (9, 50), mode="bicubic")
    torch.testing.assert_close(stretching(grid, 2) @ places @ stretching(grid, 3).T, expected)


def test_the_transformer_tunes_its_last_blocks_alone():
    tuned = {name.split(".")[1] for name, w in Transformer().named_parameters() if w.requires_grad}
    assert tuned == {"6", "7", "8", "9", "10", "11", "weight", "bias"}


def test_the_loss_matches_its_formula():
    torch.manual_seed(0)
    logits, masks = torch.randn(1, 1, 64, 64), torch.zeros(1, 1, 64, 64)
    masks[..., 32:] = 1
    weights, p = edge_weights(masks), logits.sigmoid()
    assert weights[0, 0, 0, 0] == 1 < 3 < weights[0, 0, 0, 32]
    entropy = -(weights * torch.where(masks > 0, p, 1 - p).log()).sum() / weights.sum()
    iou = ((weights * p * masks).sum() + 1) / ((weights * (p + masks - p * masks)).sum() + 1)
    torch.testing.assert_close(mask_loss(logits, masks), entropy + 1 - iou)


def test_a_teachers_votes_stand_for_the_targets_that_it_learned():
    targets = torch.tensor(head_targets(np.array([[20.0, 10, 70, 80]]), (128, 96)))[None]
    taught = taught_heads(torch.cat([targets[:, :1].logit(1e-6), targets[:, 1:5]], 1))
    torch.testing.assert_close(taught, targets, atol=0.015, rtol=0)
    assert 0.8 < taught[0, 5].sum() <= 1


def test_the_head_loss_is_least_at_its_targets_and_spares_unknown_photos():
    targets = torch.tensor(head_targets(np.array([[20.0, 10, 60, 70]]), (128, 96)))[None]
    right = torch.cat([targets[:, :1].logit(1e-6), targets[:, 1:5]], 1)
    assert head_loss(right, targets) < 1e-4
    assert head_loss(right.roll(3, 3), targets) > 0.5
    assert head_loss(right, torch.tensor(head_targets(np.empty((0, 4)), (128, 96)))[None]) > 0.5
    assert head_loss(right, torch.tensor(head_targets(None, (128, 96)))[None]) == 0
