"""A plain backdrop behind open work."""

import cv2
import numpy as np
import pytest

from standout.subject.matte import alpha_of
from tests.subject.matte.drawn import coarse, disc, furry, photo

SIZE = (1001, 751)
WHITE, LEAF = (245, 245, 245), (40, 110, 30)
DEEP = disc(SIZE, 0.2) > 0


def bush():
    """Return the alpha of many leaves, with gaps between them."""
    rng, leaves = np.random.default_rng(0), np.zeros(SIZE[::-1], np.uint8)
    for y, x in rng.choice(np.argwhere(disc(SIZE, 0.35)), 1100).tolist():
        cv2.ellipse(leaves, (x, y), (22, 4), rng.uniform(0, 180), 0, 360, 255, -1, cv2.LINE_AA)
    return leaves / np.float32(255)


def matte(picture, outline, belief):
    return alpha_of(picture, belief * coarse(outline), thorough=True, coarse=True)


def test_gaps_deep_in_foliage_open_and_its_white_pot_stays():
    leaves, pot = bush(), np.zeros(SIZE[::-1], np.float32)
    pot[600:730, 420:580] = 1
    picture = photo(leaves * (1 - pot), LEAF, WHITE) - np.uint8(8 * pot[..., None])
    alpha = matte(picture, np.maximum(disc(SIZE, 0.36), pot), 0.96)
    assert (alpha[DEEP & (leaves == 0)] < 128).mean() > 0.8
    assert (alpha[DEEP & (leaves == 1)] > 127).mean() > 0.98
    assert (alpha[620:710, 440:560] == 255).all()


def test_foliage_before_a_busy_background_is_not_keyed():
    blots = cv2.resize(np.random.default_rng(0).integers(0, 60, (75, 100), np.uint8), SIZE)
    picture = cv2.subtract(photo(bush(), LEAF, WHITE), cv2.merge([blots] * 3))
    assert (matte(picture, disc(SIZE, 0.36), 0.96)[DEEP] == 255).all()


@pytest.mark.parametrize(("outline", "belief"), [(furry(SIZE), 1), (disc(SIZE), 0.96)])
def test_a_pattern_in_the_backdrops_colour_is_no_gap(outline, belief):
    pattern = np.where(disc(SIZE, 0.29) > 0, bush(), outline)
    assert (matte(photo(pattern, LEAF, WHITE), outline, belief)[DEEP] == 255).all()
