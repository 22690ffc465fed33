"""Picks the tickets of a rehearsal, each by the team's first answer on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from approvals.plumbing.errors import Invalid
from kitebase.desk import past
from kitebase.desk.models import Message, Pin, Rehearsal, Ticket

USUAL = 50
MOST = 500
MOST_LOOKED_AT = 10 * MOST
TOO_MANY = f"A rehearsal takes from 1 to {MOST} tickets."


@dataclass(frozen=True)
class Cast:
    title: str
    answers: Sequence[int]
    """The ids of messages."""

    earlier: Rehearsal | None = None
    """The one whose tickets these are."""


def latest(count: int, topic: str = "") -> Cast:
    if not 0 < count <= MOST:
        raise Invalid(TOO_MANY)
    replies = Message.objects.filter(ticket=OuterRef("pk"), kind=Message.Kind.REPLY)
    tickets = _fit().filter(Exists(replies)).order_by("-created_at", "-pk")
    tickets = tickets.filter(topic__iexact=topic) if topic else tickets
    answers = list(islice(_answers_on(tickets[:MOST_LOOKED_AT]), count))
    about = f" on {topic}" if topic else ""
    if not answers:
        raise Invalid(f"The team has answered no ticket{about} yet. Import past ones first.")
    return Cast(_counted(answers, "answered ticket") + about, answers)


def chosen(keys: Sequence[str]) -> Cast:
    if not 0 < len(keys) <= MOST:
        raise Invalid(TOO_MANY)
    answers = []
    for key in keys:
        if (ticket := Ticket.objects.typed_as(key).first()) is None:
            raise Invalid(f"There is no ticket {key:.40}.")
        answers.append(answer_on(ticket))
    answers = list(dict.fromkeys(answers))
    return Cast(_counted(answers, "chosen ticket"), answers)


def pinned() -> Cast:
    answers = _still_there(Message.objects.filter(pk__in=Pin.objects.values("pk")))
    if not answers:
        raise Invalid("No ticket is pinned yet. Pin one while you rate a rehearsal.")
    return Cast(_counted(answers, "pinned ticket"), answers)


def same_as(earlier: Rehearsal) -> Cast:
    answers = _still_there(Message.objects.filter(takes__rehearsal=earlier).order_by("takes"))
    if not answers:
        raise Invalid(f"None of the tickets of {earlier} is left.")
    title = earlier.title if len(answers) == earlier.takes.count() else _counted(answers, "ticket")
    return Cast(title, answers, earlier)


def answer_on(ticket: Ticket) -> int:
    for answer in _answers_on(_fit().filter(pk=ticket.pk)):
        return answer
    raise Invalid(
        f"{ticket} can't be rehearsed. It takes a known customer's message that is not spam, and "
        "a first answer that a person wrote or approved."
    )


def can_be_rehearsed(ticket: Ticket) -> bool:
    return ticket.customer_id is not None and not ticket.spam


def _fit() -> QuerySet[Ticket]:
    return Ticket.objects.filter(spam=False, customer__isnull=False)


def _answers_on(tickets: QuerySet[Ticket]) -> Iterator[int]:
    said = Message.objects.select_related("proposal__mandate").defer("body")
    said = said.prefetch_related("proposal__decisions")
    for ticket in tickets.prefetch_related(Prefetch("messages", said)).iterator(100):
        if answer := past.first_answer(ticket.messages.all()):
            yield answer.pk


def _still_there(answers: QuerySet[Message]) -> list[int]:
    return list(answers.filter(ticket__in=_fit()).values_list("pk", flat=True)[:MOST])


def _counted(answers: Sequence[int], noun: str) -> str:
    return f"{len(answers)} {noun}{'' if len(answers) == 1 else 's'}"
