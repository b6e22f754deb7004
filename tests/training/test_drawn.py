import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from training.drawn.camera import LONG_SIDE, MARGIN, photograph, viewpoint
from training.drawn.catalogue import KINDS, drawn, picture
from training.drawn.materials import Material
from training.drawn.shapes import Z, ring, slab, tube
from training.drawn.wheels import wheel

WHITE = Material(np.ones(3), 0, 0, 0)


def shot(kind, seed=0):
    rng = np.random.default_rng(seed)
    return photograph(list(kind(rng)), viewpoint(0.2, 0.3), rng)


def from_above(*parts):
    return photograph(list(parts), np.eye(3), np.random.default_rng(0))


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_each_kind_is_whole_and_has_soft_edges(kind):
    alpha = shot(kind)[..., 3]
    assert max(alpha.shape) == LONG_SIDE
    assert not alpha[[0, -1]].any() and not alpha[:, [0, -1]].any()
    assert alpha.max() == 255 and len(np.unique(alpha)) > 100
    assert 0.005 < alpha.mean() / 255 < 0.8


def test_a_wheel_has_holes_between_its_spokes():
    count, _ = cv2.connectedComponents(np.uint8(shot(wheel)[..., 3] == 0))
    assert count > 6


def test_alpha_adds_up_to_the_area_of_a_ring():
    alpha = from_above(tube(ring(0.9, 0), 0.1, WHITE))[..., 3]
    radius = LONG_SIDE / 2 - MARGIN
    assert alpha.sum() / 255 == pytest.approx(np.pi * radius**2 * (1 - 0.8**2), rel=0.03)


def test_the_nearer_side_of_the_nearer_thing_shows():
    red = WHITE._replace(colour=np.array([1, 0, 0]))
    pixels = from_above(slab((0.5, 0.5, 0.1), Z / 2, red), slab((1, 1, 0.1), 0, WHITE))
    centre = pixels[LONG_SIDE // 2, LONG_SIDE // 2]
    assert centre[0] > 100 and centre[1] < 10


def test_colours_carry_on_past_the_edge():
    pixels = from_above(tube(ring(0.9, 0), 0.1, WHITE))
    near = cv2.dilate(pixels[..., 3], np.ones((7, 7), np.uint8)) > 0
    assert pixels[near & (pixels[..., 3] < 128), :3].min() > 70


def test_a_picture_depends_on_its_seed_and_number_alone(tmp_path):
    drawn(tmp_path, count=2, seed=3, first=4)
    assert_array_equal(Image.open(tmp_path / "drawn-00005.png"), picture(3, 5))
    assert not np.array_equal(picture(3, 5), picture(4, 5))


def test_a_second_run_draws_only_what_is_missing(tmp_path):
    (tmp_path / "drawn-00000.png").write_bytes(b"kept")
    drawn(tmp_path, count=2)
    assert (tmp_path / "drawn-00000.png").read_bytes() == b"kept"
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "drawn-00000.png",
        "drawn-00001.png",
    ]


def test_a_negative_number_is_refused(tmp_path):
    with pytest.raises(ValueError, match="negative"):
        drawn(tmp_path, count=1, first=-1)
