"""What holds for any spelling, and any value, of an option."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from standout import ImageError, UsageError
from standout.options import Choice, Crop, Cutout, Mask
from standout.options.base import options_of
from tests.properties import quickly

SIDES, SHARES = st.integers(1, 15_000), st.floats(0, 1)
NUMBERS = st.integers(-3, 300) | st.floats() | st.sampled_from([10**400, np.float32(0.25)])
TEXTS = st.text("0123456789.,:/x%-+ e#fnai\0\u0663\u00b2", max_size=12)
VALUES = NUMBERS | TEXTS | st.lists(NUMBERS | TEXTS, max_size=5).map(tuple) | st.binary(max_size=4)
OPTIONS = [
    (kind, option.name)
    for kind in (Choice, Crop, Cutout, Mask)
    for option in options_of(kind)
    if option.kind is not bool
]


@quickly
@given(SIDES, SIDES, SHARES, SHARES, st.sampled_from(["", " "]))
def test_what_python_prints_is_read_back(width, height, x, y, space):
    def spelt(separator, *numbers):
        return f"{space}{separator}{space}".join(map(str, numbers))

    assert Crop(spelt("x", width, height)) == Crop((width, height))
    assert Crop(aspect=spelt(":", width, height)) == Crop(aspect=width / height)
    assert Crop(aspect=str(width / height)) == Crop(aspect=width / height)
    assert Crop(aspect=1, margin=f"{100 * x}{space}%").margin == pytest.approx(x)
    assert Mask(str(x)) == Mask(x)
    assert Choice.from_text(spelt(",", x, y)) == Choice(point=(x, y))
    box = -x, y, width + 1 + x, height + 1
    assert Choice.from_text(spelt(",", *box)) == Choice(box=box)


@pytest.mark.parametrize(("kind", "name"), OPTIONS)
@quickly
@given(value=VALUES)
def test_any_value_is_refused_in_words_or_comes_to_a_fixed_form(kind, name, value):
    needed = {"aspect": 1} if kind is Crop and name != "size" else {}
    try:
        made = kind(**needed | {name: value})
    except UsageError, ImageError:
        return
    assert replace(made) == made == pickle.loads(pickle.dumps(made))
    assert hash(made) == hash(replace(made))
