"""From folders to batches."""

import json

import cv2
import numpy as np
import pytest
import torch

from standout import UsageError
from standout.network.heads import head_boxes
from tests.training.sets import two_discs, write_dataset
from training import augment, finishes, staging, synthetic
from training.batches import Batches, epoch_order
from training.examples import Example, find_entries, load
from training.prepare.heads import LABELLED
from training.prepare.teaching import label, more_heads
from training.recipe import Recipe
from training.targets import head_targets

GREEN = (30, 160, 30)


def box_of(mask):
    left, top, width, height = cv2.boundingRect(np.uint8(mask > 127))
    return np.array([left, top, left + width, top + height], float)


@pytest.fixture
def cutouts(tmp_path):
    (tmp_path / "cutouts").mkdir()
    cv2.imwrite(tmp_path / "cutouts" / "disc.png", np.dstack(two_discs(0)))
    return tmp_path / "cutouts"


def test_reframing_keeps_the_mask_and_the_head_on_their_object():
    picture, mask = two_discs(0)
    for seed in range(30):
        rng, example = np.random.default_rng(seed), Example(picture, mask, box_of(mask)[None])
        view = (
            augment.any_view((128, 96), rng)
            if seed % 2
            else augment.view_of(mask, (96, 64), 1.6, rng)
        )
        moved = augment.reframe(example, view, (96, 64), rng)
        assert (np.abs(moved.photo[moved.mask == 255].astype(int) - GREEN) <= 2).all()
        assert moved.mask.any()
        if not (moved.mask[[0, -1]].any() or moved.mask[:, [0, -1]].any()):
            np.testing.assert_allclose(moved.heads[0], box_of(moved.mask), atol=1.5)


def test_head_targets_decode_to_their_boxes():
    rng = np.random.default_rng(0)
    for _ in range(20):
        sides = np.sort(rng.uniform(12, 70, (2, 1)), axis=0)[::-1] * (1, 1.2)
        corners = rng.uniform(0, 20, (2, 2)) + [(0, 0), (100, 10)][:: rng.choice([-1, 1])]
        heads = np.hstack([corners, corners + sides])
        grid = head_targets(heads, (192, 128))[:5]
        grid[0] = np.log((grid[0] + 1e-6) / (1 + 1e-6 - grid[0]))
        np.testing.assert_allclose(head_boxes(grid)[:, :4] * (192, 128, 192, 128), heads, atol=0.01)


def test_many_drawn_objects_have_holes_and_some_scenes_are_empty():
    rng = np.random.default_rng(0)
    masks = [synthetic.scene(*two_discs(0), rng)[1] for _ in range(60)]
    regions = [cv2.connectedComponents(np.uint8(mask < 128), connectivity=4)[0] for mask in masks]
    assert sum(count > 2 for count in regions) > 20
    assert 0 < sum(not mask.any() for mask in masks) < 15


def test_a_partly_toned_thing_keeps_its_top_and_its_outline():
    thing = np.full((200, 100, 4), (*GREEN, 255), np.uint8)
    toned = finishes.partly_toned(thing, 230, np.random.default_rng(0))
    assert (toned[:10] == thing[:10]).all()
    assert np.abs(toned[-10:, :, :3].astype(int) - 230).max() <= 1
    assert (toned[..., 3] == 255).all()


def test_a_glossy_thing_takes_on_the_scenes_colour_in_places_and_keeps_its_outline():
    layer = cv2.circle(np.zeros((96, 128, 4), np.uint8), (64, 48), 40, (*GREEN, 255), cv2.FILLED)
    scene = np.full((96, 128, 3), (220, 20, 20), np.uint8)
    glossy = finishes.glossy(layer, scene, np.random.default_rng(1))
    np.testing.assert_array_equal(glossy[..., 3], layer[..., 3])
    assert not glossy[layer[..., 3] == 0].any()
    red = glossy[layer[..., 3] == 255, 0]
    assert red.min() == GREEN[0]
    assert red.max() > 130


def test_a_staged_mask_covers_its_product_and_no_shadow(monkeypatch, cutouts):
    finishes = "dyed", "printed", "partly_toned", "glossy", "partly_blurred"
    for change in *finishes, "with_prop", "with_clutter":
        monkeypatch.setattr(staging, change, lambda picture, *_: picture)
    room = np.full((96, 128, 3), 200, np.uint8)
    donor, shadowed = Example(room, np.zeros((96, 128), np.uint8)), 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        photo, (mask,) = staging.stage(donor, room, [cutouts / "disc.png"], [], (128, 96), rng)
        assert (np.abs(photo[mask == 255].astype(int) - GREEN) <= 3).all()
        assert (mask == 255).mean() > 0.05
        shadowed += (photo[mask == 0] < 190).any()
    assert 5 < shadowed < 20


