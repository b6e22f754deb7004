import shutil

import numpy as np
import pytest
from PIL import Image

from standout import ImageError, UsageError
from standout.evaluation import open_dataset
from standout.evaluation.dataset import read_levels, read_mask

LAYOUTS = {
    "plain": ("images/{}.jpg", "masks/{}.png"),
    "ECSSD": ("images/{}.jpg", "ground_truth_mask/{}.png"),
    "MSRA-B": ("{}.jpg", "{}.png"),
    "MSRA-B in its archive's folder": ("MSRA-B/{}.jpg", "MSRA-B/{}.png"),
    "MSRA-1000": ("Image/0/{}.jpg", "binarymasks/{}.bmp"),
    "MSRA-1000, mixed": ("{}.jpg", "{}.bmp"),
    "MSRA10K": ("MSRA10K_Imgs_GT/Imgs/{}.jpg", "MSRA10K_Imgs_GT/Imgs/{}.png"),
    "DUTS": ("DUTS-TE/DUTS-TE-Image/{}.jpg", "DUTS-TE/DUTS-TE-Mask/{}.png"),
    "DUT-OMRON": ("DUT-OMRON-image/{}.jpg", "pixelwiseGT-new-PNG/{}.png"),
    "DIS5K": ("im/{}.jpg", "gt/{}.png"),
    "masks with an ending": ("images/{}.jpg", "masks/{}_mask.png"),
    "masks with an ending, mixed": ("{}.jpg", "{}_gt.png"),
    "photos beside a folder of masks": ("{}.png", "GT/{}.png"),
}


def names(dataset):
    return "".join(pair.name for pair in dataset.pairs)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_shipped_layouts(make_dataset, layout):
    root = make_dataset(*LAYOUTS[layout])
    (root / "Readme.txt").write_text("Cite us.")
    dataset = open_dataset(root)
    assert dataset.problems == ()
    assert list(dataset.pairs) == [
        (name, *(root / pattern.format(name) for pattern in LAYOUTS[layout])) for name in "abcd"
    ]


@pytest.mark.parametrize("layout", ["ECSSD", "MSRA-B", "MSRA-1000", "MSRA10K", "DUTS"])
def test_named_masks_replace_a_dataset_s_own(make_dataset, tmp_path, layout):
    root, other = make_dataset(*LAYOUTS[layout]), tmp_path / "other"
    other.mkdir()
    for name in "abcd":
        Image.new("1", (64, 48)).save(other / f"{name}.bmp")
    dataset = open_dataset(root, masks=other)
    assert dataset.problems == ()
    assert list(dataset.pairs) == [
        (name, root / LAYOUTS[layout][0].format(name), other / f"{name}.bmp") for name in "abcd"
    ]


def test_an_unknown_layout_needs_its_folders_named(make_dataset):
    root = make_dataset("x/{}.jpg", "y/{}.png")
    with pytest.raises(UsageError, match="name their folders"):
        open_dataset(root)
    assert names(open_dataset(images=root / "x", masks=root / "y")) == "abcd"


def test_a_folder_of_several_datasets_says_what_it_holds(make_dataset):
    for part in "DIS-TE1", "DIS-VD":
        root = make_dataset(part + "/im/{}.jpg", part + "/gt/{}.png")
    with pytest.raises(UsageError, match=r"among DIS-TE1, DIS-VD; .* each dataset inside"):
        open_dataset(root)


def test_names_that_repeat_keep_their_folders(make_dataset):
    dataset = open_dataset(make_dataset(names=["cat/1", "dog/1"]))
    assert [pair.name for pair in dataset.pairs] == ["cat/1", "dog/1"]
    assert dataset.problems == ()


def test_a_stray_jpeg_copy_of_a_mask_is_not_a_second_mask(dataset):
    Image.open(dataset / "masks/a.png").save(dataset / "masks/a.jpg")
    found = open_dataset(dataset)
    assert (found.pairs[0].mask.name, found.problems) == ("a.png", ())


def test_every_unpaired_file_is_listed(dataset):
    (dataset / "masks/a.png").unlink()
    (dataset / "images/b.jpg").unlink()
    shutil.copy(dataset / "images/c.jpg", dataset / "images/c.jpeg")
    found = open_dataset(dataset)
    assert names(found) == "d"
    expected = ["a.jpg: has no mask", "b.png: has no photo", "c.jpg: more than one photo"]
    assert all(part in line for part, line in zip(expected, found.problems, strict=True))


def test_selection(dataset):
    found = open_dataset(dataset)
    assert names(found.select(small=True)) == "bc"
    assert names(found.select(off_centre=True)) == "c"
    assert names(found.select(limit=2)) == "ac"
    assert names(found.select(small=True, limit=1)) == "b"
    assert names(found.select(limit=9)) == "abcd"


@pytest.mark.parametrize("extension", ["png", "bmp"])
def test_mask_files_of_every_kind_read_alike(tmp_path, extension):
    on = np.random.default_rng(0).random((9, 11)) > 0.5
    grey, path = Image.fromarray(on * np.uint8(255)), tmp_path / f"mask.{extension}"
    kinds = [grey.convert(mode) for mode in ("1", "L", "P", "RGB", "RGBA")]
    for image in [*kinds, Image.fromarray(on.astype(np.uint8))]:
        image.save(path)
        assert np.array_equal(read_mask(path), on)


def test_a_cut_out_serves_as_a_mask_but_a_stray_transparent_pixel_does_not_make_one(tmp_path):
    on = np.zeros((20, 30), np.uint8)
    on[5:12, 8:20] = 255
    almost = np.full_like(on, 255)
    almost[0, 0] = 0
    for colour, alpha in (np.zeros_like(on), on), (~on, on), (on, almost):
        Image.fromarray(np.dstack([colour] * 3 + [alpha])).save(tmp_path / "mask.png")
        assert np.array_equal(read_mask(tmp_path / "mask.png"), on > 0)


def test_a_mask_of_other_labels_is_not_taken_for_empty(tmp_path):
    Image.fromarray(np.eye(4, dtype=np.uint8) * 7).save(tmp_path / "mask.png")
    with pytest.raises(ImageError, match="this to 7"):
        read_mask(tmp_path / "mask.png")


def test_a_cut_out_with_a_veil_is_read_by_its_opacity(tmp_path):
    rgba = np.full((40, 60, 4), (200, 90, 30, 70), np.uint8)
    rgba[10:30, 20:40, 3] = 255
    Image.fromarray(rgba).save(tmp_path / "cut.png")
    assert (read_levels(tmp_path / "cut.png") == rgba[..., 3]).all()
