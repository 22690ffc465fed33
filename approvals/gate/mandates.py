"""Opens a mandate, for a run or for one action that a teammate takes by hand, and cancels one."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import decisions, execution
from approvals.gate.assessment import call_for
from approvals.gate.intake import Call, propose
from approvals.gate.locks import locked
from approvals.gate.moves import cancel_open, move, update
from approvals.models import FollowUp, Mandate, Proposal, Stage, User
from approvals.models.active_policy import current_policy
from approvals.models.proposals import Status
from approvals.plumbing.errors import Invalid, NoAuthority
from approvals.plumbing.text import accept
from approvals.policy.scope import Scope
from approvals.policy.terms import Mode
from approvals.tools import Source
from approvals.tools.consults import Checkpoint, ProposePlan

MAX_REQUEST = 4_000


@dataclass(frozen=True)
class OutsideAgent:
    name: str
    credential: int
    """The id of its token."""


def grant(
    scope: Scope,
    *,
    by: User | None,
    request: str,
    mode: Mode,
    by_hand: bool = False,
    holder: User | None = None,
    checkpoint: bool = False,
    told: Sequence[Source] = (),
    stage: Stage | None = None,
    agent: OutsideAgent | None = None,
) -> Mandate:
    """`by` is None when mail asks. Cards go to `holder`, or else to whoever asked.

    With `checkpoint`, the run must check in before it changes anything. `told` is what its run is
    given to read as it starts. On a `stage`, its calls are only rehearsed. With an `agent`, it has
    no run: that agent opened it on behalf of `by`, and makes its calls.
    """
    if mode is Mode.UNATTENDED and not current_policy().allow_unattended:
        raise Invalid(
            "The policy doesn't allow unattended runs. An admin can set allow_unattended."
        )
    mandate = draft_mandate(scope, by=by, mode=mode, by_hand=by_hand)
    mandate.request = accept(request, name="request", limit=MAX_REQUEST)
    mandate.holder = holder or by
    if stage:
        mandate.stage, mandate.subject, mandate.stands_for = stage, str(stage), scope.subject
    if agent:
        mandate.agent, mandate.credential = agent.name, agent.credential
    mandate.sources = [asdict(source) for source in told]
    demands = {ProposePlan.name: mode is Mode.PLAN, Checkpoint.name: checkpoint}
    mandate.preconditions = [tool for tool, demanded in demands.items() if demanded]
    mandate.tools = sorted({*scope.tools} - {ProposePlan.name} | {*mandate.preconditions})
    with transaction.atomic(savepoint=False):
        mandate.save()
        audit.record(AuditAction.MANDATE_GRANTED, mandate, by=by, detail=mandate.agent)
    return mandate


def may_follow_up(mandate: Mandate, user: User) -> bool:
    return not mandate.erased_at and _speaks_for(mandate, user)


def follow_up(mandate: Mandate, request: str, *, by: User) -> FollowUp:
    """A further request under the same scope, with a budget of its own. Hold the mandate's lock."""
    if not may_follow_up(mandate, by):
        raise NoAuthority("Only whoever asked can write to a run again, and not once it is erased.")
    request = accept(request, name="request", limit=MAX_REQUEST)
    further = mandate.follow_ups.create(by=by, request=request)
    mandate.resumed_after = mandate.proposals.aggregate(last=Max("pk", default=0))["last"]
    mandate.allowances += 1
    mandate.holder = by
    audit.record(AuditAction.MANDATE_FOLLOWED_UP, mandate, by=by, detail=str(further.pk))
    return further


def draft_mandate(scope: Scope, *, by: User | None, mode: Mode, by_hand: bool) -> Mandate:
    """Unsaved, it serves to weigh a call that no one has made yet."""
    stored = {name: value for name, value in asdict(scope).items() if name != "from_mail"}
    return Mandate(requester=by, by_hand=by_hand, mode=mode, **stored)


@transaction.atomic
def act_by_hand(
    scope: Scope,
    tool: str,
    arguments: Mapping[str, object],
    *,
    by: User,
    override: str = "",
    hold_seconds: int = 0,
) -> Proposal:
    """A teammate's own action meets the same checks as the agent's, and they are its approver.

    `override` is their reason to send a text in spite of a block, which takes a manager.
    """
    granted = grant(scope, by=by, request=override or "Done by hand.", mode=Mode.ASK, by_hand=True)
    with locked(granted.pk) as mandate:
        propose(mandate, [Call("by-hand", tool, dict(arguments), override=bool(override))])
        [proposal] = mandate.calls
        is_theirs = by.has_role(proposal.approvers) and proposal.approvals_needed == 1
        waits = proposal.status == Status.PENDING and (hold_seconds or not is_theirs)
        if waits and (call := call_for(proposal)):
            # It waits for someone else or for its hold, so it must go stale as any card would.
            mandate.seen = dict(call.basis())
            update(proposal, basis=mandate.seen)
    if proposal.status == Status.PENDING and by.has_role(proposal.approvers):
        return decisions.approve(
            proposal, by=by, digest=proposal.digest, reason=override, hold_seconds=hold_seconds
        )
    return proposal


def may_cancel(mandate: Mandate, user: User) -> bool:
    return user.is_manager or _speaks_for(mandate, user)


def cancel(mandate: Mandate, *, by: User | None) -> None:
    """Cancel whatever is not yet under way. The caller holds the mandate's lock."""
    if by and not may_cancel(mandate, by):
        raise NoAuthority("Only whoever asked, or a manager, can cancel a run.")
    mandate.cancelled_at = timezone.now()
    cancelled = cancel_open(mandate, f"{by or 'Kitebase'} cancelled the run.", by=by)
    if cancelled:
        execution.advance(cancelled[-1])


def drop_drafts(mandate: Mandate, why: str) -> bool:
    """Its letters that wait for a person go stale. The caller holds the mandate's lock.

    Say whether its last turn had one, which the change that ends it may have made stale already.
    """
    waiting = [(card, call_for(card)) for card in mandate.calls if card.status == Status.PENDING]
    drafts = [card for card, call in waiting if call and call.is_a_letter]
    for card in drafts:
        move(card, Status.STALE, why)
    if drafts:
        execution.advance(drafts[-1])
    last_turn = (card for card in mandate.calls if card.batch_id == mandate.calls[-1].batch_id)
    stale = (call_for(card) for card in last_turn if card.status == Status.STALE)
    return any(call and call.is_a_letter for call in stale)


def _speaks_for(mandate: Mandate, user: User) -> bool:
    """What mail asked for is the whole team's."""
    is_theirs = mandate.requester_id in (None, user.pk) and not mandate.is_rehearsed
    return is_theirs and not user.is_auditor
