"""From cleared to sent. It reads downward: advance, act, claim, deliver, record.

A call acts on the database under its mandate's lock. If its effect leaves the database, a worker
then claims it with a lease, delivers it outside any transaction, and records how that went.
"""

import logging
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from django.db import OperationalError
from django.utils import timezone
from pydantic_core import to_jsonable_python

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import outages, spot_checks, stop_switch, tallies
from approvals.gate.assessment import Assessment, call_for
from approvals.gate.locks import locked_proposal
from approvals.gate.moves import move, update
from approvals.gate.reassessment import reassess, rebase
from approvals.gate.signals import batch_settled
from approvals.models import Batch, Mandate, Proposal, Tally
from approvals.models.active_policy import current_policy
from approvals.models.columns import Columns
from approvals.models.proposals import Status
from approvals.plumbing import log_context, task_queue
from approvals.plumbing.leases import kept_alive, lease_end
from approvals.plumbing.patience import next_try
from approvals.plumbing.slow_work import restartable
from approvals.plumbing.text import as_a_sentence, clean, storable
from approvals.policy.outgoing.masks import masked, own_contacts
from approvals.policy.terms import Risk, Ruling
from approvals.tools import NoEffect, Outcome, OutsideTool, Tool, is_clerical, registered
from approvals.tools.base import InDoubt

logger = logging.getLogger(__name__)

DELIVER = "approvals.deliver"


def advance(proposal: Proposal, just_weighed: Assessment | None = None) -> None:
    """Do what a proposal's move has made possible. Call it after each, under the mandate's lock."""
    weighed = {proposal: just_weighed} if just_weighed else {}
    if work_through(proposal.mandate, proposal.batch, weighed):
        batch_settled.send(Batch, batch=proposal.batch, mandate=proposal.mandate)


def work_through(mandate: Mandate, batch: Batch, weighed: Mapping[Proposal, Assessment]) -> bool:
    """Act on each cleared call whose turn has come. Say whether that has settled the batch."""
    proposals = [proposal for proposal in mandate.calls if proposal.batch_id == batch.pk]
    for position, proposal in enumerate(proposals):
        if not proposal.is_open or proposal.started_at:
            continue
        awaited = _awaited_by(proposal, proposals[:position])
        if broken := next(filter(_went_otherwise, awaited), None):
            reason = (
                f"It was written to follow “{broken.card.title}”, which didn't run as proposed."
            )
            move(proposal, Status.STALE, reason)
        elif proposal.status == Status.APPROVED and not any(other.is_open for other in awaited):
            _act(proposal, weighed.get(proposal))
            # An assessment from this transaction stands only until something acts.
            weighed = {}
    if batch.settled_at or any(proposal.is_open for proposal in proposals):
        return False
    batch.settled_at = timezone.now()
    batch.save(update_fields=["settled_at"])
    return True


def act_if_cleared(proposal: Proposal, just_weighed: Assessment) -> None:
    """For a call that waits for no other."""
    if proposal.status == Status.APPROVED:
        _act(proposal, just_weighed)


def _awaited_by(proposal: Proposal, earlier: list[Proposal]) -> list[Proposal]:
    tool = registered().get(proposal.tool)
    if tool is None or not tool.outgoing:
        return []
    writes = (each for each in earlier if each.risk != Risk.READ and not is_clerical(each.tool))
    return [write for write in writes if write.verdict != Ruling.BLOCK]


def _went_otherwise(write: Proposal) -> bool:
    has_run = write.status in (Status.DONE, Status.REHEARSED)
    return not write.is_open and (not has_run or write.edits > 0)


