"""The one compile policy for every Numba kernel."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

import numba

P = ParamSpec("P")
R = TypeVar("R")

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
_compile = partial(
    numba.njit, nogil=True, error_model="numpy", fastmath={"reassoc", "nsz", "contract", "arcp"}
)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call, release the GIL, and cache where the disk allows."""
    try:
        return _compile(function, cache=True)
    except RuntimeError:  # No writable cache folder: compile once per process.
        return _compile(function)
