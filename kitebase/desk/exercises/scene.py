"""Draws a practice card in its conversation as that then stood, with nothing of it stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from typing import Any

from django.template.loader import render_to_string
from django.urls import get_script_prefix, reverse, set_script_prefix
from django.utils.functional import cached_property

from approvals.audit import writer
from approvals.models import Proposal
from approvals.models.active_policy import current_policy
from approvals.models.proposals import Status
from approvals.policy.sourcing.check import UNSOURCED, Reply, Sourcing
from approvals.policy.terms import Finding
from approvals.views.card import card_context
from kitebase.desk import targets
from kitebase.desk.exercises import faults
from kitebase.desk.models import Exercise, Message, Practice, Ticket
from kitebase.desk.reading import sourcing
from kitebase.desk.translation.views import translations_context
from kitebase.desk.workspace.conversation import ticket_context
from kitebase.desk.workspace.places import Entry, Place
from kitebase.desk.workspace.rows import Row, tags_of
from kitebase.desk.workspace.timeline import Item

KEY = "Copy"
"""Its page goes by this and its id, so that no one is shown as looking at the real ticket."""
TO_REVEAL = "exercise_to_reveal"
"""In the session: the id of one that was ended by a form whose page then reloads."""


@contextmanager
def sandbox(exercise: Exercise) -> Iterator[None]:
    """Every address that is made in here leads to the exercise, whatever it names.

    This is what keeps a practice card's forms from acting, those that are yet to be written too.
    """
    usual = get_script_prefix()
    set_script_prefix(reverse("in_exercise", args=[exercise.pk, "-"]).removesuffix("-"))
    try:
        yield
    finally:
        set_script_prefix(usual)


@dataclass(frozen=True)
class Scene:
    """Its times are moved up, so that the draft seems to have been made as it was dealt."""

    exercise: Exercise
    ticket_now: Ticket

    @classmethod
    def of(cls, exercise: Exercise | None) -> "Scene | None":
        tickets = Ticket.objects.select_related("customer__company", "assignee")
        ticket = exercise and tickets.with_key(exercise.source.mandate.subject).first()
        return cls(exercise, ticket) if exercise and ticket else None

    @property
    def key(self) -> str:
        return f"{KEY}{self.exercise.pk}"

    @property
    def shift(self) -> timedelta:
        return self.exercise.dealt_at - self.exercise.source.created_at

    @cached_property
    def ticket(self) -> Ticket:
        ticket, source = copy(self.ticket_now), self.exercise.source
        ticket.set_status(Ticket.Status.OPEN)
        ticket.waiting_since = (source.awaited_since or source.created_at) + self.shift
        # Or it would be seen to jump the queue.
        if ticket.priority == Ticket.Priority.URGENT:
            ticket.priority = Ticket.Priority.HIGH
        # A colleague's ticket would not be in their queue.
        ticket.assignee = self.exercise.reviewer if source.facts.get("ticket_assignee") else None
        return ticket

    @cached_property
    def card(self) -> Proposal:
        """A copy in memory. It is never saved, and its digest is no real card's."""
        exercise, card = self.exercise, copy(self.exercise.source)
        first, arguments = card.first_card(), card.arguments
        draft = card.arguments["message"]
        message = faults.with_the_fault(exercise, draft)
        card.arguments = card.proposed_arguments = self._recited(arguments) | {"message": message}
        text, sourced = message + first.text[len(draft) :], _sourcing(card, message)
        card.shown = asdict(replace(first, text=text, citations=sourced.citations))
        kept = self._moved(card.found, len(message) - len(draft))
        card.findings = [asdict(each) for each in (*kept, *sourced.findings)]
        card.digest = writer.digest(card.mandate.salt, [exercise.pk, card.shown])
        card.status, card.in_queue, card.edits, card.ending = Status.PENDING, True, 0, ""
        card.started_at = card.finished_at = card.decided_at = card.held_until = None
        card.holder, card.escalated, card.approvals_needed = exercise.reviewer, False, 1
        card.approvers, card.result = exercise.reviewer.role, None
        card.expires_at = card.expires_at and card.expires_at + self.shift
        return card

    def sourcing(self, edited: str) -> Sourcing:
        return _sourcing(self.card, edited)

    def row(self, practice: Practice) -> Row:
        entry, since = Entry(self.key, None, card_id=self.card.pk), self.ticket.waiting_since
        assert since
        # With no id, it can't be ticked and changed.
        ticket = copy(self.ticket)
        ticket.pk = 0
        return Row(entry, ticket, since, targets.due(practice, since), tags_of(self.card))

    def html(self, place: Place, more: dict[str, Any]) -> str:
        request = place.request
        with sandbox(self.exercise):
            context = more | ticket_context(request, self.ticket, Practice.current(), "")
            context |= card_context(request, self.card, None) | self._as_it_stood(context)
            # With no texts, it offers what a real card does and asks for no translation.
            context |= translations_context(request.user, self.ticket, [], None)
            return render_to_string("workspace/main.html", context, request)

    def _as_it_stood(self, now: dict[str, Any]) -> dict[str, Any]:
        source = self.exercise.source
        earlier = [item for item in now["timeline"] if item.at <= source.created_at]
        items = [self._later(item) for item in earlier if item.kind != "run"]
        calls = source.mandate.proposals.filter(pk__lt=source.pk).order_by("pk").defer("result")
        return {
            "timeline": items,
            "conversation": [item.about for item in items if item.kind == "message"],
            "calls": [*calls, self.card],
            "composer": "",
            **dict.fromkeys(["cards", "decisions", "approved"], ()),
            **dict.fromkeys(["twin", "unsent_edit", "needs_someone_else", "too_few_people"]),
            **dict.fromkeys(["holder", "changed"]),
        }

    def _later(self, item: Item) -> Item:
        if isinstance(item.about, Message):
            item.about.created_at += self.shift
        return replace(item, at=item.at + self.shift, teaches=None, lesson=None)

    def _recited(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A sentence that is changed still cites what it did."""
        exercise = self.exercise
        old = arguments["message"][exercise.start : exercise.end]
        if not old or not arguments.get("sources"):
            return arguments
        message = arguments["message"]

        def recite(source: dict[str, str]) -> dict[str, str]:
            at = exercise.start - message.find(sentence := source.get("sentence", ""))
            if sentence in message and 0 <= at < len(sentence):
                sentence = sentence[:at] + exercise.invented + sentence[at + len(old) :]
            return source | {"sentence": sentence}

        return arguments | {"sources": [recite(each) for each in arguments["sources"]]}

    def _moved(self, findings: tuple[Finding, ...], growth: int) -> Iterator[Finding]:
        """The other flags that the draft really had. None points at the fault."""
        for each in (finding for finding in findings if finding.kind != UNSOURCED):
            if each.span is None or each.span[1] <= self.exercise.start:
                yield each
            elif each.span[0] >= self.exercise.end:
                yield replace(each, span=(each.span[0] + growth, each.span[1] + growth))


def _sourcing(card: Proposal, message: str) -> Sourcing:
    """By the real check, so that a changed number is flagged just when a real one would be."""
    quoted = [(each["sentence"], each["quote"]) for each in card.arguments.get("sources", ())]
    return sourcing(Reply(message, card.arguments["message"], quoted), card, current_policy())
