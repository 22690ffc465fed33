"""Ends the cards that have lapsed, and finds effects that a lost message or worker left behind."""

import logging
from collections import defaultdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import stop_switch
from approvals.gate.execution import DELIVER, advance
from approvals.gate.locks import locked_proposal
from approvals.gate.moves import move, update
from approvals.gate.reassessment import approvals_of, reassess
from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.plumbing import pushes, task_queue
from approvals.tools import OutsideTool, registered

logger = logging.getLogger(__name__)

AT_ONCE = 200


def sweep() -> None:
    """Safe to run in several processes at once."""
    now = timezone.now()
    proposals = Proposal.objects.filter(stop_switch.not_held())
    cards = proposals.filter(status=Status.PENDING)
    _reassess(cards.filter(expires_at__lte=now).order_by("expires_at")[:AT_ONCE])
    for card in cards.filter(escalated=False, escalates_at__lte=now).only("mandate_id")[:AT_ONCE]:
        _escalate(card)
    _queue_deliveries(proposals.filter(due_at__lte=now).order_by("due_at"))


def look_again(proposals: QuerySet[Proposal]) -> None:
    """Bring the cards among these up to date, once the change that affects them has committed.

    This only spares reviewers: a card is weighed again at the decision, and at the effect.
    """
    transaction.on_commit(lambda: _reassess(proposals.filter(status=Status.PENDING)), robust=True)


def void_approvals(user: User) -> None:
    """For an account that is coming back. While it was ended, they simply didn't count."""

    def void() -> None:
        for stored in Proposal.objects.filter(status=Status.PENDING, decisions__by=user).distinct():
            with locked_proposal(stored) as card:
                if card.status == Status.PENDING and user.pk in approvals_of(card):
                    move(card, Status.STALE, f"{user}'s approval ended with their account.")
                    advance(card)

    transaction.on_commit(void)


def subject_changed(subject: str) -> None:
    look_again(Proposal.objects.filter(mandate__subject=subject))
    pushes.refresh_pages(pushes.Topic.TICKETS, pushes.ticket(subject))


def _queue_deliveries(due: QuerySet[Proposal]) -> None:
    if not (calls := list(due.values_list("pk", "tool"))):
        return
    tools, waiting = registered(), defaultdict(list)
    queues = {name: tool.queue for name, tool in tools.items() if issubclass(tool, OutsideTool)}
    for pk, tool in calls:
        waiting[queues.get(tool, OutsideTool.queue)].append(pk)
    for queue, pks in waiting.items():
        task_queue.top_up(DELIVER, pks, queue)


def _reassess(cards: QuerySet[Proposal]) -> None:
    for stored in cards.only("mandate_id"):
        try:
            with locked_proposal(stored) as card:
                if card.status == Status.PENDING and not reassess(card):
                    advance(card)
        except Exception:
            # One card that can't be weighed must not hold up the others.
            logger.exception("Could not look at proposal %s again", stored.pk)


def _escalate(stored: Proposal) -> None:
    with locked_proposal(stored) as card:
        if card.status == Status.PENDING and not card.escalated:
            update(card, escalated=True)
            audit.record(AuditAction.CARD_ESCALATED, card)
