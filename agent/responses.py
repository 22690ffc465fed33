"""What the model can answer, and what the loop does about each stop reason."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any

from pydantic import BaseModel, Field, field_validator

from approvals.models.services import Service

CLAUDE = Service("model", "Claude", "The agent writes no drafts until it is back.")
CALL_ID = re.compile(r"[\w-]{1,200}", re.ASCII)
MAX_CALLS = 50
MAX_LEVELS = 100

Count = Annotated[int, Field(ge=0, lt=2**31)]


class Usage(BaseModel):
    input_tokens: Count
    output_tokens: Count
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None

    @property
    def total(self) -> int:
        return sum(count or 0 for _, count in self)


class Response(BaseModel):
    """The SDK validates nothing. Blocks stay plain JSON, so that they can be replayed unchanged."""

    content: list[dict[str, Any]]
    stop_reason: Annotated[str, Field(pattern=r"^\w{1,50}$")] | None
    usage: Usage
    request_id: str = ""

    @field_validator("content")
    @classmethod
    def _blocks_are_whole(cls, content: list[dict[str, Any]]) -> list[dict[str, Any]]:
        for block in content:
            kind = block.get("type")
            needs = {"text": ["text"], "tool_use": ["id", "name"]}.get(str(kind), ["type"])
            if not all(isinstance(block.get(key), str) for key in needs):
                raise ValueError(f"a {kind} block lacks one of {needs}")
        return [_shallow(block, MAX_LEVELS) for block in content]

    @property
    def call_ids(self) -> list[str]:
        return [block["id"] for block in self.content if block["type"] == "tool_use"]

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self.content if block["type"] == "text").strip()


def _shallow(value: Any, levels: int) -> Any:
    """JSON that only just parsed here would overflow the deeper stack of a query or a page.

    What is left is still far deeper than the gate allows, so such a call is blocked all the same.
    """
    match value:
        case list() | dict() if not levels:
            return "(nested too deeply)"
        case list():
            return [_shallow(item, levels - 1) for item in value]
        case dict():
            return {key: _shallow(item, levels - 1) for key, item in value.items()}
    return value


@dataclass(frozen=True)
class Failure:
    """No response came. The message is for the teammate."""

    message: str
    transient: bool = False
    is_outage: bool = False
    """It is Claude's or the account's, and any other request would have met it too."""

    retry_after: float = 0
    thinking_refused: bool = False
    content_refused: bool = False
    """Something that the request held may be the cause."""


class Next(Enum):
    CARRY_ON = auto()
    FINISH = auto()
    NUDGE = auto()
    ASK_AGAIN = auto()
    ASK_WITH_MORE_ROOM = auto()
    FAIL = auto()


@dataclass(frozen=True)
class Reading:
    next: Next
    discarded: str = ""
    """If set, why nothing in the response is acted on or replayed."""


def interpret(response: Response, earlier_call_ids: set[str]) -> Reading:
    """Calls run only when the stop reason is `tool_use`: one that was cut off can look valid."""
    ids = response.call_ids
    match response.stop_reason:
        case "tool_use" if len(ids) > MAX_CALLS:
            return Reading(Next.FAIL, f"The model made more than {MAX_CALLS} calls in one turn.")
        case "tool_use" if ids:
            fresh = len(set(ids) - earlier_call_ids) == len(ids)
            if fresh and all(map(CALL_ID.fullmatch, ids)):
                return Reading(Next.CARRY_ON)
            return Reading(
                Next.ASK_AGAIN, "The model's calls did not each have an id of their own."
            )
        case "end_turn" | "stop_sequence" if ids:
            return Reading(Next.FINISH, "The model finished with calls open, so none of them ran.")
        case "end_turn" | "stop_sequence" | "tool_use":
            if response.text:
                return Reading(Next.FINISH)
            return Reading(Next.NUDGE, "The model's answer was empty.")
        case "pause_turn" if response.content and not ids:
            return Reading(Next.CARRY_ON)
        case "pause_turn":
            return Reading(Next.ASK_AGAIN, "The model paused in a way that can't be resumed.")
        case "max_tokens":
            return Reading(
                Next.ASK_WITH_MORE_ROOM, "The model's answer was too long, and was cut off."
            )
        case "schema_enforcement_failed":
            return Reading(Next.ASK_AGAIN, "The model's answer did not fit its schema.")
        case "refusal":
            return Reading(
                Next.FAIL, "Claude declined this request. Reword it, or work it by hand."
            )
        case "model_context_window_exceeded":
            return Reading(Next.FAIL, "The run grew too long for the model. Start a narrower one.")
        case None:
            return Reading(Next.FAIL, "The model stopped without saying why.")
    return Reading(Next.FAIL, f"The model stopped for an unknown reason: {response.stop_reason}.")
