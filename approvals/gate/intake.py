"""Takes in a turn's calls, and makes of each a proposal with a verdict."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import execution, tallies
from approvals.gate.assessment import Assessment, assess
from approvals.gate.moves import tell_pages
from approvals.gate.reassessment import changes_since, record_verdict
from approvals.models import Batch, Mandate, Proposal, Tally
from approvals.models.active_policy import InForce, in_force
from approvals.models.columns import Columns
from approvals.models.proposals import Status
from approvals.plumbing.text import storable
from approvals.policy.terms import Finding, Ruling
from approvals.policy.verdict import Cause
from approvals.tools import is_clerical

MAX_CLAIM = 2_000
MAX_TOOL_NAME = 200


@dataclass(frozen=True)
class Call:
    id: str
    tool: str
    arguments: object
    opinion: Sequence[Finding] = ()
    """A second model's flags."""
    override: bool = False
    """It counts only for a teammate's own text."""


def propose(mandate: Mandate, calls: Sequence[Call], claim: str = "") -> Batch:
    """Give each call its verdict, then run those that may. The caller holds the mandate's lock."""
    batch = Batch.objects.create(mandate=mandate, claim=claim[:MAX_CLAIM])
    # Rules can test a subject's labels, so the rest of the turn is weighed with the new ones.
    for call in calls:
        if is_clerical(call.tool):
            execution.act_if_cleared(*_admit(batch, call))
    # Every verdict comes before any read, since the model had seen none of this turn's results.
    weighed = dict(_admit(batch, call) for call in calls if not is_clerical(call.tool))
    execution.work_through(mandate, batch, weighed)
    return batch


def weigh(
    mandate: Mandate, call: Call, rules: InForce, batch: Batch | None = None
) -> tuple[Proposal, Assessment]:
    """The unsaved proposal that a call would become, and what is known of it."""
    arguments = storable(call.arguments)
    proposal = Proposal(
        mandate=mandate,
        call_id=call.id,
        tool=storable(call.tool)[:MAX_TOOL_NAME],
        proposed_arguments=arguments,
        arguments=arguments,
        opinion=[asdict(flag) for flag in call.opinion],
    )
    if batch:
        proposal.batch = batch
    override = call.override and mandate.by_hand
    return proposal, assess(proposal, call.arguments, rules, override=override)


def _admit(batch: Batch, call: Call) -> tuple[Proposal, Assessment]:
    mandate = batch.mandate
    earlier = mandate.calls
    proposal, assessment = weigh(mandate, call, in_force(), batch)
    proposal.status, columns = _first_state(proposal, assessment)
    for name, value in columns.items():
        setattr(proposal, name, value)
    proposal.save()
    earlier.append(proposal)
    tell_pages(proposal)
    record_verdict(AuditAction.PROPOSAL_MADE, proposal, assessment)
    if proposal.status in (Status.STALE, Status.REHEARSED):
        audit.record(AuditAction(f"proposal.{proposal.status}"), proposal)
    if proposal.status == Status.BLOCKED:
        tallies.count(proposal, Tally.Way.BLOCKED)
    if proposal.cause == Cause.REPEAT:
        mandate.closed_tools = [*mandate.closed_tools, proposal.tool]
    return proposal, assessment


def _first_state(proposal: Proposal, assessment: Assessment) -> tuple[Status, Columns]:
    ruling, seen, now = assessment.verdict.ruling, proposal.mandate.seen, proposal.created_at
    columns = assessment.verdict_columns() | assessment.card_columns() | assessment.first_columns()
    columns |= {"risk": assessment.case.risk or "", "verdict": ruling}
    if ruling is Ruling.BLOCK:
        return Status.BLOCKED, columns | {"finished_at": now}
    columns["basis"] = {key: seen[key] for key in assessment.basis}
    if changes := changes_since(seen, assessment):
        return Status.STALE, columns | {"status_reason": changes, "finished_at": now}
    if ruling is Ruling.RUN:
        return Status.APPROVED, columns
    if proposal.mandate.is_rehearsed:
        return Status.REHEARSED, columns | {"finished_at": now}
    policy = assessment.policy
    is_a_text = assessment.tool.is_a_letter or assessment.tool.always_asks
    lasts = policy.drafts_last if is_a_text else policy.expires_after
    return Status.PENDING, columns | {
        "expires_at": now + lasts,
        "escalates_at": now + policy.managers_after,
        "holder_id": proposal.mandate.holder_id,
        "in_queue": True,
    }
