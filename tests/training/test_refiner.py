"""The refiner's training: its scenes, its export, and stopping and resuming."""

import pickle

import cv2
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from standout.errors import UsageError
from standout.subject.matte import models, tracing
from tests.subject.matte.drawn import disc, photo
from training.refiner import (
    backgrounds,
    batches,
    camera,
    composites,
    export,
    learner,
    mistakes,
    networks,
    run,
    scenes,
    views,
)

COUNT = 14


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    root, alpha = tmp_path_factory.mktemp("sources"), disc((500, 400))
    mask = np.uint8(255 * alpha)
    files = {"images": photo(alpha), "masks": mask, "cutouts": np.dstack([photo(alpha), mask])}
    for folder, pixels in files.items():
        (root / folder).mkdir()
        Image.fromarray(pixels).save(root / folder / "disc.png")
    return {
        "rough": [root],
        "exact": [root],
        "cutouts": root / "cutouts",
        "backdrops": root / "images",
        "method": "neural",
    }


@pytest.fixture(scope="module")
def stored(sources, tmp_path_factory):
    path = tmp_path_factory.mktemp("scenes") / "all.scenes"
    scenes.prepare(path, count=COUNT, **sources)
    return path


def test_each_scenes_map_is_near_its_truth_but_not_the_same(stored):
    planes = np.fromfile(stored, views.SCENE)["planes"]
    errors = np.abs(planes[..., 3] / 255 - planes[..., 5] / 255).mean(axis=(1, 2))
    assert len(errors) == COUNT
    assert 0 < errors.min() <= errors.max() < 0.2


