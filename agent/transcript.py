"""Builds what is sent to the model, always from the stored form of a run."""

import json
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from agent.models import Run, Turn
from approvals.gate.explanations import Report
from approvals.models import Exhibit
from approvals.policy.scope import Scope
from approvals.policy.terms import Mode
from approvals.policy.verdict import is_granted
from approvals.tools import Arguments, registered

THINKING = ("thinking", "redacted_thinking")
CACHED = {"type": "ephemeral"}
EXHIBIT = "exhibit"
"""In a stored result, the key for the id of the file that is sent with it."""
NOT_SHOWN = (
    "The file itself is not shown: a request that held it was refused. Go on without it, and tell "
    "the teammate. If you read several files in one turn, you may try each alone."
)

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
    block: Block = {"type": "tool_result", "tool_use_id": report.call_id, "content": content}
    block |= {EXHIBIT: report.exhibit} if report.exhibit else {}
    return block | ({"is_error": True} if report.is_error else {})


def exhibits_in(turn: Turn) -> list[int]:
    return [block[EXHIBIT] for block in turn.blocks("tool_result") if EXHIBIT in block]


def request_for(
    run: Run, history: Sequence[Turn], exhibits: Iterable[Exhibit] | None = None
) -> dict[str, Any]:
    """`exhibits` stand in for the stored ones."""
    if exhibits is None:
        named = [pk for turn in history for pk in exhibits_in(turn)]
        exhibits = Exhibit.objects.filter(pk__in=named, refused=False)
    shown = {exhibit.pk: exhibit for exhibit in exhibits}
    messages = [{"role": turn.role, "content": _replayed(run, turn, shown)} for turn in history]
    request = {
        "model": run.model,
        "max_tokens": run.max_tokens,
        # One breakpoint serves every run with these tools, and the other follows this conversation.
        "system": [text_block(run.system) | {"cache_control": CACHED}],
        "cache_control": CACHED,
        "messages": [message for message in messages if message["content"]],
    }
    return _encodable(request | ({"tools": run.tools} if run.tools else {}))


def _replayed(run: Run, turn: Turn, shown: Mapping[int, Exhibit]) -> list[Block]:
    return [
        _with_exhibit(block, shown) if block["type"] == "tool_result" else _with_object_input(block)
        for block in turn.content
        if not (block["type"] in THINKING and turn.pk < run.thinking_from)
        and not (block["type"] == "text" and not block["text"].strip())
    ]


def _with_exhibit(result: Block, shown: Mapping[int, Exhibit]) -> Block:
    if EXHIBIT not in result:
        return result
    exhibit, words = shown.get(result[EXHIBIT]), result["content"]
    result = {key: value for key, value in result.items() if key != EXHIBIT}
    if exhibit is None:
        return result | {"content": f"{words}\n{NOT_SHOWN}", "is_error": True}
    data = b64encode(exhibit.content).decode()
    file = {
        "type": "image" if exhibit.media_type.startswith("image/") else "document",
        "source": {"type": "base64", "media_type": exhibit.media_type, "data": data},
    }
    marked = [text_block(f"{words}\n<untrusted_data>"), file, text_block("</untrusted_data>")]
    return result | {"content": marked}


def _with_object_input(block: Block) -> Block:
    """The API takes no other input back. The call was blocked, and its result says why."""
    malformed = block["type"] == "tool_use" and not isinstance(block.get("input"), dict)
    return block | {"input": {}} if malformed else block


def _encodable(request: dict[str, Any]) -> dict[str, Any]:
    """JSON in UTF-8 has no way to carry NaN or a lone surrogate. All else passes unchanged."""
    encoded = json.dumps(request, ensure_ascii=False).encode(errors="replace")
    return dict(json.loads(encoded, parse_constant=str))
