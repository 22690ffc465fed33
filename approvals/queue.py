"""Which cards a person sees in the review queue."""

from django.db.models import QuerySet

from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.routing import is_for

CARDS = Proposal.objects.select_related("mandate__requester")


def waiting() -> QuerySet[Proposal]:
    """All that needs a person: cards to decide, and effects whose fate must be settled."""
    return CARDS.filter(status__in=[Status.PENDING, Status.UNKNOWN]).order_by("pk")


def waiting_for(user: User) -> QuerySet[Proposal]:
    return waiting().filter(is_for(user))


def decided() -> QuerySet[Proposal]:
    return CARDS.filter(decided_at__isnull=False, mandate__by_hand=False).order_by("-decided_at")
