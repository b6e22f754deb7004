"""How one dataclass of options becomes a method's signature, a command's flags and a query."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Concatenate, NamedTuple, cast

SAVING = "Saving"


@dataclass(frozen=True)
class About:
    """What the `Annotated` type of every option carries."""

    help: str
    read: Callable[[Any], Any] | None = None
    """Checks a value, or the text that spells it, and returns it in its usual form."""
    repeats: bool = False
    """Whether a command or a request may give it several times, for an output each."""
    group: str = "Options"
    """The heading that it has in a command's help."""


class Option(NamedTuple):
    """One field of some `Options`."""

    name: str
    kind: Any
    default: Any
    about: About

    @property
    def as_text(self) -> tuple[Any, Any]:
        """The type and the default that it has on the command line and in a query."""
        if self.about.repeats:
            return tuple[str, ...], ()
        return (str | None, None) if self.about.read else (self.kind, self.default)


@dataclass(frozen=True)
class Options:
    """A base whose fields are each annotated with an `About`."""

    def __post_init__(self) -> None:
        for name, _, default, about in options_of(type(self)):
            value = getattr(self, name)
            if value is None:
                object.__setattr__(self, name, default)
            elif about.read:
                object.__setattr__(self, name, about.read(value))


def options_of(kind: type) -> tuple[Option, ...]:
    """Return the options of a kind of `Options`."""
    hints = ((field, cast(Any, field.type)) for field in fields(kind))
    found = (Option(f.name, hint.__origin__, f.default, *hint.__metadata__) for f, hint in hints)
    return tuple(sorted(found, key=lambda option: option.about.group == SAVING))


def parameters_of(kind: Any) -> list[inspect.Parameter]:
    """Return the options as a signature shows them."""
    written = inspect.signature(kind).parameters
    typed = (written[option.name].replace(annotation=option.kind) for option in options_of(kind))
    return sorted(typed, key=lambda parameter: parameter.kind)


def takes[**P, Kind: Options, Owner, Made](
    kind: Callable[P, Kind],
) -> Callable[[Callable[[Owner, Kind], Made]], Callable[Concatenate[Owner, P], Made]]:
    """Give a method whose one argument is some `Options` their signature and their help."""

    def decorate(method: Callable[[Owner, Kind], Made]) -> Callable[Concatenate[Owner, P], Made]:
        written, parameters = inspect.signature(method), parameters_of(kind)
        signature = written.replace(parameters=[written.parameters["self"], *parameters])

        def call(self: Owner, /, *args: P.args, **kwargs: P.kwargs) -> Made:
            try:
                signature.bind(self, *args, **kwargs)
            except TypeError as error:
                names = ", ".join(one.name for one in parameters)
                raise TypeError(f"{method.__name__}() {error}; it takes {names}") from None
            return method(self, kind(*args, **kwargs))

        call.__doc__ = _with_options(inspect.getdoc(method) or "", cast(Any, kind))
        call.__name__, call.__qualname__ = method.__name__, method.__qualname__
        call.__module__ = method.__module__
        call.__signature__ = signature  # type: ignore[attr-defined]
        return call

    return decorate


def _with_options(docstring: str, kind: type) -> str:
    """Return a docstring with each option's help, and with the error that they all can raise."""
    summary, _, errors = docstring.partition("\n\nRaises:")
    helps = "".join(f"\n    {one.name}: {one.about.help}" for one in options_of(kind))
    return f"{summary}\n\nArgs:{helps}\n\nRaises:{errors}\n    UsageError: An option is wrong."
