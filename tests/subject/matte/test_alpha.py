import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from standout.subject.matte import alpha_of, models
from standout.subject.matte.limits import INWARD, OUTWARD, confine, within_map
from standout.subject.matte.odds import odds_of, odds_table
from standout.subject.matte.sharpening import sharpen
from tests.subject.matte.drawn import BROWN, GREEN, coarse, disc, error, furry, photo

SIZE = (1001, 751)


def enlarged(belief, size=SIZE):
    return 255 * cv2.resize(belief, size)


@pytest.mark.parametrize("thorough", [False, True])
@pytest.mark.parametrize("size", [(320, 240), SIZE, (1300, 1900)])
def test_a_fat_map_is_drawn_to_the_photos_edge(size, thorough):
    truth = disc(size)
    alpha = alpha_of(photo(truth), coarse(truth, fatter=2), thorough=thorough)
    assert error(alpha, truth) < 0.5 * 2 * np.pi * 0.3 * min(size)  # Half a pixel, all round.
    assert (alpha[disc(size, 0.28) > 0] == 255).all()
    assert not alpha[disc(size, 0.33) == 0].any()


@pytest.mark.parametrize(("thorough", "share"), [(False, 0.6), (True, 0.5)])
def test_hairs_that_the_map_lacks_are_found(thorough, share):
    truth = furry(SIZE)
    belief = coarse(truth)
    alpha = alpha_of(photo(truth), belief, thorough=thorough)
    assert error(alpha, truth) < share * error(enlarged(belief), truth)


@pytest.mark.parametrize("thorough", [False, True])
@pytest.mark.parametrize("doubt", [0.4, 0.6])
def test_a_doubted_patch_of_the_backgrounds_colour_is_no_hole(doubt, thorough):
    truth, patch = disc(SIZE), np.roll(disc(SIZE, 0.02), 190, axis=1)
    belief = coarse(truth) * (1 - doubt * coarse(patch, fatter=3))
    alpha = alpha_of(photo(truth - patch), belief, thorough=thorough)
    assert (alpha[patch > 0] == 255).all()


def test_a_hole_in_the_map_stays_and_gets_its_edge():
    truth = disc(SIZE) - disc(SIZE, 0.05)
    alpha = alpha_of(photo(truth), coarse(truth, fatter=1))
    middle = np.s_[300:450, 425:575]
    assert error(alpha[middle], truth[middle]) < 0.5 * 2 * np.pi * 0.05 * 751


@pytest.mark.parametrize("shown", [True, False])
def test_a_fine_map_keeps_its_wires_even_if_the_photo_hides_them(shown):
    size = (2048, 1400)
    truth = disc(size)
    truth[700:702, 100:1000] = truth[50:700, 1024:1026] = 1
    alpha = alpha_of(photo(truth if shown else disc(size)), truth, thorough=True)
    assert alpha[700:702, 105:600].min() > 127
    assert alpha[55:270, 1024:1026].min() > 127
    assert not alpha[710:, :590].any()


def test_a_large_but_rough_mask_is_redrawn():
    truth, rough = disc(SIZE), disc(SIZE, 0.31).round()
    assert error(alpha_of(photo(truth), rough), truth) < 0.1 * error(255 * rough, truth)


@pytest.mark.parametrize("radius", [0.06, 0.3])
def test_an_enlarged_map_is_redrawn_even_if_it_is_nearly_right(radius):
    truth = np.roll(disc(SIZE, radius), 150, axis=1)
    belief = cv2.GaussianBlur(truth, (0, 0), 2)
    alpha = alpha_of(photo(truth), belief, thorough=True, coarse=True)
    assert error(alpha, truth) < 0.3 * error(255 * belief, truth)


def test_where_the_photo_shows_no_edge_the_map_decides():
    truth = disc(SIZE)
    alpha = alpha_of(photo(0 * truth), coarse(truth))
    assert error(alpha, truth) < 0.05 * truth.sum()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from([(1, 1), (2, 3), (1, 700), (37, 53), (3, 90_000), (250_000, 1), (641, 483)]),
    st.tuples(st.integers(1, 60), st.integers(1, 60)),
    st.booleans(),
)
def test_any_picture_and_map_give_a_matte_and_are_left_alone(shape, map_shape, thorough):
    rng = np.random.default_rng(0)
    pixels, belief = rng.integers(0, 256, (*shape, 3), np.uint8), rng.random(map_shape, np.float32)
    pixels.flags.writeable = belief.flags.writeable = False
    alpha = alpha_of(pixels[:, ::-1], belief, thorough=thorough)
    assert (alpha.shape, alpha.dtype) == (shape, np.uint8)


