"""RuLSIF for two samples, with scikit-learn's conventions."""

from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from standout.arrays import Array, Floats
from standout.density_ratio import algebra, kernels
from standout.density_ratio.checks import (
    are_names,
    as_beta,
    as_count,
    as_generator,
    as_grid,
    as_sample,
    as_samples,
    check_columns,
    check_ridge,
)
from standout.density_ratio.selection import rule_named, warn_at_end
from standout.errors import UsageError, require

SIGMAS = np.array([1 / 8, 1 / 5, 1 / 3, 1 / 2, 3 / 4, 1, 2, 4, 16])
"""The default kernel widths, as multiples of the median distance from a point to a centre."""
REGULARIZATIONS = np.geomspace(1e-3, 10, 9)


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
        selection: "paper" takes the least held-out error. "stable" charges for overfitting, and
            keeps w near 1 unless the samples clearly differ.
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
        feature_names_in_: Their names, if a sample was a data frame with strings for names.
    """

    beta: float = 0.1
    _: KW_ONLY
    sigma: ArrayLike | None = None
    regularization: ArrayLike | None = None
    n_centers: int = 100
    cv: int = 5
    selection: Literal["stable", "paper"] = "stable"
    standardize: bool | None = None
    random_state: int | np.random.Generator | None = 0

    def fit(self, numerator: ArrayLike, denominator: ArrayLike) -> Self:
        """Fit to a `numerator` sample of p and a `denominator` sample of q.

        Each is (points, dimensions), or a flat list.

        Raises:
            UsageError: A sample is too small or not all finite numbers, the samples' columns
                differ, or a parameter is out of range.

        Warns:
            GridWarning: The choice is at an end of a grid that was given.
        """
        beta, n_folds = as_beta(self.beta), as_count(self.cv, "cv", 2)
        n_centers, rule = as_count(self.n_centers, "n_centers", 1), rule_named(self.selection)
        ridges = REGULARIZATIONS if self.regularization is None else self.regularization
        ridges = as_grid(ridges, "regularization")
        check_ridge(float(ridges.min()))
        sigmas = as_grid(SIGMAS if self.sigma is None else self.sigma, "sigma")
        p, q, columns = as_samples(numerator, denominator, ("the numerator", "the denominator"))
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
        scale = kernels.relative_spreads(np.vstack([p, q])) if standardize else np.ones(p.shape[1])
        distances = [kernels.scaled_distances(sample, p[is_centre], scale) for sample in (p, q)]
        if self.sigma is None:
            some = [distances[i][ranks[i] < kernels.BLOCK] for i in (0, 1)]
            sigmas *= kernels.median_distance(np.vstack(some))

        def errors(sigma: float) -> Floats:
            of_p, of_q = (
                [kernels.kernel_sums(squared[fold_of == fold], sigma) for fold in range(n_folds)]
                for squared, fold_of in zip(distances, folds, strict=True)
            )
            fits = algebra.fold_fits(of_p, of_q, folds[0][is_centre], beta, ridges)
            by_fold = [[algebra.squared_error(on, alpha) for on in both] for *both, alpha in fits]
            return np.stack(by_fold, axis=-1)

        cv_scores, row, column = None, 0, 0
        if selecting:
            held_out, training = np.stack([errors(sigma) for sigma in sigmas], axis=1)
            cv_scores = held_out.mean(axis=-1)
            row, column = divmod(int(rule(held_out, training).argmin()), len(ridges))
        if self.sigma is not None:
            warn_at_end(sigmas, sigmas[row], "sigma")
        if self.regularization is not None:
            warn_at_end(ridges, ridges[column], "regularization")
        of_p, of_q = (kernels.kernel_sums(squared, sigmas[row]) for squared in distances)
        problem = algebra.objective(of_p, of_q, beta)

        self.coef_ = algebra.coefficients(problem, ridges[column])
        self.divergence_ = float(algebra.pearson_divergence(problem, self.coef_))
        self.centers_, self.scale_, self.n_features_in_ = p[is_centre], scale, p.shape[1]
        self.sigma_, self.regularization_ = float(sigmas[row]), float(ridges[column])
        self.sigma_grid_, self.regularization_grid_ = sigmas, ridges
        self.cv_scores_, self.folds_ = cv_scores, folds
        self._fitted_beta, self._columns = beta, columns
        return self

    def predict(self, x: ArrayLike) -> Floats:
        """Return w at each point of `x`, kept within its true range of 0 to 1 / beta.

        Raises:
            NotFittedError: `fit` has not been called.
            UsageError: `x` is not all finite numbers, or has other columns than were fitted.
        """
        distances = map(self._to_centres, kernels.blocks(self._points(x, "x")))
        w = np.concatenate(
            [algebra.gaussian_kernel(d, self.sigma_) @ self.coef_ for d in distances]
        )
        return w.clip(0, 1 / self._fitted_beta if self._fitted_beta else None)

    def score(self, numerator: ArrayLike, denominator: ArrayLike) -> float:
        """Return the divergence that the model shows on another `numerator` and `denominator`.

        Higher is better. It raises the errors of `predict`.
        """
        p, q = (
            self._points(numerator, "the numerator"),
            self._points(denominator, "the denominator"),
        )
        of_p, of_q = (
            kernels.kernel_sums(self._to_centres(sample), self.sigma_) for sample in (p, q)
        )
        problem = algebra.objective(of_p, of_q, self._fitted_beta)
        return float(algebra.pearson_divergence(problem, self.coef_))

    @property
    def feature_names_in_(self) -> Array:
        """The names of the fitted columns. As in scikit-learn, it is absent if they have none."""
        if not are_names(getattr(self, "_columns", ())):
            raise AttributeError("the model was not fitted to columns with strings for names")
        return np.array(self._columns, object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name. `deep` is for scikit-learn; none nests."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change the `params` for the next `fit`. Raises UsageError for an unknown name."""
        names = self.get_params()
        for name in params:
            require(
                name in names, f"unknown parameter {name!r}; the parameters are {', '.join(names)}"
            )
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags  # type: ignore[import-untyped]

        return Tags(estimator_type=None, target_tags=TargetTags(required=True))

    def _points(self, values: ArrayLike, name: str) -> Floats:
        if not hasattr(self, "coef_"):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
        check_columns(values, name, self._columns)
        return as_sample(values, name, self.n_features_in_)

    def _to_centres(self, points: Floats) -> Floats:
        return kernels.scaled_distances(points, self.centers_, self.scale_)
