"""Manifold ranking on a graph of regions [Yang et al. 2013; Zhang & Liu, section 2.1]."""

import numpy as np

from standout._jit import kernel
from standout.arrays import Floats, Mask
from standout.vision.regions import Regions
from standout.vision.scaling import stretch


def close_loop_graph(regions: Regions) -> Mask:
    """Link neighbours and all regions on the border; then link what is two such steps apart."""
    border = regions.sides.any(axis=0)
    return two_hops(regions.adjacency8 | np.outer(border, border))


def edge_weights(colours: Floats, edges: Mask, gamma2: float) -> Floats:
    """Eq. 1: w = exp(-|c_i - c_j| / gamma^2), with the edges' distances scaled to 0..1."""
    weights = np.zeros(edges.shape)
    places = np.flatnonzero(edges)
    if len(places):
        distances = _distances(np.ascontiguousarray(colours, np.float64), edges)
        weights.ravel()[places] = np.exp(-stretch(distances) / gamma2)
    return weights


def ranking_matrix(weights: Floats, alpha: float) -> Floats:
    """Eq. 2: (D - alpha W)^-1, with its diagonal zeroed so that no query ranks itself."""
    from scipy.linalg.lapack import dpotrf, dpotri

    # Scaling by D^-1/2 on both sides keeps the factorisation accurate for weakly linked nodes.
    scale = 1 / np.sqrt(np.maximum(weights.sum(axis=1), 1e-100))
    scales = np.outer(scale, scale)
    system = -alpha * scales * weights
    np.fill_diagonal(system, 1)
    factor, _ = dpotrf(system.T, lower=True, overwrite_a=True)
    half, _ = dpotri(factor, lower=True, overwrite_c=True)
    np.fill_diagonal(half, 0)
    return (half + half.T) * scales


@kernel
def two_hops(links: Mask) -> Mask:
    """Return which distinct nodes are at most two links apart."""
    reach = links.copy()
    for i in range(len(links)):
        for j in range(len(links)):
            if links[i, j]:
                for k in range(len(links)):
                    reach[i, k] |= links[j, k]
        reach[i, i] = False
    return reach


@kernel
def _distances(colours: Floats, edges: Mask) -> Floats:
    distances, count = np.empty(edges.size), 0
    for i in range(len(edges)):
        for j in range(len(edges)):
            if edges[i, j]:
                squared = 0.0
                for channel in range(colours.shape[1]):
                    squared += (colours[i, channel] - colours[j, channel]) ** 2
                distances[count] = np.sqrt(squared)
                count += 1
    return distances[:count]
