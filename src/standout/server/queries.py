"""Query parameters, derived from the dataclasses that are also the commands' options.

They are read here because FastAPI's own reading inspects every field's type on every request.
"""

import ast
import inspect
from dataclasses import fields
from itertools import pairwise
from typing import Any, get_type_hints

from pydantic import Field, ValidationError, create_model
from starlette.datastructures import QueryParams

from standout.errors import UsageError, require
from standout.methods import METHODS


class Query:
    """What one route takes: the fields of some dataclasses, `method` and `set`, and no more."""

    def __init__(self, default_method: str, *kinds: type) -> None:
        self._kinds = kinds
        options: dict[str, Any] = {}
        for kind in kinds:
            hints, helps = get_type_hints(kind), _attribute_docstrings(kind)
            for field in fields(kind):
                about = Field(field.default, description=helps[field.name])
                options[field.name] = hints[field.name], about
        names: dict[str, Any] = {"enum": list(METHODS)}
        method = Field(default_method, description="The method's name.", json_schema_extra=names)
        settings = Field((), description="NAME=VALUE: change a parameter that /v1/methods lists.")
        options |= {"method": (str, method), "set": (tuple[str, ...], settings)}
        self._model = create_model("Query", **options)
        self._schemas = self._model.model_json_schema()["properties"]

    def parameters(self) -> list[dict[str, Any]]:
        """Return the parameters as OpenAPI describes them."""
        return [
            {"name": name, "in": "query", "description": schema["description"], "schema": schema}
            for name, schema in self._schemas.items()
        ]

    def read(self, given: QueryParams) -> tuple[str, tuple[str, ...], list[Any]]:
        """Return the method's name, its settings and the dataclasses, which check themselves."""
        try:
            values = vars(self._model(**{name: self._texts(given, name) for name in given}))
        except ValidationError as error:
            first = error.errors()[0]
            message = f"{first['loc'][0]} cannot be {first['input']!r}: {first['msg'].lower()}"
            raise UsageError(message) from None
        options = [kind(**{f.name: values[f.name] for f in fields(kind)}) for kind in self._kinds]
        return values["method"], values["set"], options

    def _texts(self, given: QueryParams, name: str) -> str | list[str]:
        known = ", ".join(self._schemas)
        require(name in self._schemas, f"unknown option {name!r}; the options are {known}")
        texts = given.getlist(name)
        if self._schemas[name].get("type") == "array":
            return texts
        require(len(texts) == 1, f"{name} can be given only once")
        return texts[0]


def _attribute_docstrings(kind: type) -> dict[str, str]:
    (definition,) = ast.parse(inspect.getsource(kind)).body
    assert isinstance(definition, ast.ClassDef)
    return {
        ast.unparse(first.target): inspect.cleandoc(ast.literal_eval(second.value))
        for first, second in pairwise(definition.body)
        if isinstance(first, ast.AnnAssign) and isinstance(second, ast.Expr)
    }
