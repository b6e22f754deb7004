"""Query parameters, derived from the dataclasses that are also the commands' options."""

import ast
import inspect
from dataclasses import fields
from itertools import pairwise
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from standout.methods import METHODS

T = TypeVar("T")


def query_model(default_method: str, *kinds: type) -> type[BaseModel]:
    """Return a model with the dataclasses' fields, the method's, and no others."""
    options: dict[str, Any] = {}
    for kind in kinds:
        hints, helps = get_type_hints(kind), _attribute_docstrings(kind)
        for field in fields(kind):
            options[field.name] = (
                hints[field.name],
                Field(field.default, description=helps[field.name]),
            )
    names: dict[str, Any] = {"enum": list(METHODS)}
    method = Field(default_method, description="The method's name.", json_schema_extra=names)
    settings = Field((), description="NAME=VALUE: change a parameter that /v1/methods lists.")
    options |= {"method": (str, method), "set": (tuple[str, ...], settings)}
    return create_model("Query", __config__=ConfigDict(extra="forbid"), **options)


def options_of(kind: type[T], query: BaseModel) -> T:
    """Return the dataclass that a query spells, which checks itself."""
    return kind(**{field.name: getattr(query, field.name) for field in fields(kind)})  # type: ignore[arg-type]


def _attribute_docstrings(kind: type) -> dict[str, str]:
    (definition,) = ast.parse(inspect.getsource(kind)).body
    assert isinstance(definition, ast.ClassDef)
    return {
        ast.unparse(first.target): inspect.cleandoc(ast.literal_eval(second.value))
        for first, second in pairwise(definition.body)
        if isinstance(first, ast.AnnAssign) and isinstance(second, ast.Expr)
    }
