"""Whether an open proposal still stands: unexpired, allowed, on its basis, and approved enough."""

from collections.abc import Mapping

from django.db.models import QuerySet
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import stop_switch
from approvals.gate.assessment import Assessment, assess
from approvals.gate.moves import move, update
from approvals.models import Decision, Mandate, Proposal
from approvals.models.active_policy import in_force
from approvals.models.proposals import STANDING, Status
from approvals.plumbing.statements import compiled
from approvals.policy.terms import Role, Ruling
from approvals.policy.verdict import Cause


def reassess(proposal: Proposal) -> Assessment | None:
    """Weigh an open proposal again, under its lock. End it and give None if it has lapsed."""
    pending = proposal.status == Status.PENDING
    if pending and proposal.due_at:
        # A change had left it for the sweep to weigh. No page shows that.
        proposal.due_at = None
        proposal.save(update_fields=["due_at"])
    if pending and _has_expired(proposal):
        move(proposal, Status.EXPIRED, "No one answered in time.")
        return None

    assessment = assess(proposal, proposal.arguments, in_force())
    verdict = assessment.verdict
    if changes := changes_since(proposal.basis, assessment):
        move(proposal, Status.STALE, changes)
    elif verdict.ruling is Ruling.BLOCK:
        record_verdict(AuditAction.PROPOSAL_REASSESSED, proposal, assessment)
        move(proposal, Status.BLOCKED, verdict.reason, **assessment.verdict_columns())
    elif pending:
        if verdict.ruling is Ruling.ASK and _differs(proposal, assessment):
            record_verdict(AuditAction.PROPOSAL_REASSESSED, proposal, assessment)
            update(proposal, **assessment.verdict_columns())
        elif verdict.ruling is Ruling.RUN and proposal.cause == Cause.SUSPENDED:
            restored = f"The rule “{proposal.rule}” has been restored, but this card was waiting."
            update(proposal, cause=Cause.RULE, verdict_reason=restored)
    elif verdict.ruling is Ruling.ASK and not are_enough(
        approvals_of(proposal), verdict.approvers, verdict.approvals
    ):
        record_verdict(AuditAction.PROPOSAL_REASSESSED, proposal, assessment)
        move(proposal, Status.STALE, f"It now needs more approval than it had. {verdict.reason}")
    return assessment if proposal.is_open else None


def rebase(mandate: Mandate, changed: Mapping[str, str]) -> None:
    """A run's own effects never make its proposals stale."""
    for proposal in mandate.calls:
        if proposal.is_open and proposal.basis.keys() & changed.keys():
            update(
                proposal, basis={key: changed.get(key, was) for key, was in proposal.basis.items()}
            )
            # Its "before" is no longer true. Once someone has approved it, it stays as they saw it.
            is_outdated = proposal.status == Status.PENDING and proposal.card.before
            if is_outdated and not proposal.decisions.exists():
                update(proposal, **assess(proposal, proposal.arguments, in_force()).card_columns())


def changes_since(then: Mapping[str, str], now: Assessment) -> str:
    return now.overtaken or " ".join(
        now.tool.describe_change(key, then.get(key, "unread"), value)
        for key, value in now.basis.items()
        if then.get(key) != value
    )


def are_enough(approvals: Mapping[int, Role], approvers: Role, needed: int) -> bool:
    return sum(role.covers(approvers) for role in approvals.values()) >= needed


def approved_by(proposal: Proposal, approvers: Role) -> set[int]:
    return {by for by, role in approvals_of(proposal).items() if role.covers(approvers)}


def approvals_of(proposal: Proposal) -> dict[int, Role]:
    """The people who approved, or wrote, the card as it stands, and with what authority."""
    answers = _approvals(proposal.pk, proposal.edits)
    if proposal.status != Status.PENDING:
        return {by: Role(then) for by, then, _, _ in answers}
    # Until a card is cleared, an approval counts only with the authority that its giver still has.
    return {
        by: min(Role(then), Role(now), key=lambda role: role.rank)
        for by, then, now, is_active in answers
        if is_active
    }


@compiled
def _approvals(proposal_id: int, edits: int) -> QuerySet[Decision, tuple[int, str, str, bool]]:
    answers = Decision.objects.filter(STANDING, proposal=proposal_id, edits=edits)
    return answers.values_list("by", "role", "by__role", "by__is_active")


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
