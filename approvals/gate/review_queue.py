"""Whose queue each card is in. Anyone with the authority may decide it all the same."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.explanations import what_became_of
from approvals.gate.locks import locked_proposal
from approvals.gate.moves import update
from approvals.gate.reassessment import approved_by, rebase
from approvals.models import Decision, Proposal, User
from approvals.models.proposals import (
    MAY_HAVE_HAPPENED,
    STANDING,
    TO_DECIDE,
    Action,
    Status,
)
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.plumbing.statements import compiled, first
from approvals.policy.terms import Risk, Role
from approvals.policy.verdict import Cause
from approvals.tools.subjects import subjects

CARDS = Proposal.objects.select_related("mandate__requester").defer("result")


def waiting() -> QuerySet[Proposal]:
    return CARDS.filter(in_queue=True).order_by("pk")


def waiting_for(user: User) -> QuerySet[Proposal]:
    return _waiting_for(user, user.role, user.is_active).all()


@lru_cache(1_024)
def _waiting_for(user: User, *_: object) -> QuerySet[Proposal]:
    """It takes longer to build than to run, and changes only with what they may decide."""
    return waiting().filter(is_for(user))


@compiled
def waiting_on(*subjects: str) -> QuerySet[Proposal]:
    return waiting().filter(mandate__subject__in=subjects)


def held() -> QuerySet[Proposal]:
    """Approved by a person, and waiting for an earlier call or for the end of a stop."""
    return CARDS.filter(status=Status.APPROVED, started_at=None, decided_at__isnull=False)


def undoable(now: datetime) -> QuerySet[Proposal]:
    """Those whose hold has not run out, the newest first."""
    return held().filter(held_until__gt=now).order_by("-held_until")


def decided() -> QuerySet[Proposal]:
    """A teammate's own reply is listed only if it needed a manager."""
    asked = Q(mandate__by_hand=False) | Q(cause=Cause.OVERRIDE)
    return CARDS.filter(asked, decided_at__isnull=False).order_by("-decided_at")


def successor(card: Proposal) -> Proposal | None:
    """The card that waits in place of one that didn't run."""
    if card.status in MAY_HAVE_HAPPENED:
        return None
    alike = _alike(card.mandate.subject, card.tool)
    return alike.filter(status=Status.PENDING, pk__gt=card.pk).last()


def unsent_edit(card: Proposal, user: User) -> dict[str, Any] | None:
    """The arguments that they last approved for a card like this, if none has run since."""
    last = first(_last_edited_or_run(card.mandate.subject, card.tool, card.pk, user.pk))
    if last is None or last.status in MAY_HAVE_HAPPENED:
        return None
    return last.decisions.filter(by=user, action=Action.EDIT).latest("pk").arguments or None


@compiled
def _last_edited_or_run(subject: str, tool: str, before: int, user_id: int) -> QuerySet[Proposal]:
    wrote = Decision.objects.filter(proposal=OuterRef("pk"), by=user_id, action=Action.EDIT)
    earlier = _alike(subject, tool).filter(pk__lt=before).exclude(status=Status.PENDING)
    return earlier.filter(Q(Exists(wrote)) | Q(status__in=MAY_HAVE_HAPPENED)).reverse()[:1]


def _alike(subject: str, tool: str) -> QuerySet[Proposal]:
    return CARDS.filter(mandate__subject=subject, tool=tool).order_by("pk")


@dataclass(frozen=True)
class Listing:
    """One person's view of the queue."""

    user: User
    show: str = "mine"
    tool: str = ""
    risk: str = ""
    customer: str = ""

    @property
    def is_filtered(self) -> bool:
        return bool(self.tool or self.risk or self.customer)

    def cards(self) -> QuerySet[Proposal]:
        everyones = {"all": waiting, "decided": decided}.get(self.show)
        cards = everyones() if everyones else waiting_for(self.user)
        if self.tool:
            cards = cards.filter(tool=self.tool)
        if self.risk:
            cards = cards.filter(risk=self.risk)
        if self.customer:
            cards = cards.filter(mandate__customer__in=subjects().customers(self.customer))
        return cards

    def after(self, card: Proposal) -> Proposal | None:
        """The card to open once that one is dealt with."""
        others = self.cards().filter(in_queue=True).exclude(pk=card.pk)
        return others.filter(pk__gt=card.pk).first() or others.first()

    def batchable(self) -> QuerySet[Proposal]:
        """Those to offer for a batch. `decisions.approve_in_batch` is what holds the line."""
        roles = [role for role in Role if self.user.has_role(role)]
        cards = self.cards().exclude(cause=Cause.ALWAYS_ASKS)
        return cards.filter(
            status=Status.PENDING, risk=Risk.WRITE, findings=[], approvers__in=roles
        )


def is_for(user: User) -> Q:
    """A card goes to its holder or, if they can't decide it, to all who can."""
    theirs = Q(pk__in=[])
    for needed in filter(user.has_role, Role):
        holder_can = Q(holder__is_active=True, holder__role__in=needed.and_above())
        theirs |= Q(approvers=needed) & (Q(holder=user) | ~holder_can)
        if user.is_manager:
            theirs |= Q(approvers=needed, escalated=True)
    approved = Decision.objects.filter(
        STANDING, proposal=OuterRef("pk"), edits=OuterRef("edits"), by=user
    )
    to_decide = Q(status__in=TO_DECIDE) & theirs & ~Q(Exists(approved), status=Status.PENDING)
    to_note = (
        Q(holder=user) | Q(holder=None) | (Q(holder__is_active=False) if user.is_manager else Q())
    )
    return to_decide | (~Q(status__in=TO_DECIDE) & to_note)


def who_can_decide(card: Proposal) -> QuerySet[User]:
    able = User.objects.filter(is_active=True, role__in=Role(card.approvers).and_above())
    return able.exclude(pk__in=approved_by(card, Role.REVIEWER)).order_by("username")


def hand_over(proposal: Proposal, *, by: User, to: str) -> Proposal:
    with locked_proposal(proposal) as card:
        if not (by.has_role(card.approvers) or by.pk == card.mandate.requester_id):
            raise NoAuthority("Only whoever asked, or someone who may decide it, can hand it over.")
        if card.status != Status.PENDING:
            raise Conflict(what_became_of(card))
        able = who_can_decide(card)
        colleague = able.filter(username=to).first()
        if colleague is None:
            names = ", ".join(map(str, able)) or "no one at present"
            raise Invalid(f"{to or 'That person'} can't decide this card. Those who can: {names}.")
        update(card, holder_id=colleague.pk)
        audit.record(AuditAction.CARD_HANDED_OVER, card, by=by, detail=str(colleague.pk))
        rebase(card.mandate, subjects().assign(card.mandate.subject, colleague, by=by))
    return card
