"""A form field for each argument in a schema. The schema itself is applied by the gate."""

import json
from collections.abc import Mapping
from typing import Any

from django import forms

from agent.mcp.arguments import LEFT_OUT
from agent.mcp.schemas import Schema, plain_form
from approvals.plumbing.text import clean

LONGEST_LINE = 80


class Typed(str):
    """What a person sent, as against a value that is yet to be written out for them."""


class ArgumentField(forms.Field):
    """Text is typed as it is, and anything else as JSON. An untouched field changes nothing."""

    def __init__(self, name: str, form: Schema, value: Any, *, needed: bool, long: bool) -> None:
        self.value, self.needed = value, needed
        choices = [True, False] if form.get("type") == "boolean" else form.get("enum")
        choices = choices if isinstance(choices, list) else []
        self.is_text = form.get("type") == "string" or (
            bool(choices) and all(isinstance(choice, str) for choice in choices)
        )
        self.shown = self._written(value)
        notes = [] if needed else ["optional"]
        widget: forms.Widget
        if choices:
            options = [*map(self._written, choices), self.shown]
            options = options if needed else ["", *options]
            widget = forms.Select(
                choices=[(each, each or "Not given") for each in dict.fromkeys(options)]
            )
        elif form.get("type") in ("integer", "number"):
            widget = forms.NumberInput({"step": 1 if form["type"] == "integer" else "any"})
        elif self.is_text and not (long or "\n" in self.shown or len(self.shown) > LONGEST_LINE):
            widget = forms.TextInput()
        else:
            widget = forms.Textarea({"rows": 4})
            notes += [] if self.is_text else ["JSON"]
        label = f"{name} ({', '.join(notes)})" if notes else name
        super().__init__(label=label, required=False, widget=widget)

    def bound_data(self, data: Any, initial: Any) -> Typed:
        return Typed(data or "")

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, Typed) else self.shown

    def to_python(self, value: Any) -> Any:
        if value is None or (typed := clean(value)) == self.shown:
            return self.value
        if not typed and not self.needed:
            return LEFT_OUT
        try:
            return typed if self.is_text else json.loads(typed)
        except (ValueError, RecursionError):
            raise forms.ValidationError('Write JSON, such as 12, true or ["a", "b"].') from None

    def _written(self, value: Any) -> str:
        if value is None or value is LEFT_OUT:
            return ""
        as_it_is = self.is_text and isinstance(value, str)
        return clean(value if as_it_is else json.dumps(value, indent=2, ensure_ascii=False))


def fields_for(
    schema: Schema, values: Mapping[str, Any], long: list[str]
) -> dict[str, forms.Field]:
    return {
        name: ArgumentField(
            name,
            plain_form(part, schema),
            values.get(name, LEFT_OUT),
            needed=name in schema.get("required", []),
            long=name in long,
        )
        for name, part in schema["properties"].items()
    }