def test_a_printed_picture_stays_within_its_thing(cutouts):
    disc, picture = staging.read_cutout(cutouts / "disc.png"), np.full((9, 9, 3), 7, np.uint8)
    thing = staging.printed(disc, picture, np.random.default_rng(0))
    assert (thing[..., 3] == disc[..., 3]).all()
    assert (thing[disc[..., 3] < 255] == disc[disc[..., 3] < 255]).all()
    assert (thing[len(disc) // 2, len(disc) // 2, :3] == 7).all()


def test_held_out_photos_are_known_by_name_and_by_content(dataset, tmp_path):
    larger = [cv2.resize(part, (256, 192)) for part in two_discs(5)]
    blank = np.zeros((8, 8, 3), np.uint8), np.zeros((8, 8), np.uint8)
    held = write_dataset(tmp_path / "held", {"0_1_3": blank, "copy": larger})
    assert [pair.name for pair in find_entries([dataset], [held])] == list("012467")
    with pytest.raises(UsageError, match="no photo is left"):
        find_entries([dataset], [dataset])


def test_a_photo_without_a_mask_is_an_error(dataset):
    (dataset / "masks" / "2.png").unlink()
    with pytest.raises(UsageError, match=r"2\.jpg: has no mask"):
        find_entries([dataset])


def test_soft_masks_and_heads_are_read_at_the_photos_new_size(tmp_path):
    picture, mask = two_discs(0)
    mask[:20] = 100
    folder = write_dataset(tmp_path, {"a": (picture, mask)})
    (folder / "heads.json").write_text(json.dumps({"a.jpg": [[8, 16, 40, 60]]}))
    example = load(*find_entries([folder]), 64, np.random.default_rng(0))
    assert example.mask[0, 0] == 100
    assert example.heads.tolist() == [[4, 8, 20, 30]]


def test_a_batch_depends_on_its_step_alone(dataset, cutouts):
    recipe = Recipe(network="precise", batch=6, side=96, drawn=0.2, staged=0.5, cutouts=cutouts)
    first, second = (Batches(find_entries([dataset]), recipe) for _ in range(2))
    batches = [first[step] for step in range(12)]
    assert batches[4].photos.shape == (6, 96, 96, 3)
    assert all(map(torch.equal, batches[4], second[4], strict=True))
    assert not torch.equal(batches[4].photos, batches[5].photos)


def test_each_head_of_a_pair_moves_with_its_subject(tmp_path):
    picture, mask = two_discs(0)
    folder = write_dataset(tmp_path, {"a": (picture, mask)})
    (folder / "heads.json").write_text(json.dumps({"a.jpg": [box_of(mask).tolist()]}))
    batches = Batches(find_entries([folder]), Recipe())
    for seed in range(5):
        pair = batches.paired((192, 96), np.random.default_rng(seed))
        x, y = ((pair.heads[:, :2] + pair.heads[:, 2:]) / 2).astype(int).T
        assert x[0] < 96 < x[1]
        assert (pair.mask[y, x] == 255).all()


def test_drawn_shapes_hide_each_other():
    for seed in range(10):
        _, masks = synthetic.shapes((128, 96), np.random.default_rng(seed))
        assert np.sum(masks, axis=0, dtype=int).max() < 2 * 255
        assert np.sum(np.equal(masks, 255), axis=0).max() == 1


def test_an_epoch_shows_every_photo(dataset):
    batches = Batches(find_entries([dataset]), Recipe())
    assert set(epoch_order(batches, 0, 3).ravel()) == set(range(8))


def test_a_hint_marks_the_instance_that_the_mask_shows(tmp_path):
    picture, mask = two_discs(0)
    labels = np.uint8((mask > 0) + 2 * (picture[..., 0] == 200))
    folder = write_dataset(tmp_path, {"a": (picture, labels)}, "instances")
    batches = Batches(find_entries([folder]), Recipe(network="precise", batch=1, side=96, drawn=0))
    kinds = set()
    for step in range(30):
        photo, hint, mask, *_ = (part[0].numpy() for part in batches[step])
        assert hint[..., 0].all()
        if by_box := hint[..., 1].any():
            assert (hint[..., 1] > 0)[mask > 127].mean() > 0.8
        else:
            assert mask.ravel()[hint[..., 2].argmax()] > 127
        red, green, _ = photo[mask == 255].mean(axis=0)
        kinds.add((by_box, red > green))
    assert len(kinds) == 4
    with pytest.raises(UsageError, match="only precise"):
        Batches(find_entries([folder]), Recipe())


def test_precise_labels_photos_and_resumes(tmp_path):
    from skimage import data

    photos, out = tmp_path / "photos", tmp_path / "taught"
    photos.mkdir()
    cv2.imwrite(photos / "woman.png", data.astronaut()[..., ::-1])
    label(out, photos)
    written = (out / "masks" / "woman.png").stat().st_mtime_ns
    label(out, photos)
    assert (out / "masks" / "woman.png").stat().st_mtime_ns == written
    (entry,) = find_entries([out])
    example = load(entry, 500, np.random.default_rng(0))
    ((left, top, right, bottom),) = example.heads
    assert left < 220 < right
    assert top < 120 < bottom
    assert example.mask[120, 220] > 240
    (out / "heads.json").unlink()
    more_heads(out)
    np.testing.assert_allclose(find_entries([out])[0].heads, entry.heads, atol=6)


def test_the_listed_heads_are_boxes():
    boxes = np.array([box for heads in json.loads(LABELLED.read_bytes()).values() for box in heads])
    assert (boxes[:, :2] < boxes[:, 2:]).all()
