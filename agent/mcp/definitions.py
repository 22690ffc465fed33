"""What a server says of one of its tools. None of it is trusted."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any

from django.utils.functional import cached_property

from approvals.policy.outgoing.invisible import INVISIBLE


@dataclass(frozen=True, eq=False)
class Definition:
    """All of a tool that reaches the model, and so all that an admin accepts."""

    name: str
    """The server's own."""

    description: str
    schema: dict[str, Any]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()

    def __eq__(self, other: object) -> bool:
        # Python takes true for 1, and a schema doesn't.
        return isinstance(other, Definition) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def as_text(self) -> str:
        schema = json.dumps(self.schema, indent=2, sort_keys=True, ensure_ascii=False)
        return revealed(f"{self.name}\n\n{self.description}\n\n{schema}\n")


@dataclass(frozen=True)
class Offer:
    definition: Definition
    hints: dict[str, bool] = field(default_factory=dict)


def gate_name(server: str, tool: str) -> str:
    """MCP allows dots and slashes in a name, and the Messages API doesn't."""
    return f"{server}__{re.sub('[^A-Za-z0-9_-]', '_', tool)}"


def revealed(text: str) -> str:
    """What a model would read and a person would not see, spelled as JSON spells it."""
    return INVISIBLE.sub(lambda hidden: json.dumps(hidden[0])[1:-1], text)
