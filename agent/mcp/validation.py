"""Holds arguments to a server's JSON Schema, which may be broken, costly or point elsewhere.

It is imported on first use, so that a desk with no servers starts no slower for its library.
"""

import json
import math
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from copy import deepcopy
from functools import cache
from itertools import islice
from typing import Any

import regex
from jsonschema import (
    Draft3Validator,
    Draft202012Validator,
    SchemaError,
    ValidationError,
    validators,
)
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.jsonschema import DRAFT201909

from agent.mcp.definitions import Definition
from agent.mcp.schemas import Schema
from approvals.plumbing.text import storable

MAX_DESCRIPTION = 10_000
MAX_SCHEMA = 50_000
MAX_SECONDS = 0.5
MAX_REPEATS = 1_000_000
MAX_FAULTS = 3
MAX_FAULT = 200
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
# The library does the work of these in ways that can't be cut short.
UNBOUNDED = ("patternProperties", "unevaluatedItems", "unevaluatedProperties")
ARGUMENT_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")

Keyword = Callable[[Any, Any, Any, Any], Any]

_deadline: ContextVar[float] = ContextVar("deadline")


def fault_in(definition: Definition) -> str:
    """Why a tool can't be used. One that the Messages API refuses would fail every run."""
    schema, texts = definition.schema, [definition.name, definition.description]
    if len(definition.description) > MAX_DESCRIPTION:
        return f"Its description is over {MAX_DESCRIPTION:,} characters."
    if storable(schema) != schema or storable(texts) != texts:
        return "It is nested too deeply, or holds a NUL or a number that is not finite."
    if len(json.dumps(schema)) > MAX_SCHEMA:
        return f"Its schema is over {MAX_SCHEMA:,} characters."
    if fault := next(filter(None, map(_fault_in_part, _parts(_body(schema)))), ""):
        return fault
    try:
        _check(schema)
        _check(as_claude_takes_it(schema))
    except (SchemaError, AttributeError, TypeError):
        return "Its schema is not valid JSON Schema."
    if schema.get("type") != "object" or schema.keys() & {"allOf", "anyOf", "oneOf"}:
        return "Its schema must be one plain object."
    if not all(map(ARGUMENT_NAME.fullmatch, schema.get("properties", {}))):
        return "Each argument's name must be 1 to 64 letters, digits, _, - or dots."
    return ""


def as_claude_takes_it(schema: Schema) -> dict[str, Any]:
    """In the dialect of 2020-12. Arguments are still held to the server's own."""
    converted = deepcopy(_body(schema))
    parts: list[Any] = [converted]
    for part in parts:
        # The last draft to have `items` as a list.
        parts += [each for each in DRAFT201909.subresources_of(part) if isinstance(each, dict)]
        if isinstance(part.get("items"), list):
            part["prefixItems"], part["items"] = part["items"], part.pop("additionalItems", True)
    return converted


def faults_in_arguments(schema: Schema, arguments: Mapping[str, Any]) -> list[str]:
    """Only an argument that the schema names may be given, whatever else it allows."""
    if unknown := sorted(arguments.keys() - schema.get("properties", {}).keys()):
        return [f"There is no argument {name[:80]!r}" for name in unknown[:MAX_FAULTS]]
    # This runs under the gate's lock. With an empty registry, no reference is ever fetched.
    validator = _bounded(_dialect(schema))(_body(schema), registry=Registry())
    _deadline.set(time.thread_time() + MAX_SECONDS)
    try:
        errors = [best_match([e]) for e in islice(validator.iter_errors(arguments), MAX_FAULTS)]
    except Exception:
        return ["The tool's schema is broken, or takes too long to apply"]
    return [f"{error.json_path[2:]} {error.message[-MAX_FAULT:]}".strip() for error in errors]


def _check(schema: Schema) -> None:
    _dialect(schema).check_schema(schema, format_checker=None)


def _parts(value: object) -> Iterator[Schema]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _parts(item)


def _fault_in_part(part: Schema) -> str:
    if any(isinstance(to := part.get(key), str) and not to.startswith("#") for key in REFERENCES):
        return "Its schema refers to another document, and none is ever fetched."
    if isinstance(part.get("$schema"), str):
        return "Its schema changes dialect part of the way through."
    return next((f"Its schema uses {key}." for key in UNBOUNDED if key in part), "")


def _dialect(schema: Schema) -> Any:
    named = validators.validator_for(schema, default=Draft202012Validator)
    # In draft 3, `required` and `type` mean something else than the rest of this package reads.
    return Draft202012Validator if named is Draft3Validator else named


def _body(schema: Schema) -> dict[str, Any]:
    """Wherever it meets `$schema`, the library goes back to its own, unbounded, validator."""
    return {key: value for key, value in schema.items() if key != "$schema"}


@cache
def _bounded(dialect: Any) -> Any:
    def in_time(keyword: Keyword) -> Keyword:
        def apply(*arguments: Any) -> Any:
            _time_left()
            return keyword(*arguments)

        return apply

    keywords = {**dialect.VALIDATORS, "pattern": _pattern}
    extend: Any = validators.extend
    return extend(dialect, {name: in_time(keyword) for name, keyword in keywords.items()})


def _pattern(validator: Any, pattern: str, value: object, schema: Schema) -> Iterator[Exception]:
    # Compiling can't be cut short, and writes out each fixed repeat.
    if math.prod(int(count) or 1 for count in re.findall(r"\{(\d+)", pattern)) > MAX_REPEATS:
        raise TimeoutError
    if isinstance(value, str) and not regex.search(pattern, value, timeout=_time_left()):
        yield ValidationError(f"does not match {pattern!r}")


def _time_left() -> float:
    if (left := _deadline.get() - time.thread_time()) <= 0:
        raise TimeoutError
    return left
