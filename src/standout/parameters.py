"""Listing, setting and checking the parameters of a method, which is a frozen dataclass.

A field's annotation says what it accepts: bool, int, float, str, a Literal, a tuple of these,
any of them or None, or another such dataclass, whose fields are then named `outer.inner`.
`Annotated[int, Between(1, 9)]` bounds a number, or each number of a tuple.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from numbers import Integral, Real
from types import NoneType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from standout.errors import UsageError, require

MAX_ITEMS = 16
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Between:
    """The closed range that a number must lie in."""

    low: float
    high: float


WorkingSize = Annotated[int, Between(16, 2048)]
"""The long side, in pixels, that a larger picture is shrunk to before a method sees it."""


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """A base for methods: reads and checks each field as its annotation says."""

    def __post_init__(self) -> None:
        for name, hint in _hints(type(self)).items():  # type: ignore[arg-type]
            value = getattr(self, name)
            try:
                object.__setattr__(self, name, _read(value, hint))
            except TypeError, ValueError, KeyError, OverflowError:
                raise UsageError(f"{name} must be {_describe(hint)}, not {value!r}") from None


def configure[T](method: T, settings: Mapping[str, object]) -> T:
    """Return a copy of the method with the named parameters changed."""
    if not settings:
        return method
    names = [name for name, _, _ in list_parameters(method)]
    changes: dict[str, Any] = {}
    nested: dict[str, dict[str, object]] = {}
    for given, value in settings.items():
        name = given.replace("-", "_")
        require(
            name in names or any(known.startswith(f"{name}.") for known in names),
            f"unknown parameter {given!r}; the parameters are {', '.join(names) or 'none'}",
        )
        outer, _, inner = name.partition(".")
        if inner:
            nested.setdefault(outer, {})[inner] = value
        else:
            changes[outer] = value
    for outer, inner_settings in nested.items():
        changes[outer] = configure(changes.get(outer, getattr(method, outer)), inner_settings)
    return replace(method, **changes)  # type: ignore[type-var]


def read_settings(pairs: Iterable[str]) -> dict[str, str]:
    """Return texts of the form NAME=VALUE as a dictionary."""
    settings = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        require(equals, f"a setting has the form NAME=VALUE, not {pair!r}")
        settings[name.strip()] = value.strip()
    return settings


def list_parameters(method: Any) -> Iterator[tuple[str, object, str]]:
    """Yield each parameter's name, its value and, in words, what it accepts."""
    return ((name, value, _describe(hint)) for name, value, hint in _leaves(method))


def plain_parameters(method: Any) -> dict[str, Any]:
    """Return the values of the parameters that take only numbers, switches and fixed choices."""
    return {name: value for name, value, hint in _leaves(method) if _is_plain(hint)}


def _leaves(method: Any, prefix: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Yield each parameter's name, value and hint. A plain function has none."""
    if not is_dataclass(method):
        return
    for name, hint in _hints(type(method)).items():  # type: ignore[arg-type]
        value = getattr(method, name)
        if is_dataclass(value):
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value, hint


def _is_plain(hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Annotated, tuple):
        return _is_plain(arguments[0])
    if origin is Union:
        return all(map(_is_plain, arguments))
    return origin is Literal or hint in (bool, int, float, NoneType)


@cache
def _hints(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in fields(kind)}


def _read(value: Any, hint: Any, bounds: Between | None = None) -> Any:
    """Return the value, or the text that spells it, as the hinted type."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _read(value, *arguments)
    if origin is Union:
        (other,) = set(arguments) - {NoneType}
        return None if value is None or value in ("none", "None") else _read(value, other, bounds)
    if origin is tuple:
        items = value.split(",") if isinstance(value, str) else value
        items = [items] if isinstance(items, Real) else list(items)
        require(1 <= len(items) <= MAX_ITEMS, "too few or too many")
        return tuple(_read(item, arguments[0], bounds) for item in items)
    if origin is Literal:
        return {str(choice): choice for choice in arguments}[str(value).strip()]
    if hint is bool:
        return _TRUTH[str(value).lower()]
    if hint in (int, float):
        require(isinstance(value, (str, Integral if hint is int else Real)), "wrong type")
        number = hint(value)
        require(math.isfinite(number), "not finite")
        require(not bounds or bounds.low <= number <= bounds.high, "out of range")
        return number
    if hint is str and hasattr(value, "__fspath__"):
        return str(value)
    require(isinstance(value, hint), "wrong type")
    return value


def _describe(hint: Any, bounds: Between | None = None) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _describe(*arguments)
    if origin is Union:
        return " or ".join(_describe(argument, bounds) for argument in arguments)
    if origin is tuple:
        return f"up to {MAX_ITEMS} values with commas, each {_describe(arguments[0], bounds)}"
    if origin is Literal:
        return f"one of {', '.join(map(str, arguments))}"
    words = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
    span = (
        f" from {bounds.low:.10g} to {bounds.high:.10g}" if bounds and hint in (int, float) else ""
    )
    return "none" if hint is NoneType else words.get(hint, f"a {hint.__name__}") + span
