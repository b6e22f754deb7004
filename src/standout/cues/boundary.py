"""The boundary prior: two stages of manifold ranking [Zhang & Liu, section 2.2]."""

from standout.arrays import Floats, Mask
from standout.vision.scaling import stretch


def unlike_side(ranking: Floats, side: Mask) -> Floats:
    """Return how little each region resembles the background queries along one side."""
    return 1 - stretch(ranking @ side)


def like_foreground(ranking: Floats, saliency: Floats) -> Floats:
    """Return how much each region resembles those of at least mean saliency."""
    return stretch(ranking @ (saliency >= saliency.mean()))
