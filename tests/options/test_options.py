"""Options are defined once, and show in every signature."""

import inspect
import pickle
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import standout
from standout import Result, UsageError
from standout.options import Choice, Crop, Cutout
from standout.video import render_video
from tests.scenes import redness, scene


def names(function):
    return set(inspect.signature(function).parameters)


@pytest.mark.parametrize(
    ("method", "kind"),
    [("crop", Crop), ("crop_box", Crop), ("cutout", Cutout), ("remove", Choice)],
)
def test_every_option_is_in_the_signature_and_the_help(method, kind):
    options, function = {field.name for field in fields(kind)}, getattr(Result, method)
    assert names(function) == {"self"} | options
    assert all(f"\n    {name}: " in function.__doc__ for name in options)
    assert kind is Choice or options <= names(render_video)


def test_a_misspelt_option_names_the_method_that_was_called():
    result = standout.detect(scene((20, 30, 120, 130)), redness)
    with pytest.raises(TypeError, match=r"^crop\(\) .*'zom'; it takes size, aspect, zoom"):
        result.crop(aspect=1, zom=True)
    with pytest.raises(TypeError, match="'zom'"):
        render_video("a.mp4", "b.mp4", "crop", zom=True)
    assert result.crop((30, 20)).size == (30, 20) and result.crop_box(2).height == 160


@pytest.mark.parametrize("wrong", [Cutout, "cutout"])
def test_only_options_are_rendered(wrong):
    with pytest.raises(TypeError, match=r"such as Cutout\(\)"):
        standout.detect(scene((20, 30, 120, 130)), redness).render(wrong)


def test_the_command_lines_spellings_mean_the_same():
    spelt = Crop(aspect="16:9", margin="25%", focus="0.5, .25", keep="1,2,3,4", background="red")
    typed = {"margin": 0.25, "focus": [0.5, 0.25], "keep": np.array([1.5, 2, 3, 3.2])}
    assert spelt == Crop(aspect=16 / 9, background=(255, 0, 0), **typed)
    assert Cutout(canvas="30X20", blur="2%") == Cutout(canvas=(30, 20), blur=0.02)
    assert pickle.loads(pickle.dumps(spelt)) == spelt
    assert [Choice.from_text(text) for text in ("2", "0,1", "-5,0,9,9.5")] == [
        Choice(2),
        Choice(point=(0, 1)),
        Choice(box=(-5, 0, 9, 10)),
    ]


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        (Cutout, {"blur": 2}, "from 0 to 0.5"),
        (Cutout, {"blur": "2"}, "such as 5%"),
        (Cutout, {"blur": 0.1, "background": "red"}, "either a blur or a background"),
        (Cutout, {"margin": 0.5}, "margin must be"),
        (Cutout, {"margin": "50%"}, "to 49.9%, not 50%"),
        (Cutout, {"background": "gone.jpg"}, "nor a picture's file"),
        (Cutout, {"canvas": (10.5, 3)}, "whole numbers"),
        (Choice, {}, "give one of"),
        (Choice, {"index": 0, "point": (0, 0)}, "give one of"),
        (Choice, {"index": (0.5, 0.5)}, "name a point="),
        (Choice, {"index": -1}, "numbered from 0"),
        (Choice, {"point": (120, 80)}, "shares of the width"),
        (Choice, {"box": (0.1, 0.1, 0.9, 0.9)}, "in pixels"),
        (Choice, {"box": (50, 50, 20, 20)}, "is empty"),
        (Choice, {"box": (0, 0, np.inf, 3)}, "not a box"),
    ],
)
def test_wrong_values_are_explained(kind, options, words):
    with pytest.raises(UsageError, match=words):
        kind(**options)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("0123456789.,:x%- e\u0663\u00b2", max_size=12))
def test_any_text_is_read_or_refused(text):
    makers = [Choice.from_text, lambda t: Cutout(blur=t), lambda t: Cutout(canvas=t)]
    makers += [lambda t: Crop(aspect=t), lambda t: Crop(aspect=1, keep=t)]
    for make in makers:
        try:
            made = make(text)
        except UsageError:
            continue
        assert replace(made) == made
