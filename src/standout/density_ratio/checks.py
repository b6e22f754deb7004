"""Turning what a caller passes into arrays, or into an error that says what is wrong."""

from collections.abc import Hashable
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from standout.arrays import Floats
from standout.errors import UsageError, require

type Columns = tuple[Hashable, ...]
"""The labels of a data frame's columns. An array has none."""

_LARGEST = 1e150  # Its square is still a float.
_LEAST_RIDGE = 1e-12  # Much less is lost in rounding, and leaves the system singular.


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """Return a float64 array of at least one real, finite number."""
    try:
        require(not np.iscomplexobj(values) and not np.ma.is_masked(values), "not real")
        numbers = np.asarray(values, np.float64)
    except TypeError, ValueError:
        raise UsageError(f"{name} must be an array of real numbers, with none missing") from None
    require(numbers.size, f"{name} is empty")
    require(np.isfinite(numbers).all(), f"{name} holds NaN or infinity")
    require(np.abs(numbers).max() < _LARGEST, f"{name} holds values over {_LARGEST:g}; rescale it")
    return numbers


def as_sample(values: ArrayLike, name: str, dimensions: int | None = None) -> Floats:
    """Return (points, dimensions); a flat list is so many points on a line."""
    sample = as_numbers(values, name)
    require(sample.ndim <= 2, f"{name} must be (points, dimensions), not {sample.shape}")
    sample = sample if sample.ndim == 2 else sample.reshape(-1, 1)
    require(
        dimensions in (None, sample.shape[1]),
        f"{name} has {sample.shape[1]} dimension(s) where {dimensions} are expected; "
        "give one row a point",
    )
    return sample


def as_samples(
    first: ArrayLike, second: ArrayLike, names: tuple[str, str]
) -> tuple[Floats, Floats, Columns]:
    """Return two samples with the same columns, and the labels of those."""
    columns = columns_of(first)
    check_columns(second, names[1], columns)
    p = as_sample(first, names[0])
    q = as_sample(second, names[1], p.shape[1])
    return p, q, max(columns, columns_of(second), key=lambda c: (are_names(c), len(c)))


def columns_of(values: object) -> Columns:
    """Return the column labels of a data frame, such as those of pandas and Polars."""
    labels = tuple(getattr(values, "columns", ()))
    return labels if all(isinstance(label, Hashable) for label in labels) else ()


def are_names(columns: Columns) -> bool:
    """Return whether the labels are feature names, which for scikit-learn are all strings."""
    return bool(columns) and all(isinstance(label, str) for label in columns)


def check_columns(values: object, name: str, expected: Columns) -> None:
    """Refuse a data frame whose columns have other names, or the same labels in another order."""
    columns = columns_of(values)
    if columns == expected:
        return
    require(
        set(columns) != set(expected),
        f"{name} has its columns in another order; put them in the order {list(expected)}",
    )
    require(
        not (are_names(columns) and are_names(expected)),
        f"{name} has the columns {list(columns)} where {list(expected)} are expected",
    )


def as_grid(values: ArrayLike, name: str) -> Floats:
    """Return the candidates that one value or a list of them stands for."""
    grid = np.array(as_numbers(values, name), ndmin=1)
    require(
        grid.ndim == 1 and grid.min() > 1 / _LARGEST,
        f"{name} must be a positive number or a list of them, not {values!r}",
    )
    return grid


def check_ridge(least: float) -> None:
    """Refuse a regularization that is too small to have an effect."""
    require(
        least >= _LEAST_RIDGE, f"regularization must be at least {_LEAST_RIDGE:g}, not {least:g}"
    )


def as_positive(value: object, name: str) -> float:
    """Return one positive number."""
    if isinstance(value, Real) and 1 / _LARGEST < float(value) < _LARGEST:
        return float(value)
    raise UsageError(f"{name} must be a positive number, not {value!r}")


def as_beta(beta: object) -> float:
    """Return the relative parameter."""
    if isinstance(beta, Real) and 0 <= float(beta) < 1:
        return float(beta)
    raise UsageError(f"beta must be at least 0 and under 1, not {beta!r}")


def as_generator(seed: int | np.random.Generator | None) -> np.random.Generator:
    """Return the generator that a `random_state` stands for."""
    try:
        return np.random.default_rng(seed)
    except TypeError, ValueError:
        raise UsageError(
            f"random_state must be a whole number from 0, a generator or None, not {seed!r}"
        ) from None


def as_count(value: object, name: str, least: int) -> int:
    """Return a whole number."""
    if isinstance(value, Integral) and int(value) >= least:
        return int(value)
    raise UsageError(f"{name} must be a whole number of at least {least}, not {value!r}")
