"""How the offline stand-in uses notices: by the words that one opens with."""

import json
import re
from typing import Any

from kitebase.demo import drafts
from kitebase.demo.turns import Brief, Call, Ticket
from kitebase.desk.notices.news import HEADING

LINE = re.compile(r"^Notice (\d+) (?:says: (.*)|has ended\..*)$", re.MULTILINE)


def is_news(blocks: list[dict[str, Any]]) -> bool:
    return bool(blocks[0].get("text", "").startswith(HEADING))


def take_in(text: str, notices: dict[int, str]) -> None:
    for number, said in LINE.findall(text):
        if said:
            notices[int(number)] = json.loads(said)
        else:
            notices.pop(int(number), None)


def about(brief: Brief, ticket: Ticket) -> int | None:
    """The notice of whose first clause the ticket has at least half the words."""
    asked = drafts.stems(f"{ticket['subject']} {drafts.last_from_customer(ticket)[:2000]}")
    for number, text in brief.notices.items():
        opening = drafts.stems(re.split(r"[.,;:!\n]", text)[0])
        if opening and 2 * len(opening & asked) >= len(opening):
            return number
    return None


def answers(brief: Brief, ticket: Ticket) -> list[str]:
    if (number := about(brief, ticket)) is None:
        return []
    body = f"Thanks for telling us. {brief.notices[number]}\n\nWe will write again when it is over."
    return [drafts.letter(ticket, body, brief.asker)]


def link(brief: Brief, ticket: Ticket) -> list[Call]:
    if (number := about(brief, ticket)) is None or "link_notice" not in brief.tools:
        return []
    return [Call("link_notice", {"ticket_id": brief.ticket, "notice_id": number})]
