"""What the commands share: the options that choose a method, progress and messages."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

from standout.errors import visible
from standout.methods import DEFAULT, FAST, get_method
from standout.parameters import configure, read_settings
from standout.threads import available_cores, set_threads_within_photo

if TYPE_CHECKING:
    from standout.arrays import Method


_MOST_THREADS = 16  # One photo's network is too small to keep more of them busy.
_METHOD_HELP = (
    f"The default is {DEFAULT}, or the faster {FAST} for crops and for a video's maps and "
    "overlays. To list all methods, run: standout methods"
)

# The headings of a help page, in their order.
OPTIONS, CHOOSING, SAVING, MANY, METHOD, LIMITS = (
    Group.create_ordered(name)
    for name in ("Options", "Choosing the subject", "Saving", "Many photos", "Method", "Limits")
)

Workers = Annotated[
    int | None, Parameter(metavar="N", help="Photos worked on at once; one a core by default.")
]
Overwrite = Annotated[
    bool,
    Parameter(help="In a folder, also replace files that you edited, or that others wrote."),
]
FollowLinks = Annotated[bool, Parameter(help="Enter links to folders, each folder once.")]
Output = Annotated[str, Parameter(name=["--output", "-o"], metavar="OUT")]


@dataclass(frozen=True, kw_only=True)
class MethodSettings:
    """The options that change a method's parameters."""

    settings: Annotated[tuple[str, ...], Parameter(name="--set", metavar="NAME=VALUE")] = ()
    """Change a parameter of the method. To list them, run: standout methods METHOD"""
    model: Annotated[str | None, Parameter(metavar="FILE")] = None
    """Your own network: FILE.onnx or hf://OWNER/REPOSITORY/FILE.onnx"""

    def changes(self) -> dict[str, str]:
        """Return the parameters' new values by name."""
        return read_settings(self.settings) | ({"model": self.model} if self.model else {})


@Parameter(name="*", group=METHOD)
@dataclass(frozen=True, kw_only=True)
class MethodOptions(MethodSettings):
    """The options of every command that detects with one method."""

    method: Annotated[str | None, Parameter(alias="-m", metavar="NAME", help=_METHOD_HELP)] = None

    def build(self, default: str) -> Method:
        """Return the configured method, which is the output's `default` unless one is named."""
        return get_method(default if self.method is None else self.method, **self.changes())

    def on_idle_cores(self, method: Method, photos: int) -> Method:
        """Give the method and the matte the cores that so few photos leave idle, unless told."""
        threads = min(available_cores() // max(photos, 1), _MOST_THREADS)
        if threads < 2 or "threads" in self.changes() or not hasattr(method, "threads"):
            return method
        set_threads_within_photo(threads)
        return configure(method, {"threads": threads})


def prepare_process() -> None:
    """Make the process-wide settings that the library leaves to its host. Loads OpenCV."""
    from standout.threads import one_thread_each

    one_thread_each()
    import warnings

    import numpy as np

    from standout.images import use_own_pixel_limit

    use_own_pixel_limit()
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise it returns
    # each photo's arrays to the system, and every page of the next ones faults anew.
    np.empty(30 << 20, np.uint8)
    warnings.filterwarnings("ignore", module=r"PIL\.")  # About metadata that we do not use.


def progress[T](items: Iterable[T], total: int | None, description: str = "") -> Iterator[T]:
    """Pass the items through, with a progress bar on standard error if that is a terminal."""
    if total == 1 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True, soft_wrap=True)  # Lines of JSON pass through it, and stay whole.
    with Progress(*columns, console=console, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, total=total, description=description)


def report(message: object) -> None:
    """Print one line on standard error. Control characters in a file's name stay text."""
    print(f"standout: {visible(str(message))}", file=sys.stderr)
