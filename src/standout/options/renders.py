"""What can be made of each frame of a video: any output, with its options in one list."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from standout.errors import require
from standout.options.base import Option, options_of
from standout.options.outputs import Crop, Cutout, Map, Mask, Output

Render = Literal["map", "mask", "overlay", "cutout", "crop"]

_KINDS: dict[str, type[Output]] = {"mask": Mask, "cutout": Cutout, "crop": Crop}
_PLAIN = {"map": Map(), "overlay": Map(overlay=True)}


def render_options() -> list[Option]:
    """Return the options of all renders, each once, with help that says where it applies."""
    merged = []
    for uses in _uses().values():
        helps: dict[str, list[str]] = {}
        for render, option in uses.items():
            helps.setdefault(option.about.help, []).append(render)
        text = " ".join(f"({', '.join(renders)}) {h}" for h, renders in helps.items())
        first = next(iter(uses.values()))
        merged.append(first._replace(about=replace(first.about, help=text, repeats=False)))
    return merged


def render_parameters() -> list[inspect.Parameter]:
    """Return the options as a signature shows them."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    return [
        inspect.Parameter(option.name, keyword, default=None, annotation=option.kind)
        for option in render_options()
    ]


def output_for(render: str | Output, options: Mapping[str, object]) -> Output:
    """Return the output that a render's name and options stand for. None is no option."""
    known = _uses()
    for name in options.keys() - known.keys():
        raise TypeError(f"unexpected keyword argument {name!r}; the options are {', '.join(known)}")
    given = {name: v for name, v in options.items() if v is not None and v is not False}
    if isinstance(render, Output):
        require(not given, f"give {', '.join(given)} to the {type(render).__name__} instead")
        return render
    require(render in _PLAIN | _KINDS, f"render must be one of {', '.join(_PLAIN | _KINDS)}")
    for name in given:
        require(render in known[name], f"{name} is only for a {' or a '.join(known[name])}")
    return _PLAIN.get(render) or _KINDS[render](**given)  # type: ignore[arg-type]


def render_name(output: Output) -> str:
    """Return the render that an output is one of."""
    return "overlay" if output == _PLAIN["overlay"] else output.command


def _uses() -> dict[str, dict[str, Option]]:
    """Return each option by its name, and then by the renders that take it."""
    options: dict[str, dict[str, Option]] = {}
    for render, kind in _KINDS.items():
        for option in options_of(kind):
            options.setdefault(option.name, {})[render] = option
    return options