@pytest.mark.parametrize(("level", "expected"), [(0, 0), (0.4, 0), (0.6, 255), (1, 255)])
def test_a_map_without_an_outline_keeps_all_or_nothing(level, expected):
    alpha = alpha_of(photo(disc((90, 60))), np.full((20, 30), level, np.float32))
    assert_array_equal(alpha, np.full((60, 90), expected))


@pytest.mark.parametrize("size", [(203, 131), (30, 200)])
def test_tiles_give_what_one_call_on_the_whole_picture_gives(size):
    truth = furry((203, 203))[: size[1], 203 - size[0] :]
    pixels, half = photo(truth), np.uint8(255 * cv2.resize(truth, None, fx=0.5, fy=0.5))
    planes = np.dstack([pixels, cv2.resize(half, size)])
    planes = np.pad(planes, [(6, 10 - side % 4) for side in size[::-1]] + [(0, 0)], "edge")
    whole = models.run("sharpener", planes[None])[0, 6 : 6 + size[1], 6 : 6 + size[0]]
    difference = cv2.absdiff(sharpen(pixels, half), whole)
    assert difference.mean() < 0.3
    assert np.quantile(difference, 0.999) < 16


def test_whatever_the_network_says_the_subject_stays():
    belief = np.zeros((200, 200), np.uint8)
    belief[50:150, 50:150] = belief[10:14, 10:14] = 255
    belief[90:94, 90:94], belief[110:114, 110:114] = 0, 100
    deep, far = slice(50 + INWARD, 90 - INWARD), slice(150 + OUTWARD, None)
    erased, flooded = (confine(np.full_like(belief, level), belief, 1) for level in (0, 255))
    assert (erased[deep, deep] == 255).all()
    assert (erased[10:14, 10:14] == 255).all()
    assert not flooded[far].any()
    assert (flooded[91, 91], flooded[111, 111]) == (0, 255)  # Only the sure hole stays.


def test_new_holes_and_loose_specks_go_but_bays_and_strands_stay():
    belief = np.zeros((200, 200), np.uint8)
    belief[50:150, 50:150] = 255
    wanted = belief.copy()
    wanted[100, 40:50], wanted[50:55, 100] = 90, 0
    alpha = wanted.copy()
    alpha[53:57, 70:74], alpha[42:45, 70:74] = 0, 200
    assert_array_equal(confine(alpha, belief, 1), wanted)


def test_a_narrow_gap_opens_only_in_open_work():
    belief = np.zeros((200, 400), np.uint8)
    belief[50:150, 20:380] = belief[20:50, 20:150] = 255
    belief[20:50, 22:150:8] = belief[20:50, 23:150:8] = 0  # Leaves stand on the left half.
    alpha = belief.copy()
    alpha[54:58, 80:84] = alpha[54:58, 300:304] = 0
    kept = confine(alpha, belief, 1)
    assert not kept[54:58, 80:84].any()
    assert (kept[54:58, 300:304] == 255).all()


def test_a_crack_in_the_rim_does_not_empty_a_dial():
    belief = np.zeros((200, 200), np.uint8)
    belief[50:150, 50:150] = 255
    alpha = belief.copy()
    alpha[54:146, 54:146] = alpha[50:54, 100] = 0
    assert (confine(alpha, belief, 1)[54:146, 54:146] == 255).all()


@pytest.mark.parametrize("thorough", [False, True])
def test_a_line_of_the_backdrop_is_no_strand(thorough):
    truth, line = disc(SIZE), np.zeros(SIZE[::-1], np.float32)
    line[374:377] = 1 - truth[374:377]
    pixels = np.uint8(photo(truth) * (1 - 0.7 * line[..., None]))
    alpha = alpha_of(pixels, coarse(truth), thorough=thorough, coarse=True)
    assert alpha[disc(SIZE, 0.312) == 0].max() < 64


def test_a_colours_odds_follow_where_it_is_seen():
    truth = disc((200, 150))
    table = odds_table(photo(truth), np.uint8(255 * truth))
    front, back, unseen = odds_of(np.uint8([[BROWN, GREEN, (0, 0, 255)]]), table)[0]
    assert (front > 200, back < 56, unseen) == (True, True, 128)


def test_the_models_are_small():
    assert 0 < sum(path.stat().st_size for path in models.FOLDER.glob("*.onnx")) < 1_000_000


def test_within_a_map_alpha_may_shrink_but_not_grow():
    belief = np.zeros((20, 40), np.float32)
    belief[:, :10], belief[:, 10:20] = 0.7, 0.2
    alpha = np.full((40, 80), 255, np.uint8)
    alpha[:5] = 30
    assert within_map(alpha, belief)[[2, 20]][:, [5, 30, 70]].tolist() == [
        [30, 30, 0],
        [255, 51, 0],
    ]
