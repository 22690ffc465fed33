"""Draws a list's rows. Few of them change between two fetches, and most readers share them."""

from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from approvals.models import User
from approvals.templatetags.gate import wait
from kitebase.desk.workspace.rows import Row

MOST_KEPT = 2_000


def html_of(row: Row, *, reader: User, query: str, open_key: str) -> SafeString:
    ticket, entry, due = row.ticket, row.entry, row.due
    of_the_ticket = ticket and {
        "who": str(ticket.customer or "No customer yet"),
        "tick": "" if reader.is_auditor else f"{ticket.pk}:{getattr(ticket, 'newest', 0) or 0}",
        "needs_reply": ticket.needs_reply,
        "priority": ticket.priority,
        "looks_like_spam": ticket.looks_like_spam,
        "topic": ticket.topic,
        "colleague": "" if ticket.assignee_id == reader.pk else str(ticket.assignee or ""),
    }
    return _drawn(
        timezone.get_current_timezone_name(),
        entry=entry,
        query=query,
        is_open=entry.key == open_key,
        at=row.at,
        wait=wait(row.at),
        is_missed=bool(due and due.is_missed),
        is_near=bool(due and due.is_near),
        caption=row.caption,
        tags=tuple(row.tags),
        **of_the_ticket or {"who": entry.key, "needs_reply": None},
    )


@lru_cache(MOST_KEPT)
def _drawn(zone: str, **shown: Any) -> SafeString:
    """The template is given nothing but what it is kept by, so it can't show anything old."""
    return render_to_string("workspace/row.html", shown)
