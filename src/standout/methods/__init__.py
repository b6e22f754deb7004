"""The methods by name. A method's module is imported only when it is asked for."""

from __future__ import annotations  # So that `inspect.signature` needs no NumPy either.

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from standout.errors import UsageError, require
from standout.parameters import configure

if TYPE_CHECKING:
    from standout.arrays import Method


class Row(NamedTuple):
    """Where a method lives, as `module.Class` or `module.INSTANCE`, and what it is."""

    target: str
    summary: str


DEFAULT = "precise"
FAST = "neural"
"""The default where throughput matters more than the outline."""
METHODS = {
    "precise": Row("neural.Precise", "A trained network; the most accurate on photos"),
    "neural": Row("neural.Neural", "A small trained network; ten times as fast as precise"),
    "fusion": Row("fusion.Fusion", "Both papers' cues joined; the best without trained weights"),
    "context": Row("context.Context", "Zhang & Liu: context contrast and a location prior"),
    "context-paper": Row("context.PAPER", "Zhang & Liu, as we read the paper"),
    "rulsif": Row("rulsif.Rulsif", "Yamanaka et al.: centre-surround density ratio"),
    "rulsif-paper": Row("rulsif.PAPER", "Yamanaka et al., as we read the paper"),
    "gbmr": Row("gbmr.GBMR", "Yang et al. 2013: graph-based manifold ranking"),
    "cbsal": Row("cbsal.CBSal", "Jiang et al. 2011: context contrast and a centre prior"),
    "sdsp": Row("sdsp.SDSP", "Zhang et al. 2013: frequency, location and colour priors"),
    "ft": Row("ft.FT", "Achanta et al. 2009: distance from the mean colour"),
    "ac": Row("ac.AC", "Achanta et al. 2008: distance from local mean colours"),
    "goferman": Row("goferman.Goferman", "Goferman et al. 2012: distinct patches"),
    "kadir-brady": Row("kadir_brady.KadirBrady", "Kadir & Brady: entropy across scales"),
    "kadir-brady-paper": Row("kadir_brady.DiscKadirBrady", "Kadir & Brady, as first published"),
    "center": Row("center.Center", "A centred Gaussian; the floor that any method must beat"),
}


def get_method(name: str = DEFAULT, /, **settings: object) -> Method:
    """Return a method object: frozen, and safe to share between threads.

    Args:
        name: One that `standout methods` lists.
        **settings: Parameters to change. Values may be given as text.

    Raises:
        UsageError: The name or a parameter is unknown, or a value is wrong.
    """
    require(name in METHODS, f"unknown method {name!r}; the methods are {', '.join(METHODS)}")
    module, attribute = METHODS[name].target.split(".")
    found = getattr(import_module(f"{__name__}.{module}"), attribute)
    return configure(found() if isinstance(found, type) else found, settings)


def as_method(method: str | Method) -> Method:
    """Return the method that a name stands for, or the callable itself."""
    if isinstance(method, str):
        return get_method(method)
    if not callable(method) or isinstance(method, type):
        raise UsageError(f"a method is a name, a method object or a function, not {method!r}")
    return method
