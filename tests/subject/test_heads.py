"""Crops that keep heads. The maps and the heads are given, so no network has a say."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import standout
from standout import Box
from standout.arrays import Finding
from standout.box import union
from standout.options import Crop
from standout.subject.crop import choose_window
from standout.subject.heads import heads_that_count
from standout.subject.objects import Subject
from tests.scenes import redness, scene

SIZE = 400, 300


def subject_of(shapes, heads, size=SIZE):
    """`heads` may be a dict, with how sure the method is of each."""
    saliency = np.zeros(size[::-1], np.float32)
    for shape in shapes:
        saliency[Box(*shape).slices] = 1
    scores = heads if isinstance(heads, dict) else dict.fromkeys(heads, 1)
    return Subject(saliency, size, {Box(*head): score for head, score in scores.items()})


def window(shapes, heads, aspect, size=SIZE, **options):
    return choose_window(subject_of(shapes, heads, size), Crop(aspect=aspect, **options))


def figure(x, top=30, head=36, width=70, bottom=290):
    """Return a head, and the body under it."""
    face = Box(x - head // 2, top, x + head // 2, top + head)
    return face, Box(x - width // 2, face.bottom, x + width // 2, bottom)


def kept(head, box):
    sides = np.minimum(head, box)[2:] - np.maximum(head, box)[:2]
    return sides.clip(0).prod() / (head[2] - head[0]) / (head[3] - head[1])


def spared_by_a_round_mask(head, box):
    y, x = np.mgrid[head.slices] + 0.5

    def inside(oval):
        across, down = 2 * x - oval.left - oval.right, 2 * y - oval.top - oval.bottom
        return np.hypot(across / oval.width, down / oval.height) <= 1

    return inside(box)[inside(head)].all()


def test_five_in_a_row_keep_their_heads_with_room_above():
    heads, bodies = zip(*(figure(60 + 70 * n, top=30 + 5 * n) for n in range(5)), strict=True)
    box = window(heads + bodies, heads, 3)
    assert all(kept(head, box) == 1 for head in heads)
    assert 3 <= heads[0].top - box.top <= 18


@pytest.mark.parametrize("error", [-8, 8])
def test_the_outline_says_where_a_head_ends(error):
    head, body = figure(200, top=60)
    found = head._replace(top=head.top + error)
    assert 2 <= head.top - window([head, body], [found], 3).top <= 6


def test_a_raised_arm_is_not_taken_for_hair():
    (head, body), arm = figure(200, top=100), (185, 0, 215, 100)
    assert heads_that_count(subject_of([head, body, arm], [head])).boxes.tolist() == [list(head)]


def test_a_head_is_kept_wherever_it_is_on_the_body():
    grazing, body = (40, 230, 90, 280), (60, 40, 360, 240)
    for aspect in 3, 9 / 16:
        assert kept(grazing, window([grazing, body], [grazing], aspect)) == 1


def test_a_close_up_keeps_the_eyes_and_the_mouth():
    head, eyes_to_mouth = (100, 0, 300, 280), (130, 115, 270, 230)
    assert kept(eyes_to_mouth, window([head], [head], 3)) == 1


def test_a_figure_beats_a_larger_ball():
    (head, body), ball = figure(60, width=50), (250, 150, 380, 280)
    assert kept(head, window([head, body, ball], [head], 9 / 16)) == 1


@pytest.mark.parametrize("step", range(50, 125, 5))
def test_where_not_all_heads_fit_none_is_halved(step):
    heads, bodies = zip(*(figure(200 + step * n, width=step) for n in (-1, 0, 1)), strict=True)
    shares = [kept(head, window(heads + bodies, heads, 0.42)) for head in heads]
    assert max(shares) > 0.9 and not any(0.1 < share < 0.9 for share in shares)


@pytest.mark.parametrize("side", [12, 40, 70])
@pytest.mark.parametrize("has_head", [False, True])
def test_bystanders_do_not_pull_the_window_from_the_subject(side, has_head):
    head, body = figure(80, width=120)
    crowd = [(x, y, x + side, y + side) for x in (250, 325) for y in (10, 100, 190)]
    assert kept(body, window([head, body], crowd + [head] * has_head, 9 / 16)) == 1


def test_a_companion_whom_the_map_missed_is_kept_where_that_costs_little():
    (head, body), (other, _) = figure(150), figure(255)
    box = window([head, body], [head, other], 9 / 16)
    assert kept(other, box) == kept(body, box) == 1
    assert window([head, body], [head, other], 1, zoom=True) == window(
        [head, body], [head], 1, zoom=True
    )


def test_a_doubtful_head_yields_to_a_sure_one():
    (head, body), hand = figure(200), (170, 200, 230, 260)
    assert kept(head, window([head, body], {hand: 0.3, head: 0.7}, 3)) == 1


def test_heads_place_the_window_when_nothing_is_salient():
    head = (340, 20, 380, 60)
    assert kept(head, window([], [head], 1)) == kept(head, window([], [head], 3, zoom=True)) == 1


def test_focus_and_keep_overrule_heads():
    head, body = figure(200)
    assert window([head, body], [head], 4, focus=(0.5, 0.8)) == (0, 190, 400, 290)
    assert window([head, body], [head], 4, keep=(0, 250, 9, 280)).bottom >= 280


@pytest.mark.parametrize("flip", [False, True])
def test_of_two_equals_the_one_nearer_the_middle_is_kept(flip):
    far, near = (figure(400 - x if flip else x) for x in (50, 290))
    assert kept(near[0], window(far + near, [far[0], near[0]], 0.4)) == 1


def test_a_portrait_is_a_head_and_shoulders():
    head, body = figure(200, top=60, head=60)
    for aspect in 1, 3 / 4, 16 / 9:
        box = window([head, body], [head], aspect, portrait=True)
        assert 0.45 < head.height / min(box.width, box.height) < 0.6
        assert abs(box.left + box.right - 400) <= 1
        assert box.bottom - head.bottom > head.top - box.top > 0


@pytest.mark.parametrize("corner", [(0, 100), (170, 0), (340, 120), (8, 8), (332, 232)])
def test_a_round_mask_spares_a_head_by_the_edge(corner):
    head = Box(*corner, corner[0] + 60, corner[1] + 60)
    assert spared_by_a_round_mask(head, window([head], [head], 1, portrait=True))


def test_a_portrait_is_padded_only_if_the_head_does_not_fit():
    small, large = Box(20, 100, 80, 160), Box(20, 20, 190, 250)
    for head, padded in (small, False), (large, True):
        box = window([head], [head], 1, (210, 400), portrait=True, pad=True)
        assert (box.width > 210) == padded and spared_by_a_round_mask(head, box)


def test_a_portrait_shows_the_main_head_or_the_one_at_the_focus():
    (large, body), (small, other) = figure(100, head=50), figure(300)
    people = [large, body, small, other], [small, large], 1
    assert kept(large, window(*people, portrait=True)) == 1
    assert kept(small, window(*people, portrait=True, focus=(0.8, 0.5))) == 1
    both = window(*people, portrait=True, keep=small)
    assert kept(small, both) == kept(large, both) == 1


def test_without_a_head_a_portrait_is_a_zoom():
    thing = [(100, 100, 140, 140)]
    assert window(thing, [], 1, portrait=True) == window(thing, [], 1, zoom=True)


def test_a_methods_heads_and_scores_reach_the_crop():
    class Finder:
        def __call__(self, image):
            return redness(image)

        def find(self, image):
            return Finding(redness(image), [[0.4, 0.1, 0.6, 0.3, 0.3], [0.4, 0.7, 0.6, 0.9, 0.9]])

    result = standout.detect(scene((160, 30, 240, 270), size=SIZE), Finder())
    assert kept(result.heads()[1], result.crop_box(3)) == 1
    assert result.crop_box(size=(512, 512), portrait=True).width == 152
    assert result.crop(size=(512, 512), portrait=True).size == (512, 512)


@st.composite
def boxes_in(draw, size):
    (left, right), (top, bottom) = (
        sorted(draw(st.lists(st.integers(0, side), min_size=2, max_size=2, unique=True)))
        for side in size
    )
    return Box(left, top, right, bottom)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.data(), st.tuples(st.integers(1, 200), st.integers(1, 200)), st.floats(0.1, 10))
def test_any_heads_give_a_sound_window(data, size, aspect):
    shapes = data.draw(st.lists(boxes_in(size), max_size=3))
    heads = data.draw(st.dictionaries(boxes_in(size), st.floats(0, 1), max_size=4))
    subject, photo = subject_of(shapes, heads, size), Box(0, 0, *size)
    for options in {}, {"zoom": True}, {"portrait": True}, {"portrait": True, "focus": (0, 1)}:
        box = choose_window(subject, Crop(aspect=aspect, **options))
        assert kept(box, photo) == 1
        assert abs(box.width - aspect * box.height) <= max(1, aspect) + 1e-9
    keep = data.draw(boxes_in(size))
    assert (
        kept(keep, choose_window(subject, Crop(aspect=aspect, portrait=True, keep=keep, pad=True)))
        == 1
    )
    padded = choose_window(subject, Crop(aspect=aspect, pad=True, keep=keep))
    assert kept(union([keep, subject.box or keep]), padded) == 1
