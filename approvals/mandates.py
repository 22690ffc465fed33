"""Opens a mandate, for a run or for one action that a teammate takes by hand, and cancels one."""

from collections.abc import Mapping

from django.db import transaction
from django.utils import timezone

from approvals import audit, decisions
from approvals.batches import Call, carry_on, propose
from approvals.errors import Invalid, NoAuthority
from approvals.models import Mandate, Proposal, User
from approvals.models.proposals import OPEN, Status
from approvals.moves import locked, move
from approvals.policies import current_policy
from approvals.policy.scope import Scope
from approvals.policy.terms import Mode
from approvals.text import accept

MAX_REQUEST = 4_000


@transaction.atomic
def grant(scope: Scope, *, by: User, request: str, mode: Mode, by_hand: bool = False) -> Mandate:
    if mode is Mode.UNATTENDED and not current_policy().allow_unattended:
        raise Invalid(
            "The policy doesn't allow unattended runs. An admin can set allow_unattended."
        )
    mandate = Mandate.objects.create(
        requester=by,
        request=accept(request, name="request", limit=MAX_REQUEST),
        by_hand=by_hand,
        mode=mode,
        subject=scope.subject,
        customer=scope.customer,
        tools=list(scope.tools),
        team=list(scope.team),
    )
    audit.record("mandate.granted", mandate, by=by)
    return mandate


@transaction.atomic
def act_by_hand(scope: Scope, tool: str, arguments: Mapping[str, object], *, by: User) -> Proposal:
    """A teammate's own action meets the same checks as the agent's, and they are its approver."""
    granted = grant(scope, by=by, request="Done by hand.", mode=Mode.ASK, by_hand=True)
    with locked(granted.pk) as mandate:
        proposal = propose(mandate, [Call("by-hand", tool, dict(arguments))]).proposals.get()
        if proposal.status == Status.PENDING:
            return decisions.approve(proposal, by=by, digest=proposal.digest)
        return proposal


def may_cancel(mandate: Mandate, user: User) -> bool:
    return user.pk == mandate.requester_id or user.is_manager


def cancel(mandate: Mandate, *, by: User) -> None:
    """Cancel whatever is not yet under way. The caller holds the mandate's lock."""
    if not may_cancel(mandate, by):
        raise NoAuthority("Only whoever asked, or a manager, can cancel a run.")
    mandate.cancelled_at = timezone.now()
    mandate.save(update_fields=["cancelled_at"])
    for proposal in mandate.proposals.filter(status__in=OPEN, lease=None):
        move(proposal, Status.CANCELLED, f"{by} cancelled the run.", by=by)
    for batch in mandate.batches.filter(settled_at=None):
        carry_on(mandate, batch)
