"""What a person can do with a card: approve, edit or deny it, or say how it turned out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import execution, holds
from approvals.gate.assessment import Assessment, assess
from approvals.gate.explanations import what_became_of
from approvals.gate.locks import locked_proposal
from approvals.gate.moves import cancel_open, move, tell_pages, update
from approvals.gate.reassessment import approvals_of, are_enough, reassess, record_verdict
from approvals.models import Decision, Proposal, User
from approvals.models.active_policy import InForce, in_force
from approvals.models.proposals import APPROVING, Action, Status
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority, Refusal
from approvals.plumbing.slow_work import restartable
from approvals.plumbing.text import accept
from approvals.policy.terms import Risk, Role, Ruling
from approvals.tools.base import HANDLE_IT_MYSELF
from approvals.tools.consults import Checkpoint
from approvals.tools.subjects import subjects

MAX_REASON = 2_000
NO_REASON_TO_OVERRIDE = "Give a reason to send a text that the outgoing check blocks."
NO_REASON_TO = {
    Action.DENY: "Give a reason to deny: the agent reads it and acts on it.",
    Action.REVISE: "Say what should change: the agent reads it and tries again.",
}


@dataclass(frozen=True)
class Answer:
    action: Action
    by: User
    digest: str
    """Of the card that they saw."""
    reason: str = ""
    read_ms: int | None = None
    batched: bool = False
    changes: Mapping[str, Any] | None = None
    """The arguments that an approval replaces."""
    override: bool = False
    hold_seconds: int = 0
    """For how long an outside effect waits, so that the approval can be undone."""


def approve(
    proposal: Proposal,
    *,
    by: User,
    digest: str,
    reason: str = "",
    read_ms: int | None = None,
    hold_seconds: int = 0,
) -> Proposal:
    given = Answer(Action.APPROVE, by, digest, reason, read_ms, hold_seconds=hold_seconds)
    return _decide(proposal, given)


def approve_in_batch(proposal: Proposal, *, by: User, digest: str) -> Proposal:
    return _decide(proposal, Answer(Action.APPROVE, by, digest, batched=True))


def edit(
    proposal: Proposal,
    *,
    by: User,
    digest: str,
    arguments: Mapping[str, Any],
    reason: str = "",
    read_ms: int | None = None,
    override: bool = False,
    hold_seconds: int = 0,
) -> Proposal:
    """Replace some arguments, and approve the result. It gets a verdict of its own.

    With `override`, a text that the outgoing check blocks needs a manager instead.
    """
    given = Answer(
        Action.APPROVE, by, digest, reason, read_ms, changes=arguments, override=override
    )
    return _decide(proposal, replace(given, hold_seconds=hold_seconds))


def deny(
    proposal: Proposal, *, by: User, digest: str, reason: str, read_ms: int | None = None
) -> Proposal:
    return _decide(proposal, Answer(Action.DENY, by, digest, reason, read_ms))


def revise(
    proposal: Proposal, *, by: User, digest: str, reason: str, read_ms: int | None = None
) -> Proposal:
    """Send a draft back for another. Unlike a denial, this never closes its tool."""
    return _decide(proposal, Answer(Action.REVISE, by, digest, reason, read_ms))


def answer(
    proposal: Proposal, *, by: User, digest: str, reason: str, read_ms: int | None = None
) -> Proposal:
    """Answer a question. The answer is kept as the decision's reason."""
    return _decide(proposal, Answer(Action.ANSWER, by, digest, reason, read_ms))


WITH_WORDS_ONLY: Mapping[str, Callable[..., Proposal]] = {
    Action.APPROVE: approve,
    Action.DENY: deny,
    Action.REVISE: revise,
    Action.ANSWER: answer,
}
"""The decisions that change no argument."""


