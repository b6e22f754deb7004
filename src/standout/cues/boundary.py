"""The boundary prior: two stages of manifold ranking [Zhang & Liu, section 2.2]."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from standout.arrays import Floats, Mask
from standout.parameters import Between, Parameters
from standout.vision.ranking import close_loop_graph, edge_weights, ranking_matrix
from standout.vision.regions import Regions
from standout.vision.scaling import stretch
from standout.vision.slic import slic


def unlike_side(ranking: Floats, side: Mask) -> Floats:
    """Return how little each region resembles the background queries along one side."""
    return 1 - stretch(ranking @ side)


def like_foreground(ranking: Floats, saliency: Floats) -> Floats:
    """Return how much each region resembles those of at least mean saliency."""
    return stretch(ranking @ (saliency >= saliency.mean()))


@dataclass(frozen=True)
class RankingStages:
    """Each stage as one value a superpixel; `superpixels.paint(values)` makes it a picture."""

    superpixels: Regions
    sides: Floats
    """(4, N): the maps from the top, bottom, left and right queries."""
    stage_one: Floats
    stage_two: Floats


@dataclass(frozen=True, kw_only=True)
class Ranking(Parameters):
    """Salient regions are unlike the picture's four sides, and like each other."""

    superpixels: Annotated[int, Between(4, 2000)] = 200
    compactness: Annotated[float, Between(1, 100)] = 20
    iterations: Annotated[int, Between(1, 50)] = 5
    gamma2: Annotated[float, Between(0.01, 100)] = 0.1
    alpha: Annotated[float, Between(0.01, 0.9999)] = 0.99

    def segment(self, lab: Floats, count: int) -> Regions:
        """Return about `count` superpixels of a Lab image."""
        return Regions(slic(lab, count, self.compactness, self.iterations))

    def rank(self, lab: Floats) -> RankingStages:
        """Run steps 1 to 3 of Zhang & Liu's Algorithm 1 on a Lab image."""
        regions = self.segment(lab, self.superpixels)
        weights = edge_weights(regions.means(lab), close_loop_graph(regions), self.gamma2)
        ranking = ranking_matrix(weights, self.alpha)
        sides = np.array([unlike_side(ranking, side) for side in regions.sides])
        stage_one = stretch(sides.prod(axis=0))
        return RankingStages(regions, sides, stage_one, like_foreground(ranking, stage_one))
