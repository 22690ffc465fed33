"""Opens a mandate: for a run, or for one action that a teammate takes by hand."""

from collections.abc import Mapping

from django.db import transaction

from approvals import audit, decisions
from approvals.batches import Call, propose
from approvals.models import Mandate, Proposal, User
from approvals.models.proposals import Status
from approvals.moves import locked
from approvals.policy.scope import Scope
from approvals.policy.terms import Mode
from approvals.text import accept

MAX_REQUEST = 4_000


@transaction.atomic
def grant(scope: Scope, *, by: User, request: str, mode: Mode, by_hand: bool = False) -> Mandate:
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
