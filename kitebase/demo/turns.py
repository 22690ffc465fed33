"""The stand-in's parts. A script yields a turn's calls, and is sent their results."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, TypeVar


@dataclass(frozen=True)
class Brief:
    ticket: str
    asker: str
    team: tuple[str, ...]
    request: str
    tools: frozenset[str]
    first: frozenset[str]
    """The tools that it must use before it changes anything."""
    topics: tuple[str, ...] | None
    """The desk's, if it is asked to triage."""
    keeps_open: bool
    """It is told to give its replies no ending."""
    notices: dict[int, str]
    """Those that stand, as far as it has been told by now."""
    taught: list[str]
    """The items that are listed in the public part of its playbook."""
    articles: list[str] = field(default_factory=list)
    """The texts of those that it has found by now."""


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]
    why: str = ""


@dataclass(frozen=True)
class Result:
    ok: bool
    summary: str
    data: Any

    @property
    def feedback(self) -> str:
        """What a reviewer who sent the call back asked for."""
        return self.summary.partition(" as they ask: ")[2]

    @property
    def ran(self) -> dict[str, Any]:
        """The arguments that a reviewer put in place of the script's, if any."""
        return dict((self.data or {}).get("arguments_that_ran", {}))


T = TypeVar("T")
Script = Generator[list[Call], list[Result], T]
Ticket = dict[str, Any]


def get(key: str) -> Call:
    return Call("get_ticket", {"ticket_id": key})


def assign(key: str, assignee: str) -> Call:
    return Call(
        "assign_ticket",
        {"ticket_id": key, "assignee": assignee},
        f"I was told to give {key} to {assignee}.",
    )


def reply(key: str, message: str, **more: object) -> Call:
    return Call(
        "reply_to_customer",
        {"ticket_id": key, "message": message, **more},
        "I have drafted a reply from what I read.",
    )
