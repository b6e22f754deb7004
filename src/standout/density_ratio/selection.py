"""Choosing a kernel width and a penalty from their cross-validated errors."""

import warnings
from collections.abc import Callable

import numpy as np

from standout.arrays import Floats
from standout.errors import UsageError

type Rule = Callable[[Floats, Floats], Floats]
"""From (..., folds) held-out and training errors, to each model's loss. The least is chosen."""

# For overfitting. Less lets noise through in small samples, and more flattens true differences in
# many dimensions.
_CHARGE = 0.75
_FLAT = -0.5  # The error of w = 1, on any samples.


class GridWarning(UserWarning):
    """Cross-validation chose the least or the greatest value of a grid that the caller gave."""


def paper_rule(held_out: Floats, training: Floats) -> Floats:
    """Return the mean held-out error [Yamanaka et al. 2013, section 3.3]."""
    return held_out.mean(axis=-1)


def stable_rule(held_out: Floats, training: Floats) -> Floats:
    """Return the held-out error, plus a charge for overfitting.

    A flexible model's held-out error is noisy, so the least of many is often a lucky one. Its
    training error is lower still, and the gap between the two gives it away. If even the winner
    is not a standard error better than w = 1, the loss is instead the distance from w = 1.
    """
    charged = (held_out + _CHARGE * (held_out - training)).mean(axis=-1)
    gains = _FLAT - held_out
    winner = gains[np.unravel_index(charged.argmin(), charged.shape)]
    is_clear = winner.mean() > winner.std(ddof=1) / np.sqrt(len(winner))
    return charged if is_clear else np.abs(gains).mean(axis=-1)


def rule_named(selection: object) -> Rule:
    """Return the rule of that name, or raise UsageError."""
    rules = {"stable": stable_rule, "paper": paper_rule}
    if isinstance(selection, str) and selection in rules:
        return rules[selection]
    raise UsageError(f"selection must be {' or '.join(map(repr, rules))}, not {selection!r}")


def warn_at_end(grid: Floats, chosen: float, name: str) -> None:
    """Warn the caller of `fit` if a better value may lie beyond the grid."""
    if grid.min() < grid.max() and not grid.min() < chosen < grid.max():
        end, beyond = ("least", "smaller") if chosen == grid.min() else ("greatest", "larger")
        message = f"{name}={chosen:g} is the {end} value of its grid; a {beyond} one may fit better"
        warnings.warn(message, GridWarning, stacklevel=3)
