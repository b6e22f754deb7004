"""A location prior with one centre for each object."""

import numpy as np

from standout.arrays import Floats
from standout.cues.appearance import Patches
from standout.vision.components import components

_WIDENING = 2.5  # A Gaussian's covariance over its object's.
_LEAST_COVARIANCE = 1e-3 * np.eye(2)  # About that of one superpixel.


def nearness(patches: Patches, saliency: Floats, alike: Floats) -> Floats:
    """Return how near each region's look-alikes lie to the one object that suits them best.

    An object is a connected part of the map above 0.5. It has a Gaussian of its own shape, as high
    as the square root of its mass. A look that many objects share is near to none of them.
    """
    inside, positions = saliency > 0.5, patches.positions
    objects = components(patches.regions.adjacency & inside & inside[:, None])
    near = np.zeros(len(saliency))
    for number in np.unique(objects[inside]):
        masses = (objects == number) * patches.shares * saliency
        mass = masses.sum()
        offsets = positions - masses @ positions / mass
        covariance = offsets.T * (masses / mass) @ offsets + _LEAST_COVARIANCE
        squared = np.vecdot(offsets @ np.linalg.inv(covariance), offsets)
        gaussian = np.sqrt(mass) * np.exp(-squared / (2 * _WIDENING))
        near = np.maximum(near, alike @ gaussian)
    return near
