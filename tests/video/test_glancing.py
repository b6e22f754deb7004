"""A method that redraws a small subject in each frame looks for it in every second one only."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from standout import detect_frames
from standout.arrays import Finding
from standout.box import Box
from tests.video.test_steadying import HEIGHT, WIDTH, iou, red, scene, texture


class Redrawing:
    """Finds the red square, and calls it a head."""

    looks_closer = True

    def __init__(self):
        self.first_looks = 0

    def __call__(self, image):
        return self.find(image).map

    def find(self, image):
        self.first_looks += 1
        rows, columns = np.nonzero(red(image))
        box = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
        return Finding(red(image), np.r_[box / (image.shape[1::-1] * 2), 1][None])

    def look(self, image):
        return Finding(red(image), np.zeros((0, 5)))


def first_looks(frames, **options):
    method = Redrawing()
    results = list(detect_frames(frames, method, workers=1, **options))
    for result, frame in zip(results, frames, strict=True):
        assert np.isfinite(result.map).all()
        assert iou(result.mask(), red(frame) > 0) > 0.85
    return method.first_looks


def test_frames_that_are_passed_over_get_their_own_outline_and_heads():
    frames = [scene((20 + 4 * t, 30)) for t in range(9)]
    assert first_looks(frames) == 5
    for t, result in enumerate(detect_frames(frames, Redrawing())):
        assert_allclose(result.heads(), [Box(20 + 4 * t, 30, 44 + 4 * t, 54)], atol=1.5)


@pytest.mark.parametrize("cut", [3, 4])
def test_the_frames_beside_a_cut_are_always_looked_at(cut):
    frames = [scene((20, 30))] * cut + [scene((110, 60), seed=5)] * (7 - cut)
    assert first_looks(frames) == 5


def test_a_change_of_size_within_a_pair_borrows_nothing():
    assert first_looks([scene((20, 30))] + [scene((20, 30))[:80, :100]] * 2) == 3


def test_a_large_or_a_chosen_subject_is_looked_at_in_every_frame():
    large = texture(0)
    large[8 : HEIGHT - 8, 12 : WIDTH - 12, 0] = 255
    assert first_looks([large] * 5) == 5
    assert first_looks([scene((20, 30))] * 5, choose=lambda first: first) == 5
