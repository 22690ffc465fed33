"""The tickets that call for someone: urgent ones, those past their target, and mentions."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from approvals.models import User
from kitebase.desk import folders, mentions, targets
from kitebase.desk.models import Change, Mention, Practice, Ticket

RECENT = timedelta(days=1)
"""Anything older is a backlog, which an import or a new target has brought to light."""


def urgent(user: User | None) -> list[Ticket]:
    """One for each customer, so that no one can raise the alarm again by writing again."""
    since = timezone.now() - RECENT
    raised = Change.objects.filter(ticket=OuterRef("pk"), field="priority", created_at__gte=since)
    is_recent = Q(waiting_since__gte=since) | Exists(raised)
    first: dict[object, Ticket] = {}
    for ticket in _owed(user).filter(is_recent, priority=Ticket.Priority.URGENT):
        first.setdefault(ticket.customer_id or ticket.key, ticket)
    return list(first.values())


def missed(user: User | None) -> list[Ticket]:
    practice, now = Practice.current(), timezone.now()
    if not practice.target:
        return []
    hours = targets.working_hours(practice)
    long_ago, latest = (hours.before(due, practice.target) for due in (now - RECENT, now))
    return list(_owed(user).filter(waiting_since__gt=long_ago, waiting_since__lte=latest))


def mentioned(user: User) -> QuerySet[Mention]:
    theirs = mentions.of(user).filter(note__ticket__spam=False)
    return theirs.select_related("note__author", "note__ticket").defer("note__body").order_by("pk")


def _owed(user: User | None) -> QuerySet[Ticket]:
    """Managers and channels hear of all. A ticket that is no one's is the whole team's."""
    owed = Ticket.objects.filter(folders.REAL & folders.OWED)
    if user and not user.is_manager:
        is_free = Q(assignee=None) | Q(assignee__is_active=False)
        is_on_the_team = user.takes_tickets and not user.is_auditor
        owed = owed.filter((Q(assignee=user) | is_free) if is_on_the_team else Q(assignee=user))
    return owed.only(*Ticket.KEY_COLUMNS, "customer", "waiting_since").order_by(
        "waiting_since", "pk"
    )
