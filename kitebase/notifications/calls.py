"""The tickets that call for someone: urgent ones, those past their target, and mentions."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from approvals.models import User
from approvals.plumbing.statements import compiled
from kitebase.desk import folders, mentions, targets
from kitebase.desk.models import Change, Mention, Practice, Ticket

RECENT = timedelta(days=1)
"""Anything older is a backlog, which an import or a new target has brought to light."""


def urgent(user: User | None) -> list[Ticket]:
    """One for each customer, so that no one can raise the alarm again by writing again."""
    first: dict[object, Ticket] = {}
    for ticket in _urgent(timezone.now() - RECENT, hears=_hears_of(user)):
        first.setdefault(ticket.customer_id or ticket.key, ticket)
    return list(first.values())


def missed(user: User | None) -> list[Ticket]:
    practice, now = Practice.current(), timezone.now()
    if not practice.target:
        return []
    hours = targets.working_hours(practice)
    long_ago, latest = (hours.before(due, practice.target) for due in (now - RECENT, now))
    return list(_owed(_hears_of(user) & Q(waiting_since__gt=long_ago, waiting_since__lte=latest)))


@compiled
def mentioned(*, user: User) -> QuerySet[Mention]:
    theirs = mentions.of(user).filter(note__ticket__spam=False)
    return theirs.select_related("note__author", "note__ticket").defer("note__body").order_by("pk")


@compiled
def _urgent(since: datetime, *, hears: Q) -> QuerySet[Ticket]:
    raised = Change.objects.filter(ticket=OuterRef("pk"), field="priority", created_at__gte=since)
    is_recent = Q(waiting_since__gte=since) | Exists(raised)
    return _owed(hears).filter(is_recent, priority=Ticket.Priority.URGENT)


def _hears_of(user: User | None) -> Q:
    """Managers and channels hear of all. A ticket that is no one's is the whole team's."""
    if user is None or user.is_manager:
        return Q()
    theirs, is_free = Q(assignee=user.pk), Q(assignee=None) | Q(assignee__is_active=False)
    return theirs | is_free if user.takes_tickets and not user.is_auditor else theirs


def _owed(which: Q) -> QuerySet[Ticket]:
    owed = Ticket.objects.filter(folders.REAL & folders.OWED, which)
    return owed.only(*Ticket.KEY_COLUMNS, "customer", "waiting_since").order_by(
        "waiting_since", "pk"
    )
