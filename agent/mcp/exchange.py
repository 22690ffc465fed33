"""What is asked of a server, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from agent.mcp.definitions import Definition, Offer


@dataclass(frozen=True)
class Request:
    definition: Definition
    """The call is made only if the server still describes its tool in just this way."""

    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class Answer:
    text: str
    is_error: bool
    was_refused: bool = False
    """The tool was never run. One that ran and failed may have done part of its work."""


@dataclass
class Exchange:
    """Filled in as it goes, so that a failure while hanging up loses no answer."""

    offers: list[Offer] | None = None
    sent: bool = False
    """The call may have reached the server."""

    answer: Answer | None = None
    trouble: str = ""
    timed_out: bool = False
    http_status: int = 0
    printed: str = ""
    """The last that a program wrote to standard error, if it failed before any call."""
