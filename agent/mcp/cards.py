"""The card of an MCP call. It shows every argument, and none of the server's own words."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from agent.mcp.definitions import revealed
from approvals.models.cards import Card


def card_for(tool: str, values: Mapping[str, Any], outgoing: Collection[str]) -> Card:
    server, _, name = tool.partition("__")
    leaving = [leaf for key in outgoing if key in values for leaf in _leaves(key, values[key])]
    return Card(
        f"Run {name} on {server}",
        lines={key: _exactly(value) for key, value in values.items() if key not in outgoing},
        text="\n\n".join(f"{place}: {words}" for place, words in leaving),
        consequence=f"The {server} server is sent exactly these arguments."
        if values
        else "It is sent no arguments.",
    )


def _leaves(place: str, value: Any) -> Iterator[tuple[str, str]]:
    """Text is checked as it will be read, and not as JSON would escape it."""
    if value and isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{place}[{key}]", item)
    else:
        yield place, value if isinstance(value, str) else json.dumps(value)


def _exactly(value: Any) -> str:
    """As JSON, unless it is text that can't be taken for anything else."""
    if isinstance(value, str) and value and value == value.strip() == revealed(value):
        try:
            json.loads(value)
        except (ValueError, RecursionError):
            return value
    return revealed(json.dumps(value, ensure_ascii=False))
