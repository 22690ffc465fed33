"""Tickets as they stood at an earlier moment, which is all that a rehearsal's run may see."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from datetime import datetime

from django.utils.text import Truncator

from approvals.models import Mandate, User
from approvals.models.proposals import Status
from approvals.policy.scope import Scope
from approvals.policy.terms import Ruling
from kitebase.desk.models import Message, Ticket, in_ascii

TRIAGE = "triage_ticket"
SUBJECT_ROOM = 60


def as_seen_by(scope: Scope, ticket: Ticket) -> Ticket:
    """A live run sees it as it is."""
    if scope.as_of is None:
        return ticket
    if ticket.key == scope.subject:
        return before_the_answer(ticket, scope.as_of)
    return _as_it_stood(ticket, scope.as_of, _surely_before(ticket, scope.as_of))


def before_the_answer(ticket: Ticket, at: datetime) -> Ticket:
    """`at` is when the team first answered it."""
    then = _as_it_stood(ticket, at, list(_up_to_the_answer(ticket.conversation(), at)))
    then.status = Ticket.Status.OPEN
    return then


def first_answer(conversation: Iterable[Message]) -> Message | None:
    """The first reply that left after a customer had written, if a person stands behind it."""
    is_asked = False
    for message in (each for each in conversation if not each.automatic):
        if is_asked and message.delivery == "sent":
            return None if message.is_unapproved else message
        is_asked |= message.kind == Message.Kind.CUSTOMER
    return None


def triaged_in(mandate: Mandate) -> dict[str, str]:
    """The labels that a rehearsed run would have set by now, which rules can test."""
    calls = mandate.calls if mandate.is_rehearsed else ()
    cards = [
        call.card
        for call in calls
        if (call.tool, call.status, call.verdict) == (TRIAGE, Status.REHEARSED, Ruling.RUN)
    ]
    return {label.lower(): value for card in cards for label, value in card.lines.items()}


def _up_to_the_answer(conversation: Iterable[Message], at: datetime) -> Iterator[Message]:
    """By their order as well as their times, since an import may give them all the same."""
    is_asked = False
    for message in conversation:
        is_a_reply = message.kind == Message.Kind.REPLY and not message.automatic
        if is_asked and is_a_reply and message.created_at >= at:
            return
        # A try that bounced or failed would give the answer away.
        is_a_try = is_asked and is_a_reply and message.delivery != "sent"
        if message.created_at <= at and not is_a_try:
            is_asked |= message.kind == Message.Kind.CUSTOMER and not message.automatic
            yield message


def _surely_before(ticket: Ticket, at: datetime) -> list[Message]:
    """An import gives its ticket's date to a message that has none, however late that came."""
    earlier = [each for each in ticket.conversation() if each.created_at < at]
    if (ticket.solved_at or ticket.updated_at) < at:
        return earlier
    return earlier[:1] + [each for each in earlier[1:] if each.created_at != ticket.created_at]


def _as_it_stood(ticket: Ticket, at: datetime, said: list[Message]) -> Ticket:
    """What has no history, as with an imported ticket's topic and assignee, is left blank."""
    was = dict(ticket.changes.filter(created_at__lt=at).values_list("field", "value"))
    is_solved = ticket.solved_at is not None and ticket.solved_at < at
    then = copy(ticket)
    then.said_by_then = said
    # It may have been merged into a later ticket, and so have that one's subject.
    if ticket.changes.filter(field="merged", created_at__gte=at).exists():
        then.subject = _subject_of(said[0]) if said else ""
    then.status = was.get("status", Ticket.Status.SOLVED if is_solved else Ticket.Status.OPEN)
    then.priority = was.get("priority", Ticket.Priority.NORMAL)
    then.topic, then.language = was.get("topic", ""), was.get("language", "")
    then.looks_like_spam, then.chosen = bool(was.get("looks_like_spam")), []
    then.assignee = (
        User.objects.filter(username=name).first() if (name := was.get("assignee")) else None
    )
    then.updated_at = said[-1].created_at if said else ticket.created_at
    known = _addresses_on(said)
    then.participants = {a: how for a, how in ticket.participants.items() if in_ascii(a) in known}
    return then


def _subject_of(opening: Message) -> str:
    subject = opening.source.subject if opening.source else ""
    return subject or Truncator(" ".join(opening.body.split())).chars(SUBJECT_ROOM)


def _addresses_on(messages: Sequence[Message]) -> set[str]:
    writers = [message.writer.email for message in messages if message.writer]
    copied = [each for message in messages for each in message.went_to.split(", ") if each]
    return set(map(in_ascii, [*writers, *copied]))
