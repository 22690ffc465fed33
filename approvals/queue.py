"""Which cards a person sees in the review queue."""

from django.db.models import Q, QuerySet

from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.policy.terms import Role

CARDS = Proposal.objects.select_related("mandate__requester")


def waiting() -> QuerySet[Proposal]:
    """All that needs a person: cards to decide, and effects whose fate must be settled."""
    return CARDS.filter(status__in=[Status.PENDING, Status.UNKNOWN]).order_by("pk")


def waiting_for(user: User) -> QuerySet[Proposal]:
    """A card goes to whoever asked or, if they can't decide it, to all who can."""
    theirs = Q(pk__in=[])
    for needed in filter(user.has_role, Role):
        able = [role for role in Role if role.covers(needed)]
        requester_can = Q(mandate__requester__is_active=True, mandate__requester__role__in=able)
        theirs |= Q(approvers=needed) & (Q(mandate__requester=user) | ~requester_can)
    return waiting().filter(theirs)


def decided() -> QuerySet[Proposal]:
    return CARDS.filter(decided_at__isnull=False, mandate__by_hand=False).order_by("-decided_at")