def test_preparing_resumes_after_half_a_scene(sources, stored, tmp_path):
    whole, path = stored.read_bytes()[: 6 * views.SCENE.itemsize], tmp_path / "cut.scenes"
    path.write_bytes(whole[: len(whole) * 3 // 4])
    scenes.prepare(path, count=6, **sources)
    assert path.read_bytes() == whole


def test_a_map_keeps_its_filled_gaps_but_not_its_wrong_parts():
    truth = np.zeros((120, 200), np.uint8)
    truth[20:100, 20:100] = 255
    belief = truth.copy()
    truth[20:60, 50:56], belief[40:80, 140:180] = 0, 255
    mended = mistakes.with_the_right_subject(belief, truth, np.random.default_rng(0))
    assert_array_equal(mended[:, :120], belief[:, :120])
    assert mended[:, 120:].max() < 64


def test_the_prior_is_on_average_the_one_that_the_matte_makes():
    rng, levels = np.random.default_rng(0), np.arange(256, dtype=np.uint8)[None]
    priors = [mistakes.decided(levels, rng)[0] for _ in range(300)]
    assert_allclose(np.median(priors, axis=0), tracing._DECIDED, atol=4)


def test_a_background_beside_a_subject_shows_none_of_it():
    subject = np.zeros((200, 300), np.uint8)
    subject[20:180, 30:200] = 255
    margin = backgrounds.beside(np.dstack([subject] * 3), subject)
    assert not backgrounds.view(margin, views.SIZE, np.random.default_rng(0)).any()


@pytest.mark.parametrize("blur", [camera.shaken, camera.defocused])
@pytest.mark.parametrize("seed", range(1, 5))
def test_a_blur_keeps_the_alpha_true_to_the_picture(blur, seed):
    sharp = np.uint8(255 * disc(views.SIZE))
    picture, alpha = blur(np.dstack([sharp] * 3), sharp, np.random.default_rng(seed))
    assert_allclose(picture[..., 0], alpha, atol=1)
    assert (alpha != sharp).any()


@pytest.mark.parametrize("seed", range(8))
def test_strands_grow_beyond_a_body_that_stays_solid(seed):
    rng, body = np.random.default_rng(seed), disc(views.SIZE)
    _, alpha = composites.overgrown(np.dstack([photo(body), np.uint8(255 * body)]), 1, rng)
    assert alpha[body == 0].any()
    assert (alpha[disc(views.SIZE, 0.27) > 0] == 255).all()


@pytest.mark.parametrize("name", ["tracer", "sharpener"])
def test_the_exported_graph_gives_the_modules_alpha(name, tmp_path, monkeypatch):
    torch.manual_seed(0)
    network = getattr(networks, name.title())()
    export.export(network, tmp_path / f"{name}.onnx")
    monkeypatch.setattr(models, "FOLDER", tmp_path)
    planes = np.random.default_rng(0).integers(0, 256, (2, 32, 48, network.planes), np.uint8)
    alpha = networks.to_alpha(network(torch.tensor(planes).permute(0, 3, 1, 2) / 255))
    assert_allclose(models.run(name, planes), 255 * alpha[:, 0].detach().numpy(), atol=1.5)


@pytest.mark.parametrize("name", ["tracer", "sharpener"])
def test_a_module_restored_from_the_built_in_file_gives_its_alpha(name):
    network, truth = getattr(networks, name.title())(), disc((96, 64))
    export.restore(network, models.FOLDER / f"{name}.onnx")
    prior = cv2.blur(np.uint8(255 * truth), (7, 7))
    planes = np.dstack([photo(truth), prior, prior, 0 * prior])[None, ..., : network.planes]
    alpha = networks.to_alpha(network(torch.tensor(planes).permute(0, 3, 1, 2) / 255))
    assert_allclose(models.run(name, planes), 255 * alpha[:, 0].detach().numpy(), atol=0.6)


def test_the_other_networks_file_is_refused():
    with pytest.raises(UsageError, match="another kind of network"):
        export.restore(networks.Tracer(), models.FOLDER / "sharpener.onnx")


def test_recolouring_leaves_the_map_and_the_truth_alone(stored):
    for patches in batches.Batches([stored], 4, 0)[0]:
        levels = (255 * patches.planes()).round().permute(0, 2, 3, 1)
        assert_array_equal(levels[..., [3, 5]], patches.pixels[..., [3, 5]])
        assert 0 < (levels - patches.pixels)[..., :3].abs().mean() < 100


def test_training_takes_the_whole_scenes_of_a_cut_file_and_refuses_other_files(stored, tmp_path):
    path = tmp_path / "cut.scenes"
    path.write_bytes(stored.read_bytes()[:-5])
    found = batches.Batches([path], 1, 0)
    assert len(found.wide + found.close) == len(np.fromfile(stored, views.SCENE)) - 1
    path.write_bytes(bytes(views.SCENE.itemsize))
    with pytest.raises(UsageError, match="no file of scenes"):
        batches.Batches([path], 1, 0)


def test_a_run_out_of_time_saves_what_it_made_of_its_start(stored, tmp_path):
    options = {"minutes": 1e-9, "batch": 1, "start": models.FOLDER, "bfloat16": True}
    for _ in range(2):
        run.train([stored], out=tmp_path, steps=20, **options)
        assert torch.load(tmp_path / "checkpoint.pt")["step"] == 1
    before, after = networks.Tracer(), networks.Tracer()
    export.restore(before, models.FOLDER / "tracer.onnx")
    export.restore(after, tmp_path / "tracer.onnx")
    for old, new in zip(before.parameters(), after.parameters(), strict=True):
        assert 0 < (old - new).abs().max() < 0.02


def test_a_worker_is_not_sent_the_scenes(stored):
    own = batches.Batches([stored], 2, 0)
    sent = pickle.dumps(own)
    assert len(sent) < 1000
    assert torch.equal(pickle.loads(sent)[3][0].pixels, own[3][0].pixels)


def test_a_stopped_run_resumes_to_the_same_weights(stored, tmp_path, monkeypatch):
    options = {"steps": 2, "batch": 1, "save_every": 1}
    monkeypatch.setattr(run, "export", lambda network, path: None)
    run.train([stored], out=tmp_path / "whole", **options)
    learn = learner.Learner.learn

    def learn_once(self, *batch):
        if self.step:
            raise KeyboardInterrupt
        return learn(self, *batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(learner.Learner, "learn", learn_once)
        run.train([stored], out=tmp_path / "stopped", **options)
    halfway = torch.load(tmp_path / "stopped/checkpoint.pt")["networks"]
    run.train([stored], out=tmp_path / "stopped", **options)
    whole, resumed = (
        torch.load(tmp_path / name / "checkpoint.pt")["networks"] for name in ("whole", "stopped")
    )
    for name in whole:
        assert_array_equal(whole[name], resumed[name])
    assert not any(torch.equal(whole[name], halfway[name]) for name in whole)
    with pytest.raises(UsageError, match="other data or settings"):
        run.train([stored], out=tmp_path / "whole", **options | {"steps": 3})
