"""Builds what is sent to the model, always from the stored form of a run."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from agent.models import Run, Turn
from approvals.gate.explanations import Report
from approvals.policy.scope import Scope
from approvals.policy.terms import Mode
from approvals.policy.verdict import is_granted
from approvals.tools import Arguments, registered

THINKING = ("thinking", "redacted_thinking")
CACHED = {"type": "ephemeral"}

Block = dict[str, Any]


def tool_definitions(scope: Scope, mode: Mode) -> list[dict[str, Any]]:
    """Schemas are not sent as strict: the gate validates every call itself."""
    known = registered()
    tools = [known[name] for name in scope.tools if name in known and not known[name].withdrawn]
    return [
        {
            "name": tool.name,
            "description": tool.description,
            "input_schema": _schema(tool.arguments),
        }
        for tool in tools
        if is_granted(tool.name, tool.risk, scope, mode)
    ]


@lru_cache(maxsize=256)
def _schema(arguments: type[Arguments]) -> dict[str, Any]:
    return arguments.model_json_schema()


def text_block(text: str) -> Block:
    return {"type": "text", "text": text}


def untrusted(data: object) -> str:
    """No `<` is left in the JSON, so nothing in it can open or close a marker."""
    escaped = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    return f"<untrusted_data>\n{escaped}\n</untrusted_data>"


def result_block(report: Report) -> Block:
    content = report.summary.replace("<", "‹")
    if report.data is not None:
        content += f"\n{untrusted(report.data)}"
    block = {"type": "tool_result", "tool_use_id": report.call_id, "content": content}
    return block | ({"is_error": True} if report.is_error else {})


def request_for(run: Run, history: Sequence[Turn]) -> dict[str, Any]:
    messages = [{"role": turn.role, "content": _replayed(run, turn)} for turn in history]
    request = {
        "model": run.model,
        "max_tokens": run.max_tokens,
        # One breakpoint serves every run with these tools, and the other follows this conversation.
        "system": [text_block(run.system) | {"cache_control": CACHED}],
        "cache_control": CACHED,
        "messages": [message for message in messages if message["content"]],
    }
    return _encodable(request | ({"tools": run.tools} if run.tools else {}))


def _replayed(run: Run, turn: Turn) -> list[Block]:
    return [
        _with_object_input(block)
        for block in turn.content
        if not (block["type"] in THINKING and turn.pk < run.thinking_from)
        and not (block["type"] == "text" and not block["text"].strip())
    ]


def _with_object_input(block: Block) -> Block:
    """The API takes no other input back. The call was blocked, and its result says why."""
    malformed = block["type"] == "tool_use" and not isinstance(block.get("input"), dict)
    return block | {"input": {}} if malformed else block


def _encodable(request: dict[str, Any]) -> dict[str, Any]:
    """JSON in UTF-8 has no way to carry NaN or a lone surrogate. All else passes unchanged."""
    encoded = json.dumps(request, ensure_ascii=False).encode(errors="replace")
    return dict(json.loads(encoded, parse_constant=str))
