"""What a list says of each ticket: how long its customer has waited, and where its draft stands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, Max, OuterRef, Q, QuerySet, Subquery
from django.template.defaultfilters import pluralize
from django.utils import timezone

from agent.models import Run
from approvals.models import Proposal
from approvals.models.proposals import Ending, Status
from approvals.policy.sourcing.check import UNSOURCED
from approvals.policy.terms import Risk
from kitebase.desk import targets
from kitebase.desk.models import Lesson, Message, Practice, Ticket
from kitebase.desk.tools.reply import ReplyToCustomer
from kitebase.desk.workspace.places import Entry


class Tag(NamedTuple):
    words: str
    look: str = ""


NEWEST = Message.objects.filter(ticket=OuterRef("pk")).order_by("-pk").values("pk")[:1]
TICKETS = (
    Ticket.objects.select_related("customer", "assignee")
    .annotate(newest=Subquery(NEWEST))
    .only(
        *("prefix", "subject", "status", "priority", "topic", "spam", "looks_like_spam"),
        *("waiting_since", "updated_at", "customer__name", "customer__email", "assignee__username"),
    )
)
CARDS = (
    Proposal.objects.annotate(subject=F("mandate__subject"))
    .order_by("pk")
    .only(
        *("tool", "risk", "shown", "status", "ending", "in_queue", "overridden", "findings"),
        *("escalated", "created_at", "decided_at"),
    )
)

NO_DRAFT = Tag("No draft")
AFTER_A_DRAFT: dict[str, Tag] = {
    Status.APPROVED: Tag("Sending", "running"),
    Status.DENIED: Tag("Draft denied", "flag"),
    Status.EXPIRED: Tag("Draft expired", "flag"),
    Status.STALE: Tag("Draft went stale", "flag"),
    Status.BLOCKED: Tag("Draft blocked", "flag"),
    Status.FAILED: Tag("Not sent", "failed"),
    Status.UNKNOWN: Tag("May have been sent", "flag"),
}


@dataclass(frozen=True)
class Row:
    entry: Entry
    ticket: Ticket | None
    at: datetime
    due: targets.Due | None
    tags: list[Tag]

    @property
    def caption(self) -> str:
        if self.ticket:
            return self.ticket.subject
        is_a_lesson = self.entry.key.startswith(Lesson.PREFIX)
        return "Something for the agent to learn" if is_a_lesson else "Its ticket is gone"


def rows_of(entries: Sequence[Entry], practice: Practice) -> list[Row]:
    tickets = TICKETS.in_bulk([entry.ticket_id for entry in entries])
    named = Q(pk__in=[entry.card_id for entry in entries if entry.card_id])
    on_theirs = Q(in_queue=True, mandate__subject__in=[entry.key for entry in entries])
    cards = CARDS.filter(named | on_theirs).in_bulk()
    waiting = defaultdict(list)
    for card in cards.values():
        if card.in_queue:
            waiting[card.subject].append(card)
    drafts = _drafts([t for t in tickets.values() if t.needs_reply and t.key not in waiting])
    rows = []
    for entry in entries:
        ticket, own = tickets.get(entry.ticket_id), cards.get(entry.card_id)
        if not (ticket or own):
            continue
        shown = [own] if own and own not in waiting[entry.key] else waiting[entry.key]
        since = ticket.waiting_since if ticket and ticket.needs_reply else None
        at = since or (own.decided_at or own.created_at if own else None)
        tags = [tag for card in shown[:3] for tag in tags_of(card)]
        if ticket:
            at, tags = at or ticket.updated_at, tags or [drafts.get(ticket.key) or state_of(ticket)]
        assert at
        rows.append(Row(entry, ticket, at, targets.due(practice, since), tags))
    return rows


def state_of(ticket: Ticket) -> Tag:
    if ticket.spam:
        return Tag("Spam")
    if ticket.needs_reply:
        return Tag("Needs reply", "flag")
    words = {
        Ticket.Status.OPEN: "Open, no reply owed",
        Ticket.Status.PENDING: "Waiting on customer",
    }
    return Tag(words.get(Ticket.Status(ticket.status)) or ticket.get_status_display())


def tags_of(card: Proposal) -> list[Tag]:
    is_a_reply = card.tool == ReplyToCustomer.name
    name = "Draft" if is_a_reply else "Question" if card.card.options else card.card.title
    if card.status != Status.PENDING:
        ending = Ending(card.ending).label if card.ending else card.get_status_display()
        fate = card.get_status_display() if card.in_queue else ending
        look = "failed" if card.status == Status.FAILED else "flag" if card.in_queue else ""
        return [Tag(f"{name}: {fate.lower()}", look)]
    tags = [Tag(name, "critical" if card.risk == Risk.CRITICAL else "running")]
    if card.overridden:
        tags.append(Tag("Override", "block"))
    elif {finding["kind"] for finding in card.findings} == {UNSOURCED}:
        tags.append(Tag(f"{len(card.findings)} unsourced", "flag"))
    elif card.findings:
        tags.append(Tag(f"{len(card.findings)} flag{pluralize(card.findings)}", "flag"))
    return [*tags, Tag("Overdue", "flag")] if card.escalated else tags


def _drafts(tickets: Sequence[Ticket]) -> dict[str, Tag]:
    """For those who are owed an answer: what became of the last attempt at one."""
    since = {ticket.key: ticket.waiting_since for ticket in tickets if ticket.waiting_since}
    if not since:
        return {}
    found = dict.fromkeys(since, NO_DRAFT)
    replies = Proposal.objects.filter(mandate__subject__in=since, tool=ReplyToCustomer.name)
    runs = Run.objects.filter(mandate__subject__in=since)
    attempts = []
    columns = ("mandate__subject", "status", "status_reason", "created_at")
    for key, status, reason, at in _last(replies).values_list(*columns):
        is_held = status == Status.APPROVED and reason
        attempts.append((at, key, Tag("Held", "flag") if is_held else AFTER_A_DRAFT.get(status)))
    for key, status, at in _last(runs).values_list(
        "mandate__subject", "status", "mandate__created_at"
    ):
        if status == Run.Status.RUNNING:
            attempts.append((timezone.now(), key, Tag("Drafting…", "running")))
        elif status == Run.Status.FAILED:
            attempts.append((at, key, Tag("Run failed", "flag")))
    for at, key, tag in sorted(attempts, key=lambda attempt: attempt[0]):
        if tag and at >= since[key]:
            found[key] = tag
    return found


def _last(rows: QuerySet[Any]) -> QuerySet[Any]:
    """The newest on each ticket."""
    newest = rows.order_by().values("mandate__subject").annotate(last=Max("pk")).values("last")
    return rows.filter(pk__in=newest)
