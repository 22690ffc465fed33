"""Ends the cards that have lapsed, and finds effects that a lost message or worker left behind."""

import logging

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from approvals import hints
from approvals.batches import carry_on
from approvals.models import Proposal
from approvals.models.proposals import Status
from approvals.moves import locked_proposal
from approvals.standing import reassess

logger = logging.getLogger(__name__)

AT_ONCE = 200


def sweep() -> None:
    """Safe to run in several processes at once."""
    now = timezone.now()
    overdue = Proposal.objects.filter(status=Status.PENDING, expires_at__lte=now)
    _look_again(overdue.order_by("expires_at")[:AT_ONCE])
    due = Proposal.objects.filter(due_at__lte=now).order_by("due_at")
    for pk in due.values_list("pk", flat=True)[:AT_ONCE]:
        hints.enqueue("approvals.deliver", pk)


def subject_changed(subject: str) -> None:
    """Take cards that a change has made stale out of the queue, once that change commits.

    This only spares reviewers: the basis is checked again at the decision, and at the effect.
    """
    cards = Proposal.objects.filter(status=Status.PENDING, mandate__subject=subject)
    transaction.on_commit(lambda: _look_again(cards), robust=True)
    hints.refresh_pages()


def _look_again(cards: QuerySet[Proposal]) -> None:
    for stored in cards.only("mandate_id"):
        try:
            with locked_proposal(stored) as card:
                if card.status == Status.PENDING and not reassess(card):
                    carry_on(card.mandate, card.batch)
        except Exception:
            # One card that can't be weighed must not hold up the others.
            logger.exception("Could not look at proposal %s again", stored.pk)
