"""A centred Gaussian, which never looks at the picture."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from standout.arrays import RGBImage, SaliencyMap
from standout.parameters import Between, Parameters, WorkingSize


@dataclass(frozen=True, kw_only=True)
class Center(Parameters):
    """Photographers put the subject in the middle; a method should know more than that."""

    working_size: WorkingSize = 400
    sigma: Annotated[float, Between(0.01, 10)] = 0.25
    """As a share of each side."""

    def __call__(self, image: RGBImage) -> SaliencyMap:
        down, across = ((np.arange(n) + 0.5) / n - 0.5 for n in image.shape[:2])
        bells = (np.exp(-(offsets**2) / (2 * self.sigma**2)) for offsets in (down, across))
        return np.outer(*(bell.astype(np.float32) for bell in bells))
