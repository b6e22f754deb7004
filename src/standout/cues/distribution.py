"""Where in the picture each look is found, and how much more common it is here than there."""

import numpy as np

from standout.arrays import Floats
from standout.density_ratio import algebra

_PENALTY = 0.1  # RuLSIF's lambda, times the number of regions.


def look_alikes(features: Floats, shares: Floats, sigma: float) -> Floats:
    """Return (N, N) weights: row i averages over the part of the picture that looks like i."""
    squared = algebra.squared_distances(features, features)
    capped = np.minimum(squared, 100 * sigma**2)  # Subnormal weights would be slow to multiply.
    weights = algebra.gaussian_kernel(capped, sigma) * shares
    return weights / weights.sum(axis=1, keepdims=True)


def spread(alike: Floats, positions: Floats, centre_bias: float) -> Floats:
    """Return the variance of each look's position, plus a share of its squared offset from 0."""
    offsets = np.square(alike @ positions).sum(axis=1)
    return alike @ np.square(positions).sum(axis=1) - (1 - centre_bias) * offsets


def density_ratio(alike: Floats, numerator: Floats, denominator: Floats, beta: float) -> Floats:
    """Return beta times RuLSIF's relative ratio of two weightings of the regions: 0 to 1.

    The basis functions are the columns of `alike`. They add up to 1 everywhere, so that the
    penalty shrinks the ratio of a rare look no more than that of a common one.
    """
    p, q = (weights / max(float(weights.sum()), 1e-12) for weights in (numerator, denominator))
    mixed = alike * np.sqrt(beta * p + (1 - beta) * q)[:, None]
    problem = algebra.Objective(mixed.T @ mixed, p @ alike)
    return np.clip(beta * alike @ algebra.coefficients(problem, _PENALTY / len(p)), 0, 1)
