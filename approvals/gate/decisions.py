"""What a person can do with a card: approve, edit or deny it, or say how it turned out."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.assessment import Assessment, assess
from approvals.gate.explanations import what_became_of
from approvals.gate.intake import carry_on
from approvals.gate.moves import locked_proposal, move, update
from approvals.gate.reassessment import approved_by, has_approvals, reassess, record_verdict
from approvals.models import Decision, Proposal, User
from approvals.models.active_policy import InForce, in_force
from approvals.models.proposals import OPEN, Action, Status
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.plumbing.text import accept
from approvals.policy.terms import Risk, Role, Ruling
from approvals.tools.consults import Checkpoint

MAX_REASON = 2_000
NO_REASON_TO_OVERRIDE = "Give a reason to send a text that the outgoing check blocks."


def approve(
    proposal: Proposal, *, by: User, digest: str, reason: str = "", read_ms: int | None = None
) -> Proposal:
    with _open_card(proposal, by, digest, Action.APPROVE) as standing:
        card = standing.tool.proposal
        _approve(card, by, reason, read_ms)
    return card


def approve_in_batch(proposal: Proposal, *, by: User, digest: str) -> Proposal:
    with _open_card(proposal, by, digest, Action.APPROVE) as standing:
        card = standing.tool.proposal
        if standing.case.risk is not Risk.WRITE or standing.case.findings:
            raise Invalid("Only an unflagged call that can be undone may be approved in a batch.")
        _approve(card, by, "", None, batched=True)
    return card


def edit(
    proposal: Proposal,
    *,
    by: User,
    digest: str,
    arguments: Mapping[str, Any],
    reason: str = "",
    read_ms: int | None = None,
    override: bool = False,
) -> Proposal:
    """Replace some arguments, and approve the result. It gets a verdict of its own.

    With `override`, a text that the outgoing check blocks needs a manager instead.
    """
    with _open_card(proposal, by, digest, Action.APPROVE) as standing:
        card = standing.tool.proposal
        edited = _assess_edit(standing, arguments, override=override)
        if edited.verdict.ruling is Ruling.BLOCK:
            version = edited.policy_version
            audit.record(
                AuditAction.EDIT_BLOCKED,
                card,
                by=by,
                verdict=edited.verdict,
                policy_version=version,
            )
        elif edited.tool.args == standing.tool.args:
            _approve(card, by, reason, read_ms)
        else:
            _apply_edit(card, edited, by, reason, read_ms)
    # Raised only now, so that the event above is committed.
    if edited.verdict.ruling is Ruling.BLOCK:
        raise Invalid(f"Your version is blocked. {edited.verdict.reason}")
    return card


def deny(
    proposal: Proposal, *, by: User, digest: str, reason: str, read_ms: int | None = None
) -> Proposal:
    with _open_card(proposal, by, digest, Action.DENY) as standing:
        card = standing.tool.proposal
        if not reason.strip():
            raise Invalid("Give a reason to deny: the agent reads it and acts on it.")
        decision = _decide(card, Action.DENY, by, reason, read_ms)
        move(card, Status.DENIED, decision.reason, by=by, answer=decision)
        if card.tool == Checkpoint.name:
            for other in card.mandate.proposals.filter(status__in=OPEN, lease=None):
                move(other, Status.CANCELLED, f"{by} stopped the run.", by=by)
    return card


def revise(
    proposal: Proposal, *, by: User, digest: str, reason: str, read_ms: int | None = None
) -> Proposal:
    """Send a draft back for another. Unlike a denial, this never closes its tool."""
    with _open_card(proposal, by, digest, Action.REVISE) as standing:
        card = standing.tool.proposal
        if card.mandate.by_hand:
            raise Invalid("A teammate wrote this, so there is no agent to write it again.")
        if not reason.strip():
            raise Invalid("Say what should change: the agent reads it and tries again.")
        decision = _decide(card, Action.REVISE, by, reason, read_ms)
        move(card, Status.DENIED, decision.reason, by=by, answer=decision)
    return card


def answer(
    proposal: Proposal, *, by: User, digest: str, reason: str, read_ms: int | None = None
) -> Proposal:
    """Answer a question. The answer is kept as the decision's reason."""
    with _open_card(proposal, by, digest, Action.ANSWER) as standing:
        card = standing.tool.proposal
        _approve(card, by, accept(reason, name="answer", limit=MAX_REASON), read_ms, Action.ANSWER)
    return card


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
        _decide(card, Action.HAPPENED if happened else Action.DID_NOT_HAPPEN, by, reason, None)
        move(card, Status.DONE if happened else Status.FAILED, by=by)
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


