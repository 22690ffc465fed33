"""Reads what kind of value an argument is from its JSON Schema."""

import re
from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]


def plain_form(part: object, root: Schema) -> Schema:
    """An argument's schema with its "or null" and its reference undone, to choose a field by."""
    form = dict(part) if isinstance(part, dict) else {}
    choices = [each for each in form.get("anyOf", []) if each != {"type": "null"}]
    if len(choices) == 1 and isinstance(choices[0], dict):
        form = choices[0] | form
    if named := re.fullmatch(r"#/(\$defs|definitions)/([^/]+)", str(form.get("$ref"))):
        definitions = root.get(named[1])
        target = definitions.get(named[2]) if isinstance(definitions, dict) else None
        form = (target if isinstance(target, dict) else {}) | form
    if isinstance(form.get("type"), list):
        types = [each for each in form["type"] if each != "null"]
        form["type"] = types[0] if len(types) == 1 else None
    return form
