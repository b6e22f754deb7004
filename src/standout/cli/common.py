"""What the commands share: the options that choose a method, progress and messages."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from cyclopts import Parameter

from standout.methods import DEFAULT, get_method
from standout.parameters import read_settings

if TYPE_CHECKING:
    from standout.arrays import Method

T = TypeVar("T")

Settings = Annotated[
    tuple[str, ...],
    Parameter(
        name="--set",
        help="NAME=VALUE: change a parameter of the method. See: standout methods METHOD",
    ),
]
Workers = Annotated[int | None, Parameter(help="Photos worked on at once; one a core by default.")]
Output = Annotated[str, Parameter(name=["--output", "-o"])]


@Parameter(name="*", group="Method")
@dataclass(frozen=True, kw_only=True)
class MethodOptions:
    """The options of every command that detects with one method."""

    method: Annotated[str, Parameter(alias="-m")] = DEFAULT
    """The method's name. See: standout methods"""
    settings: Settings = ()
    model: str | None = None
    """Your own ONNX model for the neural method; short for --set model=..."""

    def build(self) -> "Method":
        """Return the configured method."""
        model = {"model": self.model} if self.model else {}
        return get_method(self.method, **read_settings(self.settings) | model)


def prepare_process() -> None:
    """Make the process-wide settings that the library leaves to its host. Loads OpenCV."""
    from standout.threads import one_thread_each

    one_thread_each()
    import warnings

    from standout.images import use_own_pixel_limit

    use_own_pixel_limit()
    warnings.filterwarnings("ignore", module=r"PIL\.")  # About metadata that we do not use.


def progress(items: Iterable[T], total: int | None, description: str = "") -> Iterator[T]:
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
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(message))
    print(f"standout: {line}", file=sys.stderr)


def same_file(first: Path, second: Path) -> bool:
    """Tell whether writing to one path would replace the other."""
    return first.exists() and second.exists() and first.samefile(second)
