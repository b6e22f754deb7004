"""Section 3 of Yamanaka et al., written out plainly."""

import numpy as np
from scipy.spatial.distance import cdist


def ratio_function(p, q, centres, beta, sigma, ridge):
    def k(x):
        return np.exp(-cdist(x, centres, "sqeuclidean") / (2 * sigma**2))

    H = beta / len(p) * sum(np.outer(row, row) for row in k(p))
    H += (1 - beta) / len(q) * sum(np.outer(row, row) for row in k(q))
    alpha = np.linalg.inv(H + ridge * np.eye(len(centres))) @ k(p).mean(axis=0)
    return lambda x: k(x) @ alpha


def held_out_error(w, p, q, beta):
    return beta / 2 * np.mean(w(p) ** 2) + (1 - beta) / 2 * np.mean(w(q) ** 2) - np.mean(w(p))
