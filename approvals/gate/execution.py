"""Outside effects: claimed with a lease, made outside any transaction, then recorded."""

import logging
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import stop_switch
from approvals.gate.intake import carry_on, remember, result_of
from approvals.gate.moves import locked_proposal, move, update
from approvals.gate.reassessment import reassess
from approvals.models import Proposal
from approvals.models.proposals import Status
from approvals.plumbing import log_context
from approvals.plumbing.leases import kept_alive, lease_end
from approvals.policy.terms import Risk
from approvals.tools import NoEffect, Outcome, OutsideTool, registered

logger = logging.getLogger(__name__)


def deliver(proposal_id: int) -> None:
    """Make one attempt, if one is due. A repeated message finds nothing to do."""
    proposal = Proposal.objects.filter(pk=proposal_id, due_at__lte=timezone.now()).first()
    call = _claim(proposal) if proposal else None
    if call is None:
        return
    failure: Exception | None = None
    outcome: Outcome | None = None
    with log_context.about(run=call.mandate.pk, proposal=proposal_id), kept_alive(call.proposal):
        try:
            outcome = call.deliver()
        except NoEffect as error:
            failure, outcome = error, error.outcome
        except Exception as error:
            logger.warning("The fate of %s is unknown: %s", call.proposal, type(error).__name__)
            failure = error
    _record(call, failure, outcome)


def _claim(stored: Proposal) -> OutsideTool[Any] | None:
    with locked_proposal(stored) as proposal:
        if proposal.status != Status.APPROVED or not proposal.is_due:
            return None
        if proposal.started_at is None:
            # It was cleared during a stop. `carry_on` starts it, or makes it due again.
            update(proposal, due_at=None)
        elif proposal.lease:
            _take_failure(proposal, OSError("the worker stopped."))
        elif stop_switch.holds(proposal):
            return None
        elif proposal.mandate.cancelled_at:
            move(proposal, Status.CANCELLED, "The run was cancelled.")
        elif (assessment := reassess(proposal)) and isinstance(assessment.tool, OutsideTool):
            update(proposal, lease=uuid4(), due_at=lease_end(), attempts=proposal.attempts + 1)
            audit.record(AuditAction.EFFECT_ATTEMPTED, proposal)
            return assessment.tool
        carry_on(proposal.mandate, proposal.batch)
    return None


def _record(call: OutsideTool[Any], failure: Exception | None, outcome: Outcome | None) -> None:
    result = result_of(call, outcome) if outcome else None
    with locked_proposal(call.proposal) as proposal:
        if proposal.lease != call.proposal.lease:
            return
        if outcome:
            remember(proposal.mandate, outcome)
            update(proposal, result=result)
        if failure is None:
            move(proposal, Status.DONE)
        else:
            _take_failure(proposal, failure)
        carry_on(proposal.mandate, proposal.batch)


def _take_failure(proposal: Proposal, failure: Exception) -> None:
    found = registered().get(proposal.tool)
    tool = found if found and issubclass(found, OutsideTool) else None
    if isinstance(failure, NoEffect):
        retry, reason = failure.retry, str(failure)
    elif proposal.risk == Risk.READ and (tool is None or tool.risk is Risk.READ):
        retry, reason = True, f"No answer came: {failure}"
    else:
        update(proposal, in_doubt=True)
        retry = tool is not None and tool.idempotent
        reason = f"It was under way, and no answer came: {failure}"
    if retry and tool and proposal.attempts < tool.max_attempts:
        update(proposal, lease=None, due_at=timezone.now() + _backoff(proposal.attempts))
        audit.record(AuditAction.EFFECT_POSTPONED, proposal)
    elif proposal.in_doubt:
        move(proposal, Status.UNKNOWN, reason)
    else:
        # What `act` meant to report is no longer true. Only the other side's own words are kept.
        answered = isinstance(failure, NoEffect) and failure.outcome is not None
        move(proposal, Status.FAILED, reason, result=proposal.result if answered else None)


def _backoff(attempts: int) -> timedelta:
    """From two seconds to over eight minutes, which outlasts a restart and most greylisting."""
    return timedelta(seconds=2 * 4 ** (attempts - 1))
