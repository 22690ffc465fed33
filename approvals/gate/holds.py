"""Holds an approved effect for a moment, and undoes the approval if someone asks in time.

A held call has not acted, so there is nothing to take back but the decision. Undoing and acting
both need its mandate's lock, and whichever comes second finds the other's work.
"""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import execution
from approvals.gate.explanations import what_became_of
from approvals.gate.locks import locked_proposal
from approvals.gate.moves import reopen, update
from approvals.gate.reassessment import reassess
from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.plumbing.errors import Conflict, NoAuthority
from approvals.plumbing.slow_work import restartable
from approvals.tools import OutsideTool, Tool

LONGEST_HOLD = 300
"""Seconds."""


def begin(call: Tool[Any], seconds: int) -> None:
    """For a card that has just been decided. The sweep finds it once the time is up."""
    card = call.proposal
    leaves = isinstance(call, OutsideTool) and call.risk.acts
    if seconds and leaves and card.status == Status.APPROVED:
        update(card, held_until=timezone.now() + timedelta(seconds=seconds))
        audit.record(AuditAction.EFFECT_HELD, card, detail=f"{seconds} s")


def undo(proposal: Proposal, *, by: User) -> Proposal:
    """The card waits again, with any edit. Of several approvals, the last goes, and their own."""

    def take_back(card: Proposal) -> Proposal:
        if not by.has_role(card.approvers):
            raise NoAuthority(f"Only someone with the {card.approvers} role can undo this.")
        if card.status == Status.PENDING:
            raise Conflict("There is nothing to undo: this card is waiting.")
        if not card.can_be_undone:
            raise Conflict(f"It can't be undone now. {what_became_of(card)}")
        approvals = card.approvals()
        undone = list(approvals.filter(Q(pk=approvals.latest("pk").pk) | Q(by=by)))
        approvals.filter(pk__in=[each.pk for each in undone]).update(undone_at=timezone.now())
        for decision in undone:
            audit.record(AuditAction.DECISION_UNDONE, decision, by=by)
        reopen(card, by=by)
        if reassess(card) is None:
            execution.advance(card)
        return card

    return restartable(lambda: locked_proposal(proposal), take_back)