def _act(proposal: Proposal, weighed: Assessment | None) -> None:
    if _stops_as_rehearsed(proposal):
        return
    if proposal.hold_left or stop_switch.holds(proposal):
        update(proposal, due_at=proposal.held_until or timezone.now())
        return
    assessment = weighed or reassess(proposal)
    if assessment is None:
        return
    try:
        with audit.atomic():
            outcome = _call_act(assessment.tool)
            result = _result_of(assessment.tool, outcome)
            if outcome.exhibit:
                outcome.exhibit.proposal = proposal
                outcome.exhibit.save(force_insert=True)
    except OperationalError:
        raise
    except Exception:
        logger.exception("%s failed", proposal)
        move(proposal, Status.FAILED, "The tool failed, and nothing was changed.")
        return

    remember(proposal.mandate, outcome)
    if proposal.verdict == Ruling.RUN and proposal.risk != Risk.READ:
        tallies.count(proposal, Tally.Way.UNASKED)
        spot_checks.draw(proposal, assessment.policy)
    now = timezone.now()
    started = Columns(result=result, started_at=now, awaited_since=outcome.awaited_since)
    if isinstance(assessment.tool, OutsideTool):
        update(proposal, **started | {"due_at": now})
        task_queue.enqueue(DELIVER, proposal.pk, assessment.tool.queue)
    else:
        move(proposal, Status.DONE, **started)
    if proposal.risk != Risk.READ:
        rebase(proposal.mandate, outcome.seen)


def _stops_as_rehearsed(proposal: Proposal) -> bool:
    """Every effect begins in `_act`, so this holds for a team's own tools too."""
    if not proposal.mandate.is_rehearsed:
        return False
    tool = registered().get(proposal.tool)
    if tool and tool.reads_in_a_rehearsal(current_policy()):
        return False
    if proposal.risk == Risk.READ:
        move(proposal, Status.FAILED, "The policy doesn't let this run use that tool.")
    else:
        move(proposal, Status.REHEARSED)
    return True


def _call_act(call: Tool[Any]) -> Outcome:
    """Even a read may store something, such as a mark on the mail that it has shown."""
    if not call.mandate.is_rehearsed:
        return call.act()
    with audit.undone():
        return call.act()


def attempt(proposal_id: int) -> None:
    """A worker's one attempt at an outside effect. A repeated message finds nothing to do."""
    proposal = Proposal.objects.filter(pk=proposal_id, due_at__lte=timezone.now()).first()
    if proposal and (call := restartable(lambda: locked_proposal(proposal), _claim)):
        outcome, failure = _deliver(call)
        _record(call, outcome, failure)
        _call_the_next(call)


def _claim(proposal: Proposal) -> OutsideTool[Any] | None:
    if proposal.status != Status.APPROVED or not proposal.is_due:
        return None
    if proposal.started_at is None:
        # It was cleared with a hold, or during a stop. `advance` has it act, or makes it due again.
        update(proposal, due_at=None)
    elif proposal.lease:
        _take_failure(proposal, OSError("the worker stopped."))
    elif stop_switch.holds(proposal):
        return None
    elif proposal.mandate.cancelled_at:
        move(proposal, Status.CANCELLED, "The run was cancelled.")
    elif (tool := _outside_tool(proposal)) and tool.service and outages.is_busy(tool.service):
        # Each sweep brings every delivery that waits its turn here, and weighing is slow.
        return None
    elif (assessment := reassess(proposal)) and isinstance(assessment.tool, OutsideTool):
        if (service := assessment.tool.service) and not outages.admits(service, proposal):
            return None
        update(proposal, lease=uuid4(), due_at=lease_end(), attempts=proposal.attempts + 1)
        audit.record(AuditAction.EFFECT_ATTEMPTED, proposal)
        return assessment.tool
    advance(proposal)
    return None


def _deliver(call: OutsideTool[Any]) -> tuple[Outcome | None, Exception | None]:
    proposal = call.proposal
    with log_context.about(run=proposal.mandate_id, proposal=proposal.pk), kept_alive(proposal):
        try:
            return call.deliver(), None
        except (NoEffect, InDoubt) as failure:
            return failure.outcome, failure
        except Exception as failure:
            logger.warning("The fate of %s is unknown: %s", proposal, type(failure).__name__)
            return None, failure


