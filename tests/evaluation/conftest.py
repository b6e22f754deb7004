import numpy as np
import pytest
from PIL import Image

# (left, top, right, bottom) in a 64 x 48 picture: large, small, small and off-centre, large.
BOXES = {"a": (12, 8, 52, 40), "b": (26, 18, 38, 30), "c": (4, 4, 18, 16), "d": (16, 6, 50, 42)}


@pytest.fixture
def make_dataset(tmp_path):
    """Return a function that writes red boxes on grey, and their masks, by two patterns."""

    def make(photos="images/{}.jpg", masks="masks/{}.png", names=BOXES):
        root = tmp_path / "data"
        for seed, (name, box) in enumerate(zip(names, BOXES.values(), strict=False)):
            grey = np.random.default_rng(seed).integers(90, 140, (48, 64, 3), np.uint8)
            photo, mask = Image.fromarray(grey), Image.new("L", (64, 48))
            photo.paste("red", box)
            mask.paste(255, box)
            for pattern, image in (photos, photo), (masks, mask):
                path = root / pattern.format(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                image.save(path)
        return root

    return make


@pytest.fixture
def dataset(make_dataset):
    return make_dataset()
