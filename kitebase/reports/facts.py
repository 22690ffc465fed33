"""Reads what happened on the tickets, in five queries that load no one's words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from enum import Enum, auto
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from approvals.models import Mandate
from approvals.models.proposals import Status
from kitebase.desk import targets
from kitebase.desk.models import Change, FormerKey, Message, Practice, Ticket
from kitebase.desk.models.tickets import key_of

WRITTEN = Q(kind=Message.Kind.CUSTOMER, automatic=False)
SENT = Q(kind=Message.Kind.REPLY, bounced=False, unconfirmed=False) & (
    Q(proposal__status=Status.DONE) | Q(proposal=None, imported_delivery__in=["", "sent"])
)
"""A reply whose `delivery` is sent."""

EXCUSES = Q(by__isnull=False) & (
    Q(field="needs_reply", value="") | (Q(field="status") & ~Q(value=Ticket.Status.OPEN))
)
"""A person's word that no answer is owed."""


class Kind(Enum):
    OPENED = auto()
    """Its amount is what the ticket has cost, in millionths of a dollar."""
    SOLVED = auto()
    FIRST_REPLY = auto()
    """Of these two, the amount is in seconds of working time."""
    FROM_DRAFT = auto()
    BY_HAND = auto()
    MET = auto()
    MISSED = auto()
    WAITING = auto()
    """Its amount is 1 if the answer is overdue."""


class Fact(NamedTuple):
    kind: Kind
    at: datetime
    topic: str
    person: int | None
    amount: float = 0


class Facts:
    """At least all that happened from `start` to `end`, and every wait that stands."""

    def __init__(self, start: datetime, end: datetime, practice: Practice) -> None:
        self.start, self.end, self.now = start, end, timezone.now()
        self.target, self.hours = practice.target, targets.working_hours(practice)

    def __iter__(self) -> Iterator[Fact]:
        active = self._active()
        columns = "pk", "topic", "assignee", "created_at", "waiting_since", "solved_at", "solved_by"
        rows = active.values_list(*columns, "prefix", "status", named=True)
        tickets = {row.pk: row for row in rows}
        excuses, costs = _excuses(active), self._costs(tickets.values())
        for ticket in tickets.values():
            if since := ticket.waiting_since:
                is_late = self._due(since, before=self.now) is not None
                yield Fact(Kind.WAITING, since, ticket.topic, ticket.assignee, is_late)
        # A ticket to which only a machine has written has no conversation here.
        for pk, conversation in groupby(_messages(active), attrgetter("ticket")):
            if ticket := tickets.get(pk):
                yield from self._of_the_ticket(ticket, costs[pk])
                yield from self._of_the_replies(ticket, conversation, excuses[pk])

    def _active(self) -> QuerySet[Ticket]:
        # A reply may leave long after it was put on its ticket.
        left = Message.objects.filter(proposal__finished_at__gte=self.start).values("ticket")
        touched = Q(updated_at__gte=self.start) | Q(solved_at__gte=self.start) | Q(pk__in=left)
        owed = Q(waiting_since__isnull=False)
        return Ticket.objects.filter((touched & Q(created_at__lt=self.end)) | owed, spam=False)

    def _costs(self, tickets: Iterable[Any]) -> Counter[int]:
        runs = Mandate.objects.filter(created_at__gte=self.start, cost_micros__gt=0)
        numbers = {key_of(each.prefix, each.pk): each.pk for each in tickets}
        numbers |= {str(each): each.ticket_id for each in FormerKey.objects.all()}
        costs: Counter[int] = Counter()
        for subject, micros in runs.values_list("subject").annotate(Sum("cost_micros")):
            if subject in numbers:
                costs[numbers[subject]] += micros
        return costs

    def _of_the_ticket(self, ticket: Any, cost: int) -> Iterator[Fact]:
        yield Fact(Kind.OPENED, ticket.created_at, ticket.topic, ticket.assignee, cost)
        if ticket.solved_at and ticket.status in Ticket.FINISHED:
            took = self.hours.between(ticket.created_at, ticket.solved_at).total_seconds()
            by = ticket.solved_by or ticket.assignee
            yield Fact(Kind.SOLVED, ticket.solved_at, ticket.topic, by, took)
        if ticket.waiting_since and (due := self._due(ticket.waiting_since, before=self.now)):
            yield Fact(Kind.MISSED, due, ticket.topic, ticket.assignee)

    def _of_the_replies(
        self, ticket: Any, conversation: Iterator[Any], excuses: Sequence[datetime]
    ) -> Iterator[Fact]:
        since, is_first = None, True
        for message in conversation:
            is_reply = message.kind == Message.Kind.REPLY
            is_excused = since and any(since <= at < message.created_at for at in excuses)
            # A first reply is an answer, even on a ticket that was solved a moment before.
            if is_excused and not (is_reply and is_first):
                since = None
            if not is_reply:
                since = since or message.created_at
                continue
            at, about = message.left_at, (ticket.topic, message.sender)
            is_a_draft = message.proposal__mandate__by_hand is False
            yield Fact(Kind.FROM_DRAFT if is_a_draft else Kind.BY_HAND, at, *about)
            if since and is_first:
                took = self.hours.between(since, at).total_seconds()
                yield Fact(Kind.FIRST_REPLY, at, ticket.topic, message.sender, took)
            if since and self.target:
                due = self._due(since, before=at)
                yield Fact(Kind.MISSED if due else Kind.MET, due or at, *about)
            since, is_first = None, False

    def _due(self, since: datetime, *, before: datetime) -> datetime | None:
        """When the answer fell due, if that was before then."""
        due = self.hours.after(since, self.target) if self.target else None
        return due if due and due < before else None


def _messages(tickets: QuerySet[Ticket]) -> Iterator[Any]:
    messages = Message.objects.filter(WRITTEN | SENT, ticket__in=tickets).annotate(
        left_at=Coalesce("proposal__finished_at", "created_at"),
        sender=Coalesce("author", "proposal__tally__reviewer"),
    )
    columns = "ticket", "kind", "created_at", "left_at", "sender", "proposal__mandate__by_hand"
    return messages.order_by("ticket", "place", "pk").values_list(*columns, named=True).iterator()


def _excuses(tickets: QuerySet[Ticket]) -> dict[int, list[datetime]]:
    excuses = defaultdict(list)
    changes = Change.objects.filter(EXCUSES, ticket__in=tickets)
    for ticket, at in changes.values_list("ticket", "created_at"):
        excuses[ticket].append(at)
    return excuses
