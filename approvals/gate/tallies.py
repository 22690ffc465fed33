"""Counts each call of the agent's for the metrics, in the transaction that settles its way."""

from datetime import datetime, timedelta

from django.utils import timezone

from approvals.models import Decision, Proposal, Tally
from approvals.models.proposals import Action
from approvals.policy.terms import Risk, Severity
from approvals.policy.verdict import Cause
from approvals.tools import declared, registered

OWN_WORDS = "In the reviewer's own words"
BLOCKS: dict[str, str] = {
    Cause.UNKNOWN_TOOL: "No such tool",
    Cause.NOT_GRANTED: "A tool that the run wasn't given",
    Cause.CLOSED: "A tool closed after a denial",
    Cause.STOPPED: "After a stop, or with no answer",
    Cause.TOO_SOON: "Before its plan, checkpoint or answer",
    Cause.BAD_ARGUMENTS: "Arguments not valid",
    Cause.OUT_OF_SCOPE: "Outside the run's scope",
    Cause.CHECK_FAILED: "A check could not run",
    Cause.REPEAT: "Repeats a denied call",
    Cause.OVER_CAP: "Over the cap for one run",
    Cause.UNREAD: "Not read first",
    Cause.OVER_BUDGET: "Out of cards",
}


def count(proposal: Proposal, way: str, answer: Decision | None = None) -> None:
    """`answer` is the decision that settled a card."""
    tool, mandate = declared().get(proposal.tool), proposal.mandate
    is_minor = tool and (tool.clerical or tool.always_asks)
    if not (mandate.by_hand or mandate.is_rehearsed or is_minor):
        draft(proposal, way, timezone.now(), answer).save(force_insert=True)


def draft(proposal: Proposal, way: str, at: datetime, answer: Decision | None = None) -> Tally:
    tally = Tally(
        proposal=proposal,
        mandate_id=proposal.mandate_id,
        at=at,
        way=way,
        # A name with no risk is the model's own invention, and might hold anything.
        tool=proposal.tool if proposal.risk else "",
        agent=proposal.mandate.agent,
        kind=proposal.kind,
        topic=proposal.topic,
        safeguarded=_is_safeguarded(proposal),
        rule=proposal.rule,
        routine=proposal.routine,
    )
    if proposal.risk == Risk.CONSULT and way != Tally.Way.BLOCKED:
        tally.way, tally.reason = Tally.Way.CONSULTED, way
        tally.reviewer_id = answer.by_id if answer else None
        return tally
    if answer and way == Tally.Way.EDITED and answer.action != Action.EDIT:
        # The edit is its writer's, whoever gave the last approval.
        answer = proposal.decisions.filter(action=Action.EDIT).last() or answer
    if answer:
        tally.reviewer_id, tally.wait_ms = answer.by_id, _ms(at - proposal.created_at)
        tally.read_ms, tally.batched = answer.read_ms, answer.batched
    if way == Tally.Way.BLOCKED:
        tally.reason = _why_blocked(proposal)[:200]
    elif answer and way == Tally.Way.DENIED:
        tally.reason = _why_denied(proposal, answer)[:200]
    return tally


def count_reply(proposal: Proposal) -> None:
    if proposal.awaited_since and proposal.finished_at:
        waited = _ms(proposal.finished_at - proposal.awaited_since)
        Tally.objects.filter(proposal=proposal).update(reply_ms=waited)


def _is_safeguarded(proposal: Proposal) -> bool:
    tool, facts = declared().get(proposal.tool), (proposal.first_case or {}).get("facts", {})
    return bool(tool and facts.get(tool.topic_safeguard))


def _why_blocked(proposal: Proposal) -> str:
    if proposal.rule:
        return f"Rule: {proposal.rule}"
    if proposal.cause == Cause.CHECK:
        kind = next(found.kind for found in proposal.found if found.severity is Severity.BLOCK)
        return f"Failed the “{kind.replace('_', ' ')}” check"
    return BLOCKS.get(proposal.cause, proposal.cause)


def _why_denied(proposal: Proposal, denial: Decision) -> str:
    tool, said = registered().get(proposal.tool), denial.reason.casefold()
    common = tool.common_reasons if tool else ()
    return next((reason for reason in common if said.startswith(reason.casefold())), OWN_WORDS)


def _ms(length: timedelta) -> int:
    return max(length // timedelta(milliseconds=1), 0)
