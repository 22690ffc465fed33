"""A JSON Schema in the shape of the argument model that the gate expects."""

import json
from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Literal

import pydantic
from pydantic.fields import FieldInfo
from pydantic_core import PydanticCustomError

from agent.mcp.schemas import Schema, plain_form
from approvals.tools import Arguments

MAX_ARGUMENTS = 50_000
LEFT_OUT: Any = object()
"""In an edit, takes an argument away. Null can't: to a server, it may mean "clear this"."""

TYPES: dict[object, Any] = {"string": str, "integer": int, "number": float, "boolean": bool}


class SchemaArguments(Arguments):
    """The values are pydantic's extras, so that none is coerced, trimmed or filled in."""

    model_config = pydantic.ConfigDict(extra="allow", str_strip_whitespace=False)

    _schema: ClassVar[Schema]
    _bound: ClassVar[Collection[str]]

    @pydantic.model_validator(mode="before")
    @classmethod
    def _fit_the_schema(cls, given: Any) -> Any:
        from agent.mcp.validation import faults_in_arguments

        if not isinstance(given, dict):
            return given
        values = {name: value for name, value in given.items() if value is not LEFT_OUT}
        if len(json.dumps(values, ensure_ascii=False)) > MAX_ARGUMENTS:
            faults = [f"They are over {MAX_ARGUMENTS:,} characters"]
        else:
            faults = faults_in_arguments(cls._schema, values)
        if faults:
            raise PydanticCustomError("schema", "{faults}", {"faults": ". ".join(faults)})
        return values

    @classmethod
    def model_json_schema(cls, *_: Any, **__: Any) -> dict[str, Any]:
        """The model is not asked for what the gate fills in."""
        from agent.mcp.validation import as_claude_takes_it

        properties = cls._schema.get("properties", {})
        asked = {name: part for name, part in properties.items() if name not in cls._bound}
        return as_claude_takes_it({**cls._schema, "properties": asked})

    @classmethod
    def testable_fields(cls) -> Mapping[str, FieldInfo]:
        parts = cls._schema.get("properties", {})
        return {name: _field(plain_form(part, cls._schema)) for name, part in parts.items()}


def arguments_for(schema: Schema, bound: Collection[str] = ()) -> type[SchemaArguments]:
    required = [name for name in schema.get("required", []) if name not in bound]

    class ToolArguments(SchemaArguments):
        _schema = {**schema, "required": required} if "required" in schema else schema
        _bound = bound

    return ToolArguments


def _field(form: Schema) -> FieldInfo:
    annotation, choices = TYPES.get(str(form.get("type")), Any), form.get("enum")
    if choices and isinstance(choices, list) and all(isinstance(each, str) for each in choices):
        annotation = Literal[tuple(choices)]
    return FieldInfo(annotation=annotation, description=str(form.get("description", ""))[:200])
