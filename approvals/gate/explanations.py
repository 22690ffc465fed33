"""Says in plain words where a proposal stands: to a person, and to the model."""

from dataclasses import dataclass, replace
from typing import Any

from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import QuerySet

from approvals.gate import stop_switch
from approvals.gate.policy_summary import whom
from approvals.models import Batch, Decision, Exhibit, Mandate, Proposal
from approvals.models.active_policy import current_policy
from approvals.models.proposals import Action, Ending, Status
from approvals.plumbing.statements import compiled
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.masks import masked, own_contacts
from approvals.tools import declared, registered

NOT_RUN: dict[str, str] = {
    Status.BLOCKED: "Blocked by the gate; nothing ran. {reason}",
    Status.DENIED: "Denied by {who}; nothing ran. Their reason: {reason}",
    Ending.REVISED: "Sent back by {who}; nothing ran. Propose it again, changed as they ask: "
    "{reason}",
    Status.EXPIRED: "Expired; nothing ran. {reason}",
    Status.STALE: "Stale; nothing ran. {reason} Read it again before you propose anything else.",
    Status.CANCELLED: "Cancelled; nothing ran. {reason}",
    Status.FAILED: "Failed; it had no effect. {reason}",
    Status.UNKNOWN: "Unknown; it may or may not have happened. {reason} "
    "Do not repeat it: a person will find out.",
}
ACCEPTED = "Accepted. A later read may not show it yet."
"""A model that knew that it was being rehearsed might not write as it usually does."""


@dataclass(frozen=True)
class Report:
    """What the model is told of one call."""

    call_id: str
    is_error: bool
    summary: str
    data: Any = None
    """From a tool, and so not to be trusted."""

    exhibit: int | None = None
    """The id of a picture or a PDF that goes with the data."""


def reports(mandate: Mandate, batch: Batch) -> list[Report]:
    """One for each call of a settled batch, in the order in which they were weighed."""
    proposals = [proposal for proposal in mandate.calls if proposal.batch_id == batch.pk]
    cards = [proposal for proposal in proposals if proposal.expires_at or proposal.in_doubt]
    decided = [decision for card in cards for decision in _decisions_on(card.pk)]
    own = own_contacts(mandate.scope, current_policy())
    showing = [p for p in proposals if p.tool in declared() and declared()[p.tool].shows_files]
    stored = Exhibit.objects.values_list("pk", flat=True)
    exhibits = set(stored.filter(proposal__in=showing) if showing else ())
    told = {p.pk: _report(p, [d for d in decided if d.proposal_id == p.pk], own) for p in proposals}
    return [replace(each, exhibit=pk) if pk in exhibits else each for pk, each in told.items()]


@compiled
def _decisions_on(proposal_id: int) -> QuerySet[Decision]:
    return Decision.objects.filter(proposal=proposal_id).select_related("by")


def _report(proposal: Proposal, decisions: list[Decision], own: Audience) -> Report:
    """A result was masked as it was stored. What people wrote is masked here."""
    if proposal.status == Status.REHEARSED:
        return Report(proposal.call_id, False, ACCEPTED)
    if proposal.status != Status.DONE:
        who = decisions[-1].by if decisions else ""
        way = Ending.REVISED if proposal.ending == Ending.REVISED else proposal.status
        summary = NOT_RUN[way].format(who=who, reason=proposal.reason)
        return Report(proposal.call_id, True, masked(summary, own), proposal.complaint)

    summary, data = "Done.", proposal.result
    if editors := [str(decision.by) for decision in decisions if decision.action == Action.EDIT]:
        summary = f"Done, but edited by {editors[-1]}. What ran is in arguments_that_ran."
        tool = registered().get(proposal.tool)
        ran = masked(proposal.arguments, own, tool.identifiers if tool else ())
        data = {"arguments_that_ran": ran, "result": proposal.result}
    remarks = [
        f" {decision.by} said: {decision.reason}"
        for decision in decisions
        if decision.reason and not decision.undone_at
    ]
    return Report(proposal.call_id, False, masked(summary + "".join(remarks), own), data)


def what_became_of(proposal: Proposal) -> str:
    """For someone who comes to a card that is no longer waiting."""
    decision = proposal.decisions.filter(undone_at=None).select_related("by").last()
    if decision and proposal.mandate.by_hand and decision.by_id == proposal.mandate.requester_id:
        decision = None
    decided = _who_decided(decision) if decision else ""
    match proposal.status:
        case Status.DENIED:
            return f"{decided} Their reason: {proposal.reason}"
        case Status.EXPIRED:
            return "This card expired before it was approved, so nothing ran."
        case Status.STALE:
            return f"This card went stale, so nothing ran. {proposal.reason}"
        case Status.BLOCKED:
            return f"The gate blocked this, so nothing ran. {proposal.reason}"
        case Status.CANCELLED:
            return f"This was cancelled, so nothing ran. {proposal.reason}"
        case Status.REHEARSED:
            return "This was only rehearsed, so nothing ran."
        case Status.FAILED:
            return f"{decided} It did not go through. {proposal.reason}".strip()
        case Status.UNKNOWN:
            return f"{decided} It may or may not have gone through. {proposal.reason}".strip()
        case Status.PENDING:
            needs = whom(proposal.approvers, proposal.approvals_needed)
            return f"{decided} It is still waiting: it needs {needs}.".strip()
        case Status.APPROVED if not proposal.lease and stop_switch.holds(proposal):
            return f"{decided} It is held by the stop switch.".strip()
        case Status.APPROVED if proposal.can_be_undone and proposal.hold_left:
            return f"{decided} It is held for a moment, and can still be undone.".strip()
        case Status.APPROVED if not proposal.started_at:
            return f"{decided} It is waiting for its turn.".strip()
        case Status.APPROVED if proposal.attempts and not proposal.lease:
            held = "It could not be delivered yet, and will be tried again."
            return f"{decided} {held} {proposal.status_reason}".strip()
        case Status.APPROVED:
            return f"{decided} It is on its way.".strip()
    return decided or "This ran without asking anyone."


def _who_decided(decision: Decision) -> str:
    revised = decision.action == Action.REVISE
    did = "sent this back" if revised else f"{decision.get_action_display()} this"
    when = naturaltime(decision.created_at)
    return f"{decision.by} {did} {'just now' if when == 'now' else when}."
