"""The options of the commands that set methods side by side.

Only here does text name code to import. The library and the server know built-in names alone.
"""

import importlib.util
import re
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

from standout.cli.common import MethodSettings
from standout.errors import UsageError, require
from standout.methods import as_method, get_method
from standout.parameters import configure, list_parameters, read_settings

if TYPE_CHECKING:
    from standout.arrays import Method

METHODS_GROUP = Group("Methods", sort_key=0)
_HELP = (
    "A method; repeat it for more. A name (see: standout methods), a name with settings of its "
    "own (center:sigma=0.1), or your function from an RGB array to a map (mymodule:predict)."
)
_SETTING = r"(?=[\w.-]+=)"  # A value may hold commas and colons itself.


@Parameter(name="*", group=METHODS_GROUP)
@dataclass(frozen=True, kw_only=True)
class SeveralMethods(MethodSettings):
    """The options of the commands that set methods side by side."""

    methods: Annotated[
        tuple[str, ...], Parameter(name=["--method", "-m"], metavar="METHOD", help=_HELP)
    ] = ()

    def build(self, default: Sequence[str]) -> dict[str, Method]:
        """Return the methods as they were typed, or else the `default` ones.

        `--set` goes to each built-in method that has the parameter. Raises UsageError for an
        unknown method or parameter, and for code that cannot be imported.
        """
        settings = {key.replace("-", "_"): value for key, value in self.changes().items()}
        keys = [setting.partition("=")[0] for setting in self.settings]
        require(
            not settings or max(Counter([*self.methods, *keys]).values(), default=1) == 1,
            "--set applies to every method at once; for one method at two settings, "
            "write: -m METHOD:NAME=ONE -m METHOD:NAME=OTHER",
        )
        methods, unused = {}, set(settings)
        for text in self.methods or default:
            name, *own = re.split(f":{_SETTING}", text, maxsplit=1)
            if ":" in name:
                method, shared = _imported(name), {}
            else:
                method = get_method(name)
                known = [parameter for parameter, _, _ in list_parameters(method)]
                shared = {key: value for key, value in settings.items() if key in known}
            stated = read_settings(re.split(f", *{_SETTING}", own[0]) if own else ())
            methods[text] = configure(method, shared | stated)
            unused -= set(shared)
        require(
            not unused,
            f"unknown parameter {', '.join(sorted(unused))}; see: standout methods METHOD",
        )
        return methods


def _imported(name: str) -> Method:
    """Return what `module:function` or `file.py:function` names. A class is called first."""
    module, _, attribute = name.rpartition(":")
    require(
        all(map(str.isidentifier, attribute.split("."))),
        f"{name} is neither METHOD:NAME=VALUE nor MODULE:FUNCTION",
    )
    try:
        with redirect_stdout(sys.stderr):  # What the user's code prints is no part of our output.
            found: object = reduce(getattr, attribute.split("."), _module(module))
            found = found() if isinstance(found, type) else found
    except Exception as error:
        raise UsageError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    require(callable(found), f"{name} is not a function")
    return as_method(found)  # type: ignore[arg-type]


def _module(name: str) -> ModuleType:
    """Import as Python runs `-m name` or `name.py`, with the code's own folder searched first."""
    file = Path(name).resolve() if name.endswith(".py") else None
    sys.path.insert(0, str(file.parent if file else Path.cwd()))
    return _run_file(file) if file else importlib.import_module(name)


@cache
def _run_file(file: Path) -> ModuleType:
    """The module's name is the whole path, so that two files called model.py stay apart."""
    spec = importlib.util.spec_from_file_location(str(file).replace(".", "_"), file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
