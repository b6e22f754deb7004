"""A user's own mask, as users save them."""

from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image

import standout
from standout import ImageError, NothingSalient
from tests.scenes import photo, redness, scene

IMAGE = scene((40, 40, 160, 200), (220, 100, 280, 160))
TRUTH = redness(IMAGE) > 0.5
LEVELS = TRUTH * np.uint8(255)
LABELS = np.uint8(TRUTH * np.where(np.arange(320) < 200, 1, 2))


def saved(image, kind="PNG", **options):
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def paletted(*colours):
    image = Image.fromarray(LABELS)
    image.putpalette([level for colour in colours for level in colour])
    return image


def painted(ink, paper):
    return np.where(TRUTH[..., None], ink, paper).astype(np.uint8)


MASKS = {
    "bool": TRUTH,
    "int64": TRUTH.astype(int),
    "0 and 1": TRUTH.astype(np.uint8),
    "floats": 0.1 + 0.8 * TRUTH,
    "floats to 255": LEVELS.astype(float),
    "logits": 12.0 * TRUTH - 6,
    "a batch of one": TRUTH[None, None].astype(np.float32),
    "one channel": LEVELS[..., None],
    "three bools": np.dstack([TRUTH] * 3),
    "labels with a void": np.where(cv2.erode(LEVELS, None) != LEVELS, 255, LABELS),
    "1-bit": saved(TRUTH),
    "0 and 1 in a file": saved(TRUTH.astype(np.uint8)),
    "labels in 16 bits": saved(LABELS.astype(np.uint16)),
    "JPEG": saved(LEVELS, "JPEG", quality=40),
    "the best JPEG": saved(np.roll(LEVELS, 1, 0), "JPEG", quality=100),
    "RGB": saved(painted((255, 255, 255), (0, 0, 0))),
    "blue on black": saved(painted((0, 0, 128), (0, 0, 0)), "JPEG"),
    "red on white": saved(painted((255, 0, 0), (255, 255, 255))),
    "green on cream": saved(painted((30, 160, 60), (250, 245, 230)), "JPEG", quality=40),
    "navy on white": saved(painted((0, 0, 100), (255, 255, 255)), "JPEG"),
    "white and red on black": saved(paletted((0, 0, 0), (255, 255, 255), (255, 0, 0))),
    "opaque RGBA": saved(painted((255, 255, 255, 255), (0, 0, 0, 255))),
    "black paint on a layer": saved(painted((0, 0, 0, 100), (255, 255, 255, 0))),
    "a cut-out": saved(np.dstack([photo()[:240, :320], LEVELS])),
    "palette": saved(paletted((0, 0, 0), (128, 0, 0), (0, 64, 0))),
    "transparent palette": saved(paletted((9, 9, 9), (0, 0, 0), (0, 0, 0)), transparency=0),
    "smaller": Image.fromarray(LEVELS).resize((107, 80), Image.Resampling.BICUBIC),
    "larger": Image.fromarray(LEVELS).resize((3200, 2400), Image.Resampling.NEAREST),
    "rough": cv2.dilate(LEVELS, np.ones((3, 3))),
}


@pytest.mark.parametrize("kind", MASKS)
def test_any_mask_gives_the_same_subject(kind):
    result = standout.from_mask(IMAGE, MASKS[kind])
    assert len(result.objects()) == 2 and result.heads() == []
    assert (result.mask() != TRUTH).sum() < 0.02 * TRUTH.sum()


def test_a_slip_of_the_hand_goes_but_a_small_thing_and_a_wire_stay():
    mask = np.zeros((1200, 1600), bool)
    mask[300:900, 300:900], mask[600:602, 900:1500], mask[50:100, 50:100] = True, True, True
    mask[1100:1103, 1500:1503] = True
    result = standout.from_mask(scene((0, 0, 9, 9), size=(1600, 1200)), mask)
    assert [found.box for found in result.objects()] == [(300, 300, 1500, 900), (50, 50, 100, 100)]
    assert [found.box for found in result.remove(0).objects()] == [(50, 50, 100, 100)]


def test_many_labels_in_colour_are_no_photo():
    palette = np.random.default_rng(0).integers(40, 256, (20, 3), np.uint8)
    palette[0] = 0
    stripes = palette[np.arange(320) // 16]
    result = standout.from_mask(IMAGE, saved(np.tile(stripes, (240, 1, 1))))
    assert [found.box for found in result.objects()] == [(16, 0, 320, 240)]


def test_a_mask_may_mark_everything():
    assert standout.from_mask(IMAGE, np.full((24, 32), 255, np.uint8)).mask().all()


@pytest.mark.parametrize(
    ("mask", "error", "words"),
    [
        (np.zeros((240, 320)), NothingSalient, "marks nothing"),
        (saved(np.zeros((240, 320, 4), np.uint8)), NothingSalient, "marks nothing"),
        (TRUTH[:, :300], ImageError, "320 x 240, and the mask has another shape, 300 x 240$"),
        (TRUTH.T, ImageError, "turned"),
        (photo()[:240, :320], ImageError, "looks like a photo"),
        (saved(255 - (255 - photo()[:240, :320]) // 3), ImageError, "looks like a photo"),
        (saved(240 + photo()[:240, :320] // 16), ImageError, "looks like a photo"),
        (np.full((240, 320), np.nan), ImageError, "finite"),
        ("gone.png", ImageError, "gone.png"),
    ],
    ids=range(9),
)
def test_a_wrong_mask_is_explained(mask, error, words):
    with pytest.raises(error, match=words):
        standout.from_mask(IMAGE, mask)
