"""How each family of networks wants its input."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from standout.arrays import Array, RGBImage, Size

PresetName = Literal["standout", "u2net", "isnet", "birefnet"]
Colour = tuple[float, float, float]
STRIDE = 32
MAX_ASPECT = 9.0
IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def shaped_like(size: Size, side: int) -> Size:
    """Return a size of about `side` squared pixels and the given shape, in whole strides."""
    root = math.sqrt(min(max(size[0] / size[1], 1 / MAX_ASPECT), MAX_ASPECT))
    columns, rows = (max(1, round(side * factor / STRIDE)) for factor in (root, 1 / root))
    return STRIDE * columns, STRIDE * rows


@dataclass(frozen=True)
class Preset:
    """The size and the scaling of one family's input."""

    side: int
    """The side of the square input, or of a square with as many pixels."""
    statistics: tuple[Colour, Colour] | None
    """The mean and spread to standardise with; None if the graph takes the bytes as they are."""
    by_brightest: bool = False
    """Whether 1 stands for the picture's largest value rather than for 255."""
    keeps_shape: bool = False

    def input_size(self, size: Size) -> Size:
        """Return the size at which the network sees a picture."""
        return shaped_like(size, self.side) if self.keeps_shape else (self.side, self.side)

    def tensor(self, image: RGBImage) -> Array:
        """Return the graph's input: a batch of one."""
        if self.statistics is None:
            return image[None]
        mean, spread = np.array(self.statistics, np.float32)
        white = max(1, int(image.max())) if self.by_brightest else 255
        return ((image / np.float32(white) - mean) / spread).transpose(2, 0, 1)[None]


PRESETS: dict[str, Preset] = {
    "standout": Preset(272, None, keeps_shape=True),
    "u2net": Preset(320, IMAGENET, by_brightest=True),
    "isnet": Preset(1024, ((0.5, 0.5, 0.5), (1.0, 1.0, 1.0))),
    "birefnet": Preset(1024, IMAGENET),
}
