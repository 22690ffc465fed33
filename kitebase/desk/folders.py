"""The fixed views of the tickets, which the pages, the API and the reports share."""

from django.db.models import Count, F, Q, QuerySet, TextChoices

from approvals.models import User
from approvals.plumbing.statements import compiled, count_of, totals
from kitebase.desk import mentions, search
from kitebase.desk.models import Ticket
from kitebase.desk.models.tickets import URGENT_FIRST

REAL = Q(spam=False)
OWED = Q(waiting_since__isnull=False)
UNFINISHED = Q(status__in=[Ticket.Status.OPEN, Ticket.Status.PENDING]) | OWED


class Folder(TextChoices):
    NEEDS_REPLY = "needs_reply", "Needs reply"
    MINE = "mine"
    MENTIONS = "mentions"
    UNASSIGNED = "unassigned"
    WAITING = "waiting", "Waiting on customer"
    ALL = "all", "All tickets"
    SPAM = "spam"


def holds(folder: Folder, user: User) -> Q:
    return {
        Folder.NEEDS_REPLY: REAL & OWED,
        Folder.MINE: REAL & UNFINISHED & Q(assignee=user),
        Folder.MENTIONS: Q(pk__in=mentions.of(user).values("note__ticket")),
        Folder.UNASSIGNED: REAL & UNFINISHED & Q(assignee=None),
        Folder.WAITING: REAL & ~OWED & Q(status=Ticket.Status.PENDING),
        Folder.ALL: REAL,
        Folder.SPAM: ~REAL,
    }[folder]


def tickets_in(folder: Folder, user: User, query: str = "") -> QuerySet[Ticket]:
    """A search of all tickets takes in spam too, since a customer's mail may have gone there."""
    tickets = Ticket.objects.filter(Q() if query and folder == Folder.ALL else holds(folder, user))
    found = search.filter_tickets(tickets, query)
    if folder in (Folder.ALL, Folder.SPAM):
        return found.order_by("-updated_at", "-pk")
    return found.order_by(URGENT_FIRST, F("waiting_since").asc(nulls_last=True), "updated_at", "pk")


def counts(user: User) -> dict[str, int]:
    """All tickets are not counted: that number says nothing, and grows for ever."""
    return _counts(user=user)[0]


@compiled
def _counts(*, user: User) -> QuerySet[Ticket, dict[str, int]]:
    open_ones = (Folder.NEEDS_REPLY, Folder.MINE, Folder.UNASSIGNED, Folder.WAITING)
    each = {folder.value: Count("pk", filter=holds(folder, user)) for folder in open_ones}
    apart = {f.value: count_of(tickets_in(f, user)) for f in (Folder.MENTIONS, Folder.SPAM)}
    return totals(Ticket.objects.filter(UNFINISHED), **each, **apart)
