from io import BytesIO
from itertools import product

import imagecodecs
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from PIL import Image, JpegImagePlugin

from standout.images import encode
from tests.images.makers import RGB
from tests.scenes import PHOTO


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(st.integers(1, 50), st.integers(1, 50), st.sampled_from([(), (3,), (4,)]))
@example(700, 500, (4,))
@example(3, 200_000, (3,))
def test_a_png_holds_the_pixels_exactly(height, width, channels):
    pixels = np.random.default_rng(0).integers(0, 256, (height, width, *channels), np.uint8)
    data = encode(Image.fromarray(pixels), "png")
    assert_array_equal(Image.open(BytesIO(data)), pixels)
    assert_array_equal(imagecodecs.png_decode(data), pixels)  # Unlike Pillow, it checks the sums.


@given(st.integers(0, 999), st.sampled_from([3, 4]), st.integers(0, 4))
def test_lone_levels_among_zeros_are_kept_wherever_they_lie(seed, channels, count):
    pixels, rng = np.zeros((3, 5, channels), np.uint8), np.random.default_rng(seed)
    pixels.flat[rng.integers(pixels.size, size=count)] = rng.integers(1, 256, count)
    assert_array_equal(imagecodecs.png_decode(encode(Image.fromarray(pixels), "png")), pixels)


def test_every_case_of_the_filter_is_undone():
    some = [0, 1, 2, 3, 64, 126, 127, 128, 129, 192, 253, 254, 255]
    corner, above, left = np.array(list(product(some, repeat=3)), np.uint8).T
    rows = np.ravel([corner, above], "F"), np.ravel([left, left], "F")
    pixels = np.dstack([rows] * 3)
    assert_array_equal(Image.open(BytesIO(encode(Image.fromarray(pixels), "png"))), pixels)


@pytest.mark.parametrize("canvas", [(600, 400), (600, 900), (2000, 1500)])
@pytest.mark.parametrize("reduction", [1, 8])
def test_a_png_is_about_as_small_as_pillows(canvas, reduction):
    image = Image.new("RGBA", canvas)
    image.paste(Image.open(PHOTO).reduce(reduction))
    image.save(file := BytesIO(), "PNG")
    data = encode(image, "png")
    assert len(data) < 1.15 * file.tell()
    assert_array_equal(imagecodecs.png_decode(data), image)


@pytest.mark.parametrize(("quality", "sampling"), [(None, 2), (94, 2), (95, 0), (100, 0)])
def test_a_fine_jpeg_keeps_all_its_colour(quality, sampling):
    data = encode(Image.fromarray(RGB), "jpg", quality)
    assert JpegImagePlugin.get_sampling(Image.open(BytesIO(data))) == sampling
