"""Ends the cards that have lapsed, and finds effects that a lost message or worker left behind."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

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
from approvals.models import Mandate, Proposal, User
from approvals.models.proposals import TO_DECIDE, Status
from approvals.plumbing import pushes, task_queue
from approvals.plumbing.slow_work import restartable
from approvals.tools import OutsideTool, registered
from approvals.tools.subjects import subjects

logger = logging.getLogger(__name__)

AT_ONCE = 200
# Cards that a change has affected: so many are weighed by whoever made it, and by each sweep.
AT_THE_CHANGE = 5
IN_EACH_SWEEP = 25
TRY_AGAIN_AFTER = timedelta(minutes=1)


def sweep() -> None:
    """Safe to run in several processes at once."""
    now = timezone.now()
    proposals = Proposal.objects.filter(stop_switch.not_held())
    cards = proposals.filter(status=Status.PENDING)
    _reassess(cards.filter(expires_at__lte=now).order_by("expires_at").only("mandate_id")[:AT_ONCE])
    for card in cards.filter(escalated=False, escalates_at__lte=now).only("mandate_id")[:AT_ONCE]:
        _escalate(card)
    _queue_deliveries(proposals.filter(status=Status.APPROVED, due_at__lte=now).order_by("due_at"))
    affected = Proposal.objects.filter(status=Status.PENDING, due_at__lte=now)
    _reassess(affected.order_by("due_at").only("mandate_id")[:IN_EACH_SWEEP])


def look_again(proposals: QuerySet[Proposal]) -> None:
    """Bring the cards among these up to date, once the change that affects them has committed.

    More than a few are left to the sweep. This only spares reviewers: a card is weighed again at
    the decision, and at the effect.
    """

    def look() -> None:
        cards = proposals.filter(status=Status.PENDING)
        first = list(cards.only("mandate_id")[: AT_THE_CHANGE + 1])
        if len(first) <= AT_THE_CHANGE:
            _reassess(first)
            return
        with transaction.atomic():
            # A card that is locked is being weighed or ended already.
            free = cards.select_for_update(no_key=True, skip_locked=True, of=["self"])
            Proposal.objects.filter(pk__in=free.values("pk")).update(due_at=timezone.now())

    transaction.on_commit(look, robust=True)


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


def subject_reassigned(subject: str) -> None:
    """Its cards follow, and those to come. After the commit, since mandates are locked first."""

    def follow() -> None:
        runs = Mandate.objects.filter(subject=subject, by_hand=False)
        runs.update(holder=subjects().assignee(subject))
        cards = Proposal.objects.filter(mandate__subject=subject, status__in=TO_DECIDE)
        _reassess(cards.only("mandate_id"), _pass_on)

    transaction.on_commit(follow, robust=True)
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


def _weigh(card: Proposal) -> None:
    if card.status == Status.PENDING and not reassess(card):
        advance(card)


def _pass_on(card: Proposal) -> None:
    _weigh(card)
    if card.status in TO_DECIDE and not card.mandate.by_hand:
        holder = card.mandate.holder_id
        has_approved = card.status == Status.PENDING and holder in approvals_of(card)
        update(card, holder_id=None if has_approved else holder)


def _reassess(cards: Iterable[Proposal], weigh: Callable[[Proposal], None] = _weigh) -> None:
    for stored in cards:
        try:
            restartable(partial(locked_proposal, stored), weigh)
        except Exception:
            # One card that can't be weighed must not hold up the others.
            logger.exception("Could not look at proposal %s again", stored.pk)
            postponed = Proposal.objects.filter(pk=stored.pk, status=Status.PENDING)
            postponed.update(due_at=timezone.now() + TRY_AGAIN_AFTER)


def _escalate(stored: Proposal) -> None:
    with locked_proposal(stored) as card:
        if card.status == Status.PENDING and not card.escalated:
            update(card, escalated=True)
            audit.record(AuditAction.CARD_ESCALATED, card)
