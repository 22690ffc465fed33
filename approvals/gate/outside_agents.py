"""Takes the calls of an agent that runs elsewhere, one at a time, and ends its mandates.

It has a mandate and no run, so this does for it what `agent/runs.py` and the loop do for ours.
"""

import json
from collections.abc import Iterable
from dataclasses import replace

from django.db.models import QuerySet

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import execution, mandates, stop_switch
from approvals.gate.intake import MAX_TOOL_NAME, Call, propose
from approvals.gate.locks import locked, locked_proposal
from approvals.gate.moves import move
from approvals.models import Mandate, Proposal, User
from approvals.models.active_policy import current_policy
from approvals.models.proposals import OPEN, Status
from approvals.plumbing.errors import Conflict, Invalid, TooMany
from approvals.plumbing.text import storable
from approvals.policy.terms import Finding, Severity
from approvals.tools import registered

MOST_CALLS = 100
"""Under one mandate."""
MOST_CARDS = 20
"""Waiting at once, for one token."""
MAX_ARGUMENTS = 300_000
"""Characters of JSON."""
NO_SECOND_OPINION = Finding(
    "second_opinion",
    Severity.FLAG,
    "There is no second opinion on it. None is asked for an outside agent's call.",
)


def made_already(mandate: Mandate, call_id: str) -> Proposal | None:
    if mandate.erased_at:
        raise Conflict("This mandate has been erased, with all of its calls.")
    return next((call for call in mandate.calls if call.call_id == call_id), None)


def take(mandate: Mandate, call: Call) -> tuple[Proposal, bool]:
    """Gives its proposal, and whether that is new. A refusal must roll the transaction back.

    The caller holds the mandate's lock, and one on its token, whose cards span its mandates.
    """
    arguments = _spelled(call.arguments)
    if earlier := made_already(mandate, call.id):
        tool = storable(call.tool)[:MAX_TOOL_NAME]
        if (earlier.tool, _spelled(earlier.proposed_arguments)) != (tool, arguments):
            raise Conflict("That id was used for another call. A new call needs a new id.")
        return earlier, False
    if len(arguments) > MAX_ARGUMENTS:
        raise Invalid(f"The arguments are over the limit of {MAX_ARGUMENTS:,} characters.")
    _require_room(mandate)
    propose(mandate, [_with_opinion(call)])
    proposal = mandate.calls[-1]
    if proposal.status == Status.PENDING and _cards_of(mandate).count() > MOST_CARDS:
        words = f"{MOST_CARDS} of this token's cards are waiting. Try again once one is decided."
        raise TooMany(words, retry_after=60)
    return proposal, True


def standing() -> QuerySet[Mandate]:
    """The mandates under which an outside agent can still make a call."""
    return Mandate.objects.filter(cancelled_at=None, erased_at=None).exclude(agent="")


def withdraw(theirs: Iterable[Mandate], *, by: User) -> None:
    """End mandates whose subject is no longer what they were opened for."""
    for each in theirs:
        with locked(each.pk) as mandate:
            if not mandate.cancelled_at:
                audit.record(AuditAction.RUN_CANCELLED, mandate, by=by)
                mandates.cancel(mandate, by=None)


def drop_drafts(subject: str, why: str) -> None:
    waiting = standing().filter(subject=subject, proposals__status=Status.PENDING)
    for pk in waiting.values_list("pk", flat=True):
        with locked(pk) as mandate:
            mandates.drop_drafts(mandate, why)


def revoked(credential: int) -> None:
    """Cancel what the token has left open, unless a person has approved it or it is under way."""
    for stored in Proposal.objects.filter(status__in=OPEN, mandate__credential=credential):
        with locked_proposal(stored) as call:
            if call.is_open and not (call.decided_at or call.lease):
                move(call, Status.CANCELLED, f"The token of {call.mandate.agent} was revoked.")
                execution.advance(call)


def _require_room(mandate: Mandate) -> None:
    if mandate.cancelled_at:
        raise Conflict("This mandate has ended, since its ticket has changed. Open another.")
    if waiting := next((call for call in mandate.calls if call.is_open), None):
        raise Conflict(f"The call “{waiting.call_id}” is still open. Learn its outcome first.")
    if len(mandate.calls) >= MOST_CALLS:
        raise Conflict(f"A mandate takes {MOST_CALLS} calls, and this one has had them.")
    if stop_switch.agent_is_stopped():
        raise Conflict("A person has stopped all agents. Try again once they have been started.")


def _with_opinion(call: Call) -> Call:
    """A check that the policy wants, and that can't be made, is a flag."""
    tool = registered().get(call.tool)
    is_wanted = tool and tool.outgoing and current_policy().outgoing.second_opinion
    return replace(call, opinion=[NO_SECOND_OPINION]) if is_wanted else call


def _cards_of(mandate: Mandate) -> QuerySet[Proposal]:
    return Proposal.objects.filter(status=Status.PENDING, mandate__credential=mandate.credential)


def _spelled(arguments: object) -> str:
    """Python takes true for 1, and JSON doesn't."""
    return json.dumps(storable(arguments), sort_keys=True, ensure_ascii=False)
