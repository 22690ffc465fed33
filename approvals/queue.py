"""Which cards a person sees in the review queue."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.policy.terms import Risk, Role
from approvals.policy.verdict import Cause
from approvals.routing import is_for
from approvals.subjects import subjects

CARDS = Proposal.objects.select_related("mandate__requester").defer("result")


def waiting() -> QuerySet[Proposal]:
    return CARDS.filter(in_queue=True).order_by("pk")


def waiting_for(user: User) -> QuerySet[Proposal]:
    return waiting().filter(is_for(user))


def decided() -> QuerySet[Proposal]:
    """A teammate's own reply is listed only if it needed a manager."""
    asked = Q(mandate__by_hand=False) | Q(cause=Cause.OVERRIDE)
    return CARDS.filter(asked, decided_at__isnull=False).order_by("-decided_at")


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
        cards = {"all": waiting(), "decided": decided()}.get(self.show, waiting_for(self.user))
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
        return self.cards().filter(
            status=Status.PENDING, risk=Risk.WRITE, findings=[], approvers__in=roles
        )