def _record(call: OutsideTool[Any], outcome: Outcome | None, failure: Exception | None) -> None:
    result = _result_of(call, outcome) if outcome else None

    def record(proposal: Proposal) -> None:
        if proposal.lease != call.proposal.lease:
            return
        if outcome:
            remember(proposal.mandate, outcome)
            update(proposal, result=result)
        if failure is None:
            move(proposal, Status.DONE, status_reason="")
            follow_through(proposal)
        else:
            _take_failure(proposal, failure)
        advance(proposal)

    restartable(lambda: locked_proposal(call.proposal), record, lambda: kept_alive(call.proposal))


def follow_through(proposal: Proposal) -> None:
    """Its effect has happened, and no fault in what follows may put that in doubt."""
    try:
        with audit.atomic():
            if isinstance(call := call_for(proposal), OutsideTool):
                call.delivered()
    except OperationalError:
        raise
    except Exception:
        logger.exception("What follows %s failed", proposal)


def _call_the_next(call: OutsideTool[Any]) -> None:
    """One that found its service busy need not wait for the sweep."""
    if call.service:
        due = outages.deliveries(call.service).filter(lease=None, due_at__lte=timezone.now())
        if pk := due.order_by("due_at").values_list("pk", flat=True).first():
            task_queue.enqueue(DELIVER, pk, call.queue)


def _take_failure(proposal: Proposal, failure: Exception) -> None:
    tool = _outside_tool(proposal)
    if isinstance(failure, NoEffect):
        retry, reason = failure.retry, str(failure)
    elif proposal.risk == Risk.READ and (tool is None or tool.risk is Risk.READ):
        retry, reason = True, f"No answer came: {failure}"
    else:
        update(proposal, in_doubt=True)
        retry = tool is not None and tool.idempotent
        silent = "" if isinstance(failure, InDoubt) else "It was under way, and no answer came: "
        reason = f"{silent}{failure}"
    if retry and tool and (again := _next_attempt(tool, proposal)):
        update(proposal, lease=None, due_at=again, status_reason=as_a_sentence(clean(reason)))
        audit.record(AuditAction.EFFECT_POSTPONED, proposal)
    elif proposal.in_doubt:
        move(proposal, Status.UNKNOWN, reason)
    else:
        # What `act` meant to report is no longer true. Only the other side's own words are kept.
        answered = isinstance(failure, NoEffect) and failure.outcome is not None
        move(proposal, Status.FAILED, reason, result=proposal.result if answered else None)


def _next_attempt(tool: type[OutsideTool[Any]], proposal: Proposal) -> datetime | None:
    if tool.service:
        is_over = outages.has_waited_enough(tool.service, proposal)
        return None if is_over else next_try(proposal.started_at or proposal.created_at)
    if proposal.attempts >= tool.max_attempts:
        return None
    # From two seconds to over eight minutes, which outlasts a restart.
    return timezone.now() + timedelta(seconds=2 * 4 ** (proposal.attempts - 1))


def _outside_tool(proposal: Proposal) -> type[OutsideTool[Any]] | None:
    tool = registered().get(proposal.tool)
    return tool if tool and issubclass(tool, OutsideTool) else None


def _result_of(call: Tool[Any], outcome: Outcome) -> Any:
    """As it is stored, and as the model is told it."""
    own = own_contacts(call.scope, call.policy, outcome.published)
    return masked(storable(to_jsonable_python(outcome.result)), own, call.identifiers)


def remember(mandate: Mandate, outcome: Outcome) -> None:
    """That its run has been told this. The caller holds the mandate's lock."""
    sources = (asdict(source) for source in outcome.sources)
    mandate.sources = [*mandate.sources, *(new for new in sources if new not in mandate.sources)]
    mandate.seen = {**mandate.seen, **outcome.seen}
    mandate.read_private |= outcome.private
