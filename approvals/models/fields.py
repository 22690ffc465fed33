"""Column types shared by the gate and the agent."""

import json
from enum import StrEnum
from typing import Any

from django.db import models
from pydantic_core import to_jsonable_python


class ExactJSONField(models.Field[Any, Any]):
    """JSON kept as text.

    PostgreSQL's jsonb reorders keys, rewrites numbers and refuses NULs. That would break
    digests, the prompt cache and the replay of what a model said.
    """

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value, default=to_jsonable_python)

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return None if value is None else json.loads(value)

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)


def choices(terms: type[StrEnum]) -> list[tuple[str, str]]:
    return [(term.value, term.value.replace("_", " ").capitalize()) for term in terms]