def settle(proposal: Proposal, *, by: User, happened: bool, reason: str = "") -> Proposal:
    """Record whether an effect of unknown fate happened. Either way, it is not made again."""
    with locked_proposal(proposal) as card:
        _require_authority(card, by)
        if card.status != Status.UNKNOWN:
            raise Conflict(what_became_of(card))
        action = Action.HAPPENED if happened else Action.DID_NOT_HAPPEN
        _record(card, Answer(action, by, card.digest, reason))
        move(card, Status.DONE if happened else Status.FAILED, by=by)
        if happened:
            execution.follow_through(card)
    return card


def dismiss(proposal: Proposal, *, by: User) -> Proposal:
    """Take the notice of something that didn't happen out of the queue."""
    with locked_proposal(proposal) as card:
        if card.is_notice:
            update(card, in_queue=False)
            audit.record(AuditAction.CARD_DISMISSED, card, by=by)
    return card


def preview_edit(proposal: Proposal, changes: Mapping[str, Any]) -> Assessment:
    standing = assess(proposal, proposal.arguments, in_force())
    if proposal.status != Status.PENDING or standing.card is None:
        raise Conflict("This card is no longer waiting, so your version can't be sent from here.")
    return _assess_edit(standing, changes)


def _decide(proposal: Proposal, given: Answer) -> Proposal:
    """Lock, check, decide, advance."""

    def decide(card: Proposal) -> Proposal | Refusal:
        _require_authority(card, given.by)
        edits = card.edits
        standing = reassess(card) if card.status == Status.PENDING else None
        refusal = standing and (_why_not(card, given) or _apply(standing, given))
        if standing and not refusal:
            holds.begin(standing.tool, given.hold_seconds)
        # After an edit, `standing` is of arguments that are no longer the card's.
        execution.advance(card, standing if card.edits == edits else None)
        return Conflict(what_became_of(card)) if standing is None else refusal or card

    outcome = restartable(lambda: locked_proposal(proposal), decide)
    # Raised only now, so that an expiry, a new verdict or a blocked edit is committed.
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def _why_not(card: Proposal, given: Answer) -> Refusal | None:
    """Weighing the card again may have changed it."""
    if not given.by.has_role(card.approvers):
        return _no_authority(card)
    if card.digest != given.digest:
        return Conflict("This card is not as you saw it. Read it again before you decide.")
    return None


def _require_authority(card: Proposal, by: User) -> None:
    if not by.has_role(card.approvers):
        raise _no_authority(card)


def _no_authority(card: Proposal) -> NoAuthority:
    return NoAuthority(f"This card needs someone with the {card.approvers} role.")


def _apply(standing: Assessment, given: Answer) -> Refusal | None:
    card = standing.tool.proposal
    if given.action not in (takes := standing.tool.labels):
        raise Invalid(f"This card takes one of these answers: {', '.join(takes)}.")
    case = standing.case
    if given.batched and (case.risk is not Risk.WRITE or case.findings or case.always_asks):
        raise Invalid("Only an unflagged call that can be undone may be approved in a batch.")
    if given.action == Action.ANSWER:
        accept(given.reason, name="answer", limit=MAX_REASON)
    if given.changes is not None:
        return _edit(
            standing, _assess_edit(standing, given.changes, override=given.override), given
        )
    if given.action in APPROVING:
        _approve(card, given)
    else:
        _turn_down(card, given)
    return None


def _approve(card: Proposal, given: Answer) -> None:
    approvals = approvals_of(card)
    if given.by.pk not in approvals:
        decision = _record(card, given)
        _answer_for_override(card, decision)
        approvals[decision.by_id] = Role(decision.role)
    elif _are_enough(card, approvals):
        decision = card.decisions.filter(by=given.by).latest("pk")
    else:
        raise Conflict("You have already approved this. It needs someone else too.")
    _clear_if_approved(card, decision, approvals)


