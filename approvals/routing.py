"""Whose queue a card is in. Anyone with the authority may decide it all the same."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from approvals import audit
from approvals.errors import Conflict, Invalid, NoAuthority
from approvals.explain import what_became_of
from approvals.models import Decision, Proposal, User
from approvals.models.proposals import APPROVING, TO_DECIDE, Status
from approvals.moves import locked_proposal, update
from approvals.policy.terms import Role
from approvals.standing import approved_by


def is_for(user: User) -> Q:
    """A card goes to its holder or, if they can't decide it, to all who can."""
    theirs = Q(pk__in=[])
    for needed in filter(user.has_role, Role):
        holder_can = Q(holder__is_active=True, holder__role__in=needed.and_above())
        theirs |= Q(approvers=needed) & (Q(holder=user) | ~holder_can)
        if user.is_manager:
            theirs |= Q(approvers=needed, escalated=True)
    approved = Decision.objects.filter(
        proposal=OuterRef("pk"), edits=OuterRef("edits"), by=user, action__in=APPROVING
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
        update(card, holder=colleague)
        audit.record("card.handed_over", card, by=by, detail=str(colleague.pk))
    return card
