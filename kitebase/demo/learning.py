"""What the offline stand-in makes of a lesson. It copies what the team wrote, and no more."""

import re
from typing import Any

from kitebase.demo.turns import Call, Script

SENTENCE = re.compile(r"(?<=[.!?])\s+|\n+")
SHORTEST = 5
MOST_TRIES = 3


def learn() -> Script[str]:
    [read] = yield [Call("read_material", {})]
    if not read.ok:
        return f"I could not read it. {read.summary}"
    lesson = _article(read.data["replies"]) if "replies" in read.data else _rule(read.data)
    if not lesson["new"]:
        return "I found nothing general in it to remember."
    for _ in range(MOST_TRIES):
        [result] = yield [Call("propose_lesson", lesson, "This is what the team wrote.")]
        if result.ok:
            return "The lesson is learned."
        if not result.summary.startswith("Stale"):
            break
    return f"No lesson came of it. {result.summary}"


def _rule(correction: dict[str, Any]) -> dict[str, str]:
    """What the team wrote to a customer may be told to others. What it told the agent may not."""
    if changed := correction["the_team_changed_it_to"]:
        drafted = _sentences(correction["the_agent_proposed"].get("text", ""))
        words = [each for each in _sentences(changed.get("text", "")) if each not in drafted]
        heading = "What we tell customers"
    else:
        words, heading = _sentences(" ".join(correction["the_team_said"])), "Staff only"
    return {"to": "playbook", "heading": heading, "new": f"- {' '.join(words)}" if words else ""}


def _article(replies: list[str]) -> dict[str, str]:
    sentences = list(dict.fromkeys(each for reply in replies for each in _sentences(reply)))
    title = " ".join(sentences[0].rstrip(".").split()[:8]) if sentences else ""
    return {"to": "new_article", "heading": title, "new": "\n\n".join(sentences[:6])}


def _sentences(text: str) -> list[str]:
    """Greetings and signatures are too short to count."""
    return [each for each in SENTENCE.split(text) if len(each.split()) >= SHORTEST]
