"""Whether an open proposal still stands: unexpired, allowed, on its basis, and approved enough."""

from collections.abc import Mapping

from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import stop_switch
from approvals.gate.assessment import Assessment, assess
from approvals.gate.moves import move, update
from approvals.models import Proposal
from approvals.models.active_policy import in_force
from approvals.models.proposals import APPROVING, Status
from approvals.policy.terms import Role, Ruling


def reassess(proposal: Proposal) -> Assessment | None:
    """Weigh an open proposal again, under its lock. End it and give None if it has lapsed."""
    pending = proposal.status == Status.PENDING
    if pending and _has_expired(proposal):
        move(proposal, Status.EXPIRED, "No one answered in time.")
        return None

    assessment = assess(proposal, proposal.arguments, in_force())
    verdict = assessment.verdict
    if changes := changes_since(proposal.basis, assessment.basis):
        move(proposal, Status.STALE, changes)
    elif verdict.ruling is Ruling.BLOCK:
        record_verdict(AuditAction.PROPOSAL_REASSESSED, proposal, assessment)
        move(proposal, Status.BLOCKED, verdict.reason, **assessment.verdict_columns())
    elif pending:
        if verdict.ruling is Ruling.ASK and _differs(proposal, assessment):
            record_verdict(AuditAction.PROPOSAL_REASSESSED, proposal, assessment)
            update(proposal, **assessment.verdict_columns())
    elif verdict.ruling is Ruling.ASK and not has_approvals(
        proposal, verdict.approvers, verdict.approvals
    ):
        record_verdict(AuditAction.PROPOSAL_REASSESSED, proposal, assessment)
        move(proposal, Status.STALE, f"It now needs more approval than it had. {verdict.reason}")
    return assessment if proposal.is_open else None


def changes_since(then: Mapping[str, str], now: Mapping[str, str]) -> str:
    return " ".join(
        f"{key} changed from {then.get(key, 'unread')} to {value}."
        for key, value in now.items()
        if then.get(key) != value
    )


def has_approvals(proposal: Proposal, approvers: Role, needed: int) -> bool:
    return len(approved_by(proposal, approvers)) >= needed


def approved_by(proposal: Proposal, approvers: Role) -> set[int]:
    """The people with that authority who approved, or wrote, the card as it stands."""
    answers = proposal.decisions.filter(action__in=APPROVING, edits=proposal.edits)
    if proposal.status == Status.PENDING:
        answers = answers.filter(by__is_active=True)
    return {by for by, role in answers.values_list("by", "role") if Role(role).covers(approvers)}


def record_verdict(action: AuditAction, proposal: Proposal, assessment: Assessment) -> None:
    version = assessment.policy_version
    audit.record(action, proposal, verdict=assessment.verdict, policy_version=version)


def _has_expired(card: Proposal) -> bool:
    def overdue() -> bool:
        return card.expires_at is not None and card.expires_at <= timezone.now()

    if not overdue() or stop_switch.holds(card):
        return False
    # A stop that ended this moment has put the time back, without our lock.
    card.refresh_from_db(fields=["expires_at"])
    return overdue()


def _differs(card: Proposal, assessment: Assessment) -> bool:
    verdict = assessment.verdict
    held = (card.approvers, card.approvals_needed, card.rule, card.found)
    return held != (verdict.approvers, verdict.approvals, verdict.rule, assessment.case.findings)
