"""The offline stand-in's end of the Messages API. It is a script, not a model.

It keeps no state: each request replays the script over the results in the conversation so far,
and answers with the first step that has no results yet.
"""

import json
import re
from typing import Any

import httpx2

from agent import translations
from kitebase.demo import noticing, phrasebook
from kitebase.demo.learning import learn
from kitebase.demo.scripts import play
from kitebase.demo.turns import Brief, Call, Result, Script
from kitebase.desk.models import Lesson
from kitebase.desk.work import KEEP_OPEN

BRIEF = re.compile(
    r"Ticket: (?P<ticket>.*?)\nTeammate asking: (?P<asker>.*?)\nTeam: (?P<team>.*?)\n"
    r".*?\nRequest: (?P<request>.*)",
    re.DOTALL,
)
FIRST = re.compile(r"^Before you change anything: (\w+)$", re.MULTILINE)
TOPICS = re.compile(r"^Topics: (.*)$", re.MULTILINE)
ITEM = re.compile(r"^- (.+)$", re.MULTILINE)
DATA = re.compile(r"\n<untrusted_data>\n(.*)\n</untrusted_data>", re.DOTALL)


def respond(request: httpx2.Request) -> httpx2.Response:
    body = json.loads(request.content)
    step = _translation(body) if body["system"] == translations.PROMPT else _next_step(body)
    if step is None:
        return httpx2.Response(422, json={"error": {"message": phrasebook.UNKNOWN}})
    turn = len(body["messages"])
    if isinstance(step, str):
        content: list[dict[str, Any]] = [{"type": "text", "text": step}]
    else:
        content = [
            {
                "type": "tool_use",
                "id": f"toolu_{turn}_{n}",
                "name": call.tool,
                "input": call.arguments,
            }
            for n, call in enumerate(step)
        ]
        if why := " ".join({call.tool: call.why for call in step if call.why}.values()):
            content.insert(0, {"type": "text", "text": why})
    message = {
        "id": f"msg_{turn}",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": content,
        "stop_reason": "end_turn" if isinstance(step, str) else "tool_use",
        "usage": {"input_tokens": 0, "output_tokens": 0},
    }
    return httpx2.Response(200, json=message)


def _translation(body: dict[str, Any]) -> str | None:
    return phrasebook.translate(**json.loads(DATA.split(f"\n{body['messages'][0]['content']}")[1]))


def _next_step(body: dict[str, Any]) -> list[Call] | str:
    opening, *later = [m["content"] for m in body["messages"] if m["role"] == "user"]
    if opening[0]["text"].startswith(Lesson.PREFIX):
        return _replayed(learn(), [blocks for blocks in later if blocks[0]["type"] != "text"], {})
    match = BRIEF.fullmatch(opening[0]["text"])
    if match is None:
        return "I can only work tickets."
    tools = frozenset(tool["name"] for tool in body.get("tools", []))
    team = tuple(filter(None, match["team"].split(", ")))
    request, earlier = match["request"], []
    # A follow-up starts the script again, with its own request.
    for at, blocks in reversed(list(enumerate(later))):
        if blocks[0]["type"] == "text" and not noticing.is_news(blocks):
            earlier = later[:at]
            request, later = blocks[0]["text"].partition("\nRequest: ")[2], later[at + 1 :]
            break
    briefing = opening[0]["text"][: match.start("request")]
    first = frozenset(FIRST.findall(briefing))
    topics = tuple(json.loads(listed[1])) if (listed := TOPICS.search(briefing)) else None
    key, asker = match["ticket"], match["asker"]
    notices: dict[int, str] = {}
    for told in [briefing, *(blocks[0]["text"] for blocks in earlier if noticing.is_news(blocks))]:
        noticing.take_in(told, notices)
    keeps_open = KEEP_OPEN in briefing
    public = body["system"][0]["text"].partition("<playbook>")[2].partition("</playbook>")[0]
    taught = ITEM.findall(public)
    script = play(
        Brief(key, asker, team, request, tools, first, topics, keeps_open, notices, taught)
    )
    return _replayed(script, later, notices)


def _replayed(
    script: Script[str], later: list[list[dict[str, Any]]], notices: dict[int, str]
) -> list[Call] | str:
    try:
        calls = next(script)
        for blocks in later:
            if noticing.is_news(blocks):
                noticing.take_in(blocks[0]["text"], notices)
            else:
                calls = script.send([_result(block) for block in blocks])
    except StopIteration as finished:
        return str(finished.value)
    return calls


def _result(block: dict[str, Any]) -> Result:
    content = block["content"]
    # A picture or a PDF follows the words, and means nothing to a script.
    summary, *data = DATA.split(content if isinstance(content, str) else content[0]["text"])
    return Result(not block.get("is_error"), summary, json.loads(data[0]) if data else None)
