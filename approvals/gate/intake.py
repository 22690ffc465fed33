"""Takes in a turn's calls, starts those that are cleared, and notices when all are final."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.db import OperationalError, transaction
from django.utils import timezone
from pydantic_core import to_jsonable_python

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import spot_checks, stop_switch, tallies
from approvals.gate.assessment import Assessment, assess
from approvals.gate.moves import move, update
from approvals.gate.reassessment import changes_since, reassess, record_verdict
from approvals.gate.signals import batch_settled
from approvals.models import Batch, Mandate, Proposal, Tally
from approvals.models.active_policy import InForce, in_force
from approvals.models.proposals import Status
from approvals.plumbing import task_queue
from approvals.plumbing.text import storable
from approvals.policy.outgoing.masks import masked, own_contacts
from approvals.policy.terms import Finding, Risk, Ruling
from approvals.policy.verdict import Cause
from approvals.tools import Outcome, OutsideTool, Tool, registered

logger = logging.getLogger(__name__)

DELIVER = "approvals.deliver"
MAX_CLAIM = 2_000
FIRST_STATUS = {
    Ruling.RUN: Status.APPROVED,
    Ruling.ASK: Status.PENDING,
    Ruling.BLOCK: Status.BLOCKED,
}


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
    rules = in_force()
    batch = Batch.objects.create(mandate=mandate, claim=claim[:MAX_CLAIM])
    # Every verdict comes before any read, since the model had seen none of this turn's results.
    _advance(batch, [_admit(batch, call, rules) for call in calls])
    return batch


def carry_on(mandate: Mandate, batch: Batch, just_weighed: Assessment | None = None) -> None:
    """Do what a move has made possible. Call it after each one, under the mandate's lock."""
    stored = mandate.proposals.filter(batch=batch).order_by("pk")
    if just_weighed is None:
        _advance(batch, [(proposal, None) for proposal in stored])
    else:
        card = just_weighed.tool.proposal
        _advance(batch, [(card, just_weighed) if each == card else (each, None) for each in stored])


def _advance(batch: Batch, calls: Sequence[tuple[Proposal, Assessment | None]]) -> None:
    """An assessment from this transaction stands until something acts; then it is made again."""
    proposals, has_acted = [proposal for proposal, _ in calls], False
    for position, (proposal, weighed) in enumerate(calls):
        if not proposal.is_open or proposal.started_at:
            continue
        awaited = _awaited_by(proposal, proposals[:position])
        if broken := next(filter(_went_otherwise, awaited), None):
            reason = (
                f"It was written to follow “{broken.card.title}”, which didn't run as proposed."
            )
            move(proposal, Status.STALE, reason)
        elif proposal.status == Status.APPROVED and not any(other.is_open for other in awaited):
            _start(proposal, proposals, None if has_acted else weighed)
            has_acted = True
    if batch.settled_at is None and not any(proposal.is_open for proposal in proposals):
        batch.settled_at = timezone.now()
        batch.save(update_fields=["settled_at"])
        batch_settled.send(Batch, batch=batch)


def weigh(
    mandate: Mandate, call: Call, rules: InForce, batch: Batch | None = None
) -> tuple[Proposal, Assessment]:
    """The unsaved proposal that a call would become, and what is known of it."""
    arguments = storable(call.arguments)
    proposal = Proposal(
        mandate=mandate,
        call_id=call.id,
        tool=storable(call.tool)[:200],
        proposed_arguments=arguments,
        arguments=arguments,
        opinion=[asdict(flag) for flag in call.opinion],
    )
    if batch:
        proposal.batch = batch
    override = call.override and mandate.by_hand
    return proposal, assess(proposal, call.arguments, rules, override=override)


def _admit(batch: Batch, call: Call, rules: InForce) -> tuple[Proposal, Assessment]:
    proposal, assessment = weigh(batch.mandate, call, rules, batch)
    for name, value in _first_columns(proposal, assessment).items():
        setattr(proposal, name, value)
    proposal.save()
    record_verdict(AuditAction.PROPOSAL_MADE, proposal, assessment)
    if proposal.status == Status.STALE:
        audit.record(AuditAction.PROPOSAL_STALE, proposal)
    if proposal.status == Status.BLOCKED:
        tallies.count(proposal, Tally.Way.BLOCKED)
    if proposal.cause == Cause.REPEAT:
        batch.mandate.closed_tools = [*batch.mandate.closed_tools, proposal.tool]
        batch.mandate.save(update_fields=["closed_tools"])
    return proposal, assessment


