"""The one compile policy for every Numba kernel."""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba
from numba.core import event

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
_compile: Callable[..., Any] = partial(
    numba.njit, nogil=True, error_model="numpy", fastmath={"reassoc", "nsz", "contract", "arcp"}
)


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call, release the GIL, and cache where the disk allows."""
    try:
        return _compile(function, cache=True)
    except RuntimeError:  # No writable cache folder: compile once per process.
        return _compile(function)


class _CompileNotice(event.Listener):
    """Says why the program pauses. Numba sends this event only when its cache has nothing."""

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("standout."):
            _say_once()

    def on_end(self, ended: event.Event) -> None:
        pass


@cache
def _say_once() -> None:
    logging.getLogger("standout").warning(
        "standout: compiling for this machine; the first use takes a few seconds"
    )


event.register("numba:compile", _CompileNotice())  # type: ignore[no-untyped-call]