@contextmanager
def _open_card(proposal: Proposal, by: User, digest: str, action: Action) -> Iterator[Assessment]:
    """Hold a card that still stands, is as `by` saw it, and is theirs to decide."""
    with locked_proposal(proposal) as card:
        _require_authority(card, by)
        edits = card.edits
        standing = reassess(card) if card.status == Status.PENDING else None
        decidable = standing and by.has_role(card.approvers) and card.digest == digest
        if standing and decidable:
            if action not in (takes := standing.tool.labels):
                raise Invalid(f"This card takes one of these answers: {', '.join(takes)}.")
            yield standing
        # After an edit, `standing` is of arguments that are no longer the card's.
        if standing and card.edits == edits:
            carry_on(card.mandate, card.batch, standing)
        else:
            carry_on(card.mandate, card.batch)
            card.refresh_from_db()
    # Raised only now, so that an expiry or a new verdict found above is committed.
    if standing is None:
        raise Conflict(what_became_of(card))
    if not decidable:
        _require_authority(card, by)
        raise Conflict("This card is not as you saw it. Read it again before you decide.")


def _require_authority(card: Proposal, by: User) -> None:
    if not by.has_role(card.approvers):
        raise NoAuthority(f"This card needs someone with the {card.approvers} role.")


def _approve(
    card: Proposal,
    by: User,
    reason: str,
    read_ms: int | None,
    action: Action = Action.APPROVE,
    *,
    batched: bool = False,
) -> None:
    if by.pk not in approved_by(card, Role.REVIEWER):
        decision = _decide(card, action, by, reason, read_ms, batched)
        _answer_for_override(card, decision)
    elif has_approvals(card, Role(card.approvers), card.approvals_needed):
        decision = card.decisions.filter(by=by).latest("pk")
    else:
        raise Conflict("You have already approved this. It needs someone else too.")
    _clear_if_approved(card, decision)


def _apply_edit(
    card: Proposal, edited: Assessment, by: User, reason: str, read_ms: int | None
) -> None:
    columns = edited.card_columns()
    # The decision keeps the card that was seen, beside the arguments that replace it.
    update(card, arguments=columns.pop("arguments"), edits=card.edits + 1)
    decision = _decide(card, Action.EDIT, by, reason, read_ms)
    update(card, **columns, **edited.verdict_columns())
    record_verdict(AuditAction.PROPOSAL_REASSESSED, card, edited)
    _answer_for_override(card, decision)
    _clear_if_approved(card, decision)


def _answer_for_override(card: Proposal, decision: Decision) -> None:
    if not card.overridden:
        return
    if not decision.reason:
        raise Invalid(NO_REASON_TO_OVERRIDE)
    if decision.by.has_role(card.approvers):
        audit.record(AuditAction.CHECK_OVERRIDDEN, decision, by=decision.by)


def _clear_if_approved(card: Proposal, decision: Decision) -> None:
    if has_approvals(card, Role(card.approvers), card.approvals_needed):
        move(card, Status.APPROVED, by=decision.by, answer=decision)
    elif card.holder_id == decision.by_id:
        update(card, holder=None)


def _decide(
    card: Proposal,
    action: Action,
    by: User,
    reason: str,
    read_ms: int | None,
    batched: bool = False,
) -> Decision:
    reason = accept(reason, name="reason", limit=MAX_REASON, required=False)
    decision = Decision.objects.create(
        proposal=card,
        by=by,
        role=by.role,
        action=action,
        # No later erasure would find what is said under a mandate that is erased.
        reason="" if card.mandate.erased_at else reason,
        shown=card.shown or {},
        digest=card.digest,
        arguments=card.arguments or {},
        edits=card.edits,
        read_ms=read_ms,
        batched=batched,
    )
    if decision.reason or action == Action.EDIT:
        # The model will be told these words, which were not written for the customer.
        card.mandate.read_private = True
        card.mandate.save(update_fields=["read_private"])
    audit.record(AuditAction(f"decision.{action}"), decision, by=by)
    return decision