def _edit(standing: Assessment, edited: Assessment, given: Answer) -> Refusal | None:
    card, verdict = standing.tool.proposal, edited.verdict
    if verdict.ruling is Ruling.BLOCK:
        version = edited.policy_version
        audit.record(
            AuditAction.EDIT_BLOCKED, card, by=given.by, verdict=verdict, policy_version=version
        )
        return Invalid(f"Your version is blocked. {verdict.reason}")
    if edited.tool.args == standing.tool.args:
        _approve(card, given)
        return None
    columns = edited.card_columns()
    # The decision keeps the card that was seen, beside the arguments that replace it.
    update(card, arguments=columns.pop("arguments"), edits=card.edits + 1)
    decision = _record(card, replace(given, action=Action.EDIT))
    update(card, **columns | edited.verdict_columns())
    record_verdict(AuditAction.PROPOSAL_REASSESSED, card, edited)
    _answer_for_override(card, decision)
    _clear_if_approved(card, decision, {decision.by_id: Role(decision.role)})
    return None


def _assess_edit(
    standing: Assessment, changes: Mapping[str, Any], *, override: bool = False
) -> Assessment:
    """The verdict that an edit would get. Only the tool's editable arguments may differ."""
    call = standing.tool
    rules = InForce(standing.policy_version, standing.policy)
    edited = assess(call.proposal, {**call.proposal.arguments, **changes}, rules, override=override)
    if edited.call:
        editable = call.editor()
        for name, value in edited.call.args:
            if name not in editable and value != dict(call.args).get(name):
                raise Invalid(f"An edit can't change {name}.")
    return edited


def _turn_down(card: Proposal, given: Answer) -> None:
    if given.action == Action.REVISE and card.mandate.by_hand:
        raise Invalid("A teammate wrote this, so there is no agent to write it again.")
    if not given.reason.strip():
        raise Invalid(NO_REASON_TO[given.action])
    decision = _record(card, given)
    move(card, Status.DENIED, decision.reason, by=given.by, answer=decision)
    if given.action == Action.DENY and card.tool == Checkpoint.name:
        cancel_open(card.mandate, f"{given.by} stopped the run.", by=given.by)
    said = given.reason.strip().casefold().replace("’", "'")
    if given.action == Action.DENY and said.startswith(HANDLE_IT_MYSELF.casefold()):
        subjects().assign(card.mandate.subject, given.by, by=given.by)


def _answer_for_override(card: Proposal, decision: Decision) -> None:
    if not card.overridden:
        return
    if not decision.reason:
        raise Invalid(NO_REASON_TO_OVERRIDE)
    if decision.by.has_role(card.approvers):
        audit.record(AuditAction.CHECK_OVERRIDDEN, decision, by=decision.by)


def _clear_if_approved(card: Proposal, decision: Decision, approvals: Mapping[int, Role]) -> None:
    if _are_enough(card, approvals):
        move(card, Status.APPROVED, by=decision.by, answer=decision)
    elif card.holder_id == decision.by_id:
        update(card, holder_id=None)


def _are_enough(card: Proposal, approvals: Mapping[int, Role]) -> bool:
    return are_enough(approvals, Role(card.approvers), card.approvals_needed)


def _record(card: Proposal, given: Answer) -> Decision:
    reason = accept(given.reason, name="reason", limit=MAX_REASON, required=False)
    decision = Decision.objects.create(
        proposal=card,
        by=given.by,
        role=given.by.role,
        action=given.action,
        # No later erasure would find what is said under a mandate that is erased.
        reason="" if card.mandate.erased_at else reason,
        shown=card.shown or {},
        digest=card.digest,
        arguments=card.arguments or {},
        edits=card.edits,
        read_ms=given.read_ms,
        batched=given.batched,
    )
    if decision.reason or given.action == Action.EDIT:
        # The model will be told these words, which were not written for the customer.
        card.mandate.read_private = True
    audit.record(AuditAction(f"decision.{given.action}"), decision, by=given.by)
    tell_pages(card)
    return decision
