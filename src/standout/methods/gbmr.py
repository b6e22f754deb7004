"""Yang, Zhang, Lu, Ruan and Yang: Saliency detection via graph-based manifold ranking, 2013."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from standout.arrays import Floats, RGBImage, SaliencyMap
from standout.cues.boundary import like_foreground, unlike_side
from standout.parameters import Between, Parameters, WorkingSize
from standout.vision.colour import rgb_to_lab
from standout.vision.frames import Window, inside_frame, restore_frame
from standout.vision.ranking import close_loop_graph, edge_weights, ranking_matrix
from standout.vision.regions import Regions
from standout.vision.scaling import stretch
from standout.vision.slic import slic


@dataclass(frozen=True)
class RankingStages:
    """Each stage as one value a superpixel; `superpixels.paint(values)` makes it a picture."""

    window: Window
    """The rows and columns inside the frame, which the superpixels cover."""
    superpixels: Regions
    sides: Floats
    """(4, N): the maps from the top, bottom, left and right queries."""
    stage_one: Floats
    stage_two: Floats


@dataclass(frozen=True, kw_only=True)
class Ranking(Parameters):
    """Salient regions are unlike the picture's four sides, and like each other."""

    remove_frame: bool = True
    superpixels: Annotated[int, Between(4, 2000)] = 200
    compactness: Annotated[float, Between(1, 100)] = 20
    iterations: Annotated[int, Between(1, 50)] = 5
    gamma2: Annotated[float, Between(0.01, 100)] = 0.1
    alpha: Annotated[float, Between(0.01, 0.9999)] = 0.99

    def stages(self, image: RGBImage) -> RankingStages:
        """Run steps 1 to 3 of Zhang & Liu's Algorithm 1."""
        window = inside_frame(image) if self.remove_frame else np.s_[:, :]
        lab = rgb_to_lab(image[window])
        regions = Regions(slic(lab, self.superpixels, self.compactness, self.iterations))
        weights = edge_weights(regions.means(lab), close_loop_graph(regions), self.gamma2)
        ranking = ranking_matrix(weights, self.alpha)
        sides = np.array([unlike_side(ranking, side) for side in regions.sides])
        stage_one = stretch(sides.prod(axis=0))
        stage_two = like_foreground(ranking, stage_one)
        return RankingStages(window, regions, sides, stage_one, stage_two)


@dataclass(frozen=True, kw_only=True)
class GBMR(Ranking):
    """The second stage of the ranking, as a map."""

    working_size: WorkingSize = 400

    def __call__(self, image: RGBImage) -> SaliencyMap:
        stages = self.stages(image)
        return restore_frame(stages.superpixels.paint(stages.stage_two), stages.window, image)