def _first_columns(proposal: Proposal, assessment: Assessment) -> dict[str, Any]:
    ruling, seen = assessment.verdict.ruling, proposal.mandate.seen
    columns = assessment.verdict_columns() | assessment.card_columns() | assessment.first_columns()
    columns |= {
        "risk": assessment.case.risk or "",
        "verdict": ruling,
        "status": FIRST_STATUS[ruling],
    }
    if ruling is Ruling.BLOCK:
        return columns | {"finished_at": proposal.created_at}
    columns["basis"] = {key: seen[key] for key in assessment.basis}
    if changes := changes_since(seen, assessment.basis):
        columns |= {"status": Status.STALE, "status_reason": changes}
        columns["finished_at"] = proposal.created_at
    elif ruling is Ruling.ASK:
        columns["expires_at"] = proposal.created_at + assessment.policy.expires_after
        columns["escalates_at"] = proposal.created_at + assessment.policy.managers_after
        columns |= {"holder_id": proposal.mandate.holder_id, "in_queue": True}
    return columns


def _awaited_by(proposal: Proposal, earlier: list[Proposal]) -> list[Proposal]:
    tool = registered().get(proposal.tool)
    if tool is None or not tool.outgoing:
        return []
    return [other for other in earlier if other.risk != Risk.READ and other.verdict != Ruling.BLOCK]


def _went_otherwise(write: Proposal) -> bool:
    return not write.is_open and (write.status != Status.DONE or write.edits > 0)


def _start(proposal: Proposal, siblings: list[Proposal], weighed: Assessment | None) -> None:
    if stop_switch.holds(proposal):
        update(proposal, due_at=timezone.now())
        return
    assessment = weighed or reassess(proposal)
    if assessment is None:
        return
    try:
        with transaction.atomic():
            outcome = assessment.tool.act()
            result = result_of(assessment.tool, outcome)
    except OperationalError:
        raise
    except Exception:
        logger.exception("%s failed", proposal)
        move(proposal, Status.FAILED, "The tool failed, and nothing was changed.")
        return

    remember(proposal.mandate, outcome)
    if proposal.risk != Risk.READ:
        _rebase(siblings, outcome.seen)
    if proposal.verdict == Ruling.RUN and proposal.risk != Risk.READ:
        tallies.count(proposal, Tally.Way.UNASKED)
        spot_checks.draw(proposal, assessment.policy)
    now = timezone.now()
    started = {"result": result, "started_at": now, "awaited_since": outcome.awaited_since}
    if isinstance(assessment.tool, OutsideTool):
        update(proposal, **started, due_at=now)
        task_queue.enqueue(DELIVER, proposal.pk, assessment.tool.queue)
    else:
        move(proposal, Status.DONE, **started)


def result_of(call: Tool[Any], outcome: Outcome) -> Any:
    """As it is stored, and as the model is told it."""
    own = own_contacts(call.scope, call.policy, outcome.published)
    return masked(storable(to_jsonable_python(outcome.result)), own, call.identifiers)


def remember(mandate: Mandate, outcome: Outcome) -> None:
    sources = [asdict(source) for source in outcome.sources]
    if sources or outcome.seen or outcome.private:
        mandate.read_private |= outcome.private
        mandate.seen = {**mandate.seen, **outcome.seen}
        mandate.sources = [
            *mandate.sources,
            *(new for new in sources if new not in mandate.sources),
        ]
        mandate.save(update_fields=["seen", "sources", "read_private"])


def _rebase(proposals: list[Proposal], changed: Mapping[str, str]) -> None:
    """A run's own effects never make its proposals stale."""
    for proposal in proposals:
        if proposal.is_open and proposal.basis.keys() & changed.keys():
            basis = {key: changed.get(key, value) for key, value in proposal.basis.items()}
            update(proposal, basis=basis)
            if proposal.status == Status.PENDING and proposal.card.before:
                _redraw(proposal)


def _redraw(card: Proposal) -> None:
    """Its "before" is no longer true. Once someone has approved it, it stays as they saw it."""
    if not card.decisions.exists():
        update(card, **assess(card, card.arguments, in_force()).card_columns())
