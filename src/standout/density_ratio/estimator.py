"""RuLSIF for two samples, with scikit-learn's conventions."""

from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from standout.arrays import Array, Floats
from standout.density_ratio import algebra
from standout.density_ratio.checks import (
    as_beta,
    as_count,
    as_generator,
    as_grid,
    as_sample,
    check_ridge,
)
from standout.errors import UsageError, require

SIGMAS = np.array([1 / 8, 1 / 5, 1 / 3, 1 / 2, 3 / 4, 1, 2, 4, 16])
"""The default kernel widths, as multiples of the median distance from a point to a centre."""
REGULARIZATIONS = np.geomspace(1e-3, 10, 9)
_BLOCK = 1024  # Points at a time: their kernel values stay in the processor's cache.


class NotFittedError(UsageError, AttributeError):
    """The model was used before `fit`."""


@dataclass(eq=False)
class RuLSIF:
    """Estimates w(x) = p(x) / (beta p(x) + (1 - beta) q(x)) from a sample of p and one of q.

    Relative unconstrained least-squares importance fitting [Yamada et al. 2011], as section 3 of
    Yamanaka et al. 2013 states it.

    Args:
        beta: The share of p in the denominator, in [0, 1). 0 gives the plain ratio p / q.
        sigma: The kernel width, or a grid to cross-validate. The default follows the data's scale.
        regularization: The ridge penalty lambda, or a grid to cross-validate.
        n_centers: The most kernels to use. Their centres are drawn from the numerator sample.
        cv: The number of folds.
        standardize: Whether to give all columns the same spread. By default they get it unless
            `sigma` is given.
        random_state: Seeds the centres and the folds: an integer, a NumPy generator or None.

    Attributes:
        divergence_: The relative Pearson divergence from p to q.
        sigma_, regularization_: The chosen values.
        centers_, coef_, scale_: The model; w(x) is the sum over i of
            coef_[i] exp(-|(x - centers_[i]) / scale_|^2 / (2 sigma_^2)).
        sigma_grid_, regularization_grid_: The candidates.
        cv_scores_: The held-out error of each (sigma, regularization); lower is better. None if
            there was only one candidate.
        folds_: The fold of each numerator point, and that of each denominator point.
        n_features_in_: The number of columns.
    """

    beta: float = 0.1
    _: KW_ONLY
    sigma: ArrayLike | None = None
    regularization: ArrayLike | None = None
    n_centers: int = 100
    cv: int = 5
    standardize: bool | None = None
    random_state: int | np.random.Generator | None = 0

    def fit(self, numerator: ArrayLike, denominator: ArrayLike) -> Self:
        """Fit to a sample of p and a sample of q, each (points, dimensions) or a flat list."""
        beta, n_folds = as_beta(self.beta), as_count(self.cv, "cv", 2)
        n_centers = as_count(self.n_centers, "n_centers", 1)
        ridges = REGULARIZATIONS if self.regularization is None else self.regularization
        ridges = as_grid(ridges, "regularization")
        check_ridge(ridges.min())
        sigmas = as_grid(SIGMAS if self.sigma is None else self.sigma, "sigma")
        p = as_sample(numerator, "the numerator")
        q = as_sample(denominator, "the denominator", p.shape[1])
        selecting = len(sigmas) * len(ridges) > 1
        require(
            not selecting or min(len(p), len(q)) >= n_folds,
            f"{n_folds}-fold cross-validation needs {n_folds} points in each sample, not "
            f"{len(p)} and {len(q)}; lower cv, or give one sigma and one regularization",
        )

        generator = as_generator(self.random_state)
        ranks = generator.permutation(len(p)), generator.permutation(len(q))
        folds = ranks[0] % n_folds, ranks[1] % n_folds
        is_centre = ranks[0] < n_centers
        standardize = self.sigma is None if self.standardize is None else self.standardize
        scale = _relative_spreads(np.vstack([p, q])) if standardize else np.ones(p.shape[1])
        distances = [_distances(sample, p[is_centre], scale) for sample in (p, q)]
        if self.sigma is None:
            sigmas *= _median_distance([distances[i][ranks[i] < _BLOCK] for i in (0, 1)])

        def score(sigma: float) -> Floats:
            of_p, of_q = (
                [_sums(squared[fold_of == fold], sigma) for fold in range(n_folds)]
                for squared, fold_of in zip(distances, folds, strict=True)
            )
            return algebra.cross_validation(of_p, of_q, folds[0][is_centre], beta, ridges)

        scores = np.array([score(sigma) for sigma in sigmas]) if selecting else None
        row, column = (0, 0) if scores is None else divmod(int(scores.argmin()), len(ridges))
        of_p, of_q = (_sums(squared, sigmas[row]) for squared in distances)
        problem = algebra.objective(of_p, of_q, beta)

        self.coef_ = algebra.coefficients(problem, ridges[column])
        self.divergence_ = float(algebra.pearson_divergence(problem, self.coef_))
        self.centers_, self.scale_, self.n_features_in_ = p[is_centre], scale, p.shape[1]
        self.sigma_, self.regularization_ = float(sigmas[row]), float(ridges[column])
        self.sigma_grid_, self.regularization_grid_ = sigmas, ridges
        self.cv_scores_, self.folds_, self._fitted_beta = scores, folds, beta
        return self

    def predict(self, x: ArrayLike) -> Floats:
        """Return w at each point. It can dip just under 0 where p has no mass."""
        blocks = _blocks(self._points(x, "x"))
        kernels = (algebra.gaussian_kernel(self._to_centres(b), self.sigma_) for b in blocks)
        return np.concatenate([kernel @ self.coef_ for kernel in kernels])

    def score(self, numerator: ArrayLike, denominator: ArrayLike) -> float:
        """Return the divergence that the fitted w shows on other samples; higher is better."""
        p, q = (
            self._points(numerator, "the numerator"),
            self._points(denominator, "the denominator"),
        )
        of_p, of_q = (_sums(self._to_centres(sample), self.sigma_) for sample in (p, q))
        problem = algebra.objective(of_p, of_q, self._fitted_beta)
        return float(algebra.pearson_divergence(problem, self.coef_))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change constructor arguments; they take effect at the next `fit`."""
        names = self.get_params()
        for name in params:
            require(
                name in names, f"unknown parameter {name!r}; the parameters are {', '.join(names)}"
            )
        vars(self).update(params)
        return self

    def _points(self, values: ArrayLike, name: str) -> Floats:
        if not hasattr(self, "coef_"):
            raise NotFittedError("this RuLSIF is not fitted yet; call fit(numerator, denominator)")
        return as_sample(values, name, self.n_features_in_)

    def _to_centres(self, points: Floats) -> Floats:
        return _distances(points, self.centers_, self.scale_)


def _blocks(rows: Array) -> list[Array]:
    return [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]


def _distances(points: Floats, centres: Floats, scale: Floats) -> Floats:
    squared = np.empty((len(points), len(centres)))
    centres = np.asfortranarray(centres / scale)
    for block, out in zip(_blocks(points), _blocks(squared), strict=True):
        out[...] = algebra.squared_distances(block / scale, centres)
    return squared


def _sums(squared: Floats, sigma: float) -> algebra.Sums:
    parts = (algebra.sums_of(algebra.gaussian_kernel(block, sigma)) for block in _blocks(squared))
    total = next(parts)
    for part in parts:
        total = algebra.pooled([total, part])
    return total


def _relative_spreads(points: Floats) -> Floats:
    """Return each column's spread over their geometric mean, which leaves sigma in data units."""
    # The median is untouched by outliers, and leaving out zeros keeps it useful for 0/1 columns.
    deviations = np.abs(points - np.median(points, axis=0)).T
    varies = deviations.any(axis=1)
    logs = np.log([np.median(column[column > 0]) for column in deviations[varies]])
    spreads = np.ones(points.shape[1])
    spreads[varies] = np.exp(logs - logs.sum() / max(len(logs), 1))
    return spreads


def _median_distance(squared: list[Floats]) -> float:
    apart = np.concatenate([part[part > 0] for part in squared])
    return float(np.sqrt(np.median(apart))) if apart.size else 1.0
