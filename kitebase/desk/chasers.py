"""Brings a ticket back when a wait for its customer ends in silence.

It is then open, and keeps its `wait_until` for as long as it wants a chaser to be drafted.
"""

from django.db.models import QuerySet
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.sweep import AT_ONCE
from kitebase.desk import tickets, waiting
from kitebase.desk.models import Ticket

MOST_CHASERS = 2
"""Since the customer last wrote. After those, the ticket comes back with no draft."""


def sweep() -> None:
    for ticket in _overdue().order_by("wait_until")[:AT_ONCE]:
        with tickets.locked(ticket.pk):
            if _overdue().filter(pk=ticket.pk).exists():
                _bring_back(ticket)


def wanted() -> QuerySet[Ticket]:
    return Ticket.objects.filter(status=Ticket.Status.OPEN, wait_until__isnull=False)


def _overdue() -> QuerySet[Ticket]:
    return Ticket.objects.filter(status=Ticket.Status.PENDING, wait_until__lte=timezone.now())


def _bring_back(stored: Ticket) -> None:
    with tickets.changing(stored, now := timezone.now()) as ticket:
        ended_at = ticket.wait_until or now
        waiting.begin(ticket, ended_at)
        ticket.wait_until = ended_at if _silences(ticket) < MOST_CHASERS else None
        ticket.changes.create(field="status", value=Ticket.Status.OPEN)
        audit.record(AuditAction.WAIT_ENDED, None, detail=f" on {ticket}")


def _silences(ticket: Ticket) -> int:
    """The earlier waits that have ended so, since the customer last wrote."""
    last = ticket.messages.filter(waiting.ASKS_FOR_AN_ANSWER).only("created_at").last()
    ended = ticket.changes.filter(field="status", value=Ticket.Status.OPEN, by=None, proposal=None)
    return ended.filter(created_at__gt=last.created_at if last else ticket.created_at).count()
