"""A person's changes to a ticket's fields, from a page or the API."""

from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from agent import runs
from approvals.audit import AuditAction
from approvals.autonomy import topics
from approvals.gate import outside_agents
from approvals.models import User
from approvals.plumbing.errors import Conflict, Invalid
from approvals.plumbing.text import accept
from kitebase.desk import corrections, tickets, waiting
from kitebase.desk.models import MAX_TOPIC, Practice, Ticket


@transaction.atomic
def assign(ticket: Ticket, assignee: User | None, *, by: User) -> None:
    with tickets.locked(ticket.pk):
        if tickets.assign(ticket, assignee, by=by):
            _record(ticket, "assignee", str(assignee or ""), by)


@transaction.atomic
def set_status(ticket: Ticket, status: Ticket.Status, *, by: User, seen: int | None = None) -> None:
    """Any but open ends the customer's wait. `seen` is the newest message that they were shown."""
    with tickets.changing(ticket, timezone.now()) as current:
        is_new = current.status != status or (
            status != Ticket.Status.OPEN and current.waiting_since
        )
        if status != Ticket.Status.OPEN:
            _refuse_if_written(current, seen)
            waiting.end(current)
        elif is_new and (since := waiting.since_in(current.conversation())):
            waiting.begin(current, since)
        current.set_status(status, by)
        if is_new:
            _note(ticket, "status", status, by)
        if status in Ticket.FINISHED:
            drop_drafts(ticket, f"{by} marked the ticket {status}.", by=by)


@transaction.atomic
def set_needs_reply(ticket: Ticket, needed: bool, *, by: User, seen: int | None = None) -> None:
    """One that needs none is finished, too."""
    with tickets.changing(ticket, timezone.now()) as current:
        if needed == (current.waiting_since is not None):
            return
        if needed:
            last = current.messages.filter(waiting.ASKS_FOR_AN_ANSWER).last()
            waiting.begin(current, last.created_at if last else timezone.now())
        else:
            _refuse_if_written(current, seen)
            waiting.end(current)
            if current.status == Ticket.Status.OPEN:
                current.set_status(Ticket.Status.SOLVED, by)
            drop_drafts(ticket, f"{by} said that no reply is needed.", by=by)
        _note(ticket, "needs_reply", "yes" if needed else "", by)


def set_priority(ticket: Ticket, priority: Ticket.Priority, *, by: User) -> None:
    _choose(ticket, "priority", priority, by)


@transaction.atomic
def set_topic(ticket: Ticket, topic: str, *, by: User) -> None:
    """One of the manager's, in any letter case. Until there is a list, any short name will do."""
    topic = " ".join(accept(topic, name="topic", limit=MAX_TOPIC, required=False).split())
    listed = {each.casefold(): each for each in Practice.current().topics}
    if topic and listed and topic.casefold() not in listed and topic != ticket.topic:
        raise Invalid(f"“{topic}” is not a topic. Choose from: {', '.join(listed.values())}.")
    topic = listed.get(topic.casefold(), topic)
    was = _choose(ticket, "topic", topic, by)
    if was.casefold() != topic.casefold():
        # The newest is this one.
        before = ticket.changes.filter(field="topic").order_by("-pk")[1:2]
        set_by = next((change.proposal_id for change in before), None)
        keys = [ticket.key, *map(str, ticket.former_keys.all())]
        topics.correct(keys, was, topic, set_by=set_by)


def set_language(ticket: Ticket, language: str, *, by: User) -> None:
    _choose(ticket, "language", language, by)


def drop_drafts(ticket: Ticket, why: str, *, by: User) -> None:
    """After the commit, since a mandate is locked before its ticket."""
    transaction.on_commit(partial(runs.drop_drafts, ticket.key, why, by=by), robust=True)
    transaction.on_commit(partial(outside_agents.drop_drafts, ticket.key, why), robust=True)


@transaction.atomic
def _choose(ticket: Ticket, field: str, value: Any, by: User) -> Any:
    """From now on, the agent's triage leaves that field alone. Gives what it was."""
    with tickets.changing(ticket) as current:
        was = getattr(current, field)
        setattr(current, field, value)
        current.chosen = sorted({*current.chosen, field})
    if was != value:
        _note(ticket, field, value, by)
    return was


def _refuse_if_written(ticket: Ticket, seen: int | None) -> None:
    if seen is not None and ticket.waiting_since and waiting.first_after(ticket, seen):
        raise Conflict(waiting.HAS_WRITTEN)


def _note(ticket: Ticket, field: str, value: str, by: User) -> None:
    ticket.changes.create(field=field, value=value, by=by)
    _record(ticket, field, value, by)


def _record(ticket: Ticket, field: str, value: str, by: User) -> None:
    corrections.record(AuditAction.TICKET_CHANGED, ticket, by, f"{field}: {value or 'none'},")
