"""Pictures that have an alpha of their own."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import standout
from tests.scenes import redness, scene


def logo():
    """A red disc, with thin blue lettering that no method here finds."""
    alpha = np.zeros((300, 500), np.uint8)
    cv2.circle(alpha, (120, 150), 70, 255, -1, cv2.LINE_AA)
    cv2.putText(alpha, "mini inc.", (230, 160), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 255, 1, cv2.LINE_AA)
    colour = np.where(np.arange(500)[:, None] < 200, (220, 30, 30), (20, 40, 200))
    return np.dstack([np.broadcast_to(colour, (300, 500, 3)), alpha]).astype(np.uint8)


@pytest.mark.parametrize("method", [redness, "neural", lambda image: np.zeros((4, 4))])
def test_a_cutout_keeps_its_outline_and_lettering(method):
    picture = logo()
    result = standout.detect(picture, method)
    assert_array_equal(result.cutout(), picture * (picture[..., 3:] > 0))
    assert_array_equal(result.mask(), picture[..., 3] > 127)
    assert len(result.objects()) > 3
    assert result.crop_box(2, zoom=True, margin=0).right >= np.flatnonzero(result.mask().any(0))[-1]


def test_a_haze_does_not_count_in_a_trim():
    picture = logo()
    clean = standout.detect(picture, redness).cutout(trim=True)
    picture[..., 3] = np.maximum(
        picture[..., 3], np.random.default_rng(0).integers(0, 9, (300, 500))
    )
    hazy = standout.detect(picture, redness)
    assert hazy.cutout(trim=True).size == clean.size and clean.width < 300
    assert_array_equal(hazy.alpha(), picture[..., 3])
    assert standout.detect(clean, redness).cutout(trim=True).tobytes() == clean.tobytes()


@pytest.mark.parametrize("choice", [{"index": 0}, {"point": (0.24, 0.5)}])
def test_a_chosen_part_keeps_its_outline_too(choice):
    picture = logo()
    result, disc = standout.detect(picture, redness), np.arange(500) < 200
    assert_array_equal(result.select(**choice).alpha(), picture[..., 3] * disc)
    assert_array_equal(result.remove(0).alpha(), picture[..., 3] * ~disc)


@pytest.mark.parametrize("hidden", ["corners", "bars", "a pixel"])
def test_a_photo_with_some_transparency_still_loses_its_background(hidden):
    alpha = np.full((240, 320), 255, np.uint8)
    if hidden == "corners":
        alpha[:15, :15] = alpha[-15:, :15] = alpha[:15, -15:] = alpha[-15:, -15:] = 0
    elif hidden == "bars":
        alpha[:40] = alpha[200:] = 0
    else:
        alpha[0, 0] = 0
    result = standout.detect(np.dstack([scene((100, 80, 200, 240)), alpha]), redness)
    assert not result.alpha()[:, :90].any()
    assert_array_equal(result.alpha()[90:, 110:190], alpha[90:, 110:190])


def test_a_boxy_thing_that_was_trimmed_stays_whole():
    pack = np.full((240, 160, 4), (220, 30, 30, 255), np.uint8)
    pack[:8, :8] = pack[-8:, -8:] = 0
    pack[100:130, 60:90, :3] = 240  # A label, in which the method sees no subject.
    assert redness(pack[..., :3])[115, 75] < 0.5
    assert_array_equal(standout.detect(pack, redness).cutout(), pack)
