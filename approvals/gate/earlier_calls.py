"""What a run's earlier calls mean for its next one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pydantic

from approvals.models import Proposal
from approvals.models.proposals import FINDINGS, MAY_HAVE_HAPPENED, Ending, Status
from approvals.policy.repeats import is_repeat
from approvals.policy.terms import Finding, Risk, Severity
from approvals.tools import Tool, is_clerical
from approvals.tools.consults import Checkpoint, ProposePlan

COUNTS_TOWARDS_CAP = (Status.PENDING, *MAY_HAVE_HAPPENED, Status.REHEARSED)


@dataclass(frozen=True)
class History:
    call: Tool[Any]
    earlier: list[Proposal]
    later: list[Proposal]
    """While a call is open, these are the rest of its turn."""

    @classmethod
    def before(cls, call: Tool[Any]) -> "History":
        proposal, calls = call.proposal, call.mandate.calls
        if proposal.pk is None:
            return cls(call, list(calls), [])
        earlier = [other for other in calls if other.pk < proposal.pk]
        return cls(call, earlier, [other for other in calls if other.pk > proposal.pk])

    @property
    def calls_of_the_tool(self) -> int:
        return sum(other.status in COUNTS_TOWARDS_CAP for other in self._of_the_tool)

    @property
    def cards(self) -> int:
        return sum(other.expires_at is not None for other in self.earlier)

    @property
    def repeats_denial(self) -> bool:
        return any(
            is_repeat(self.call.gist(), denied.gist())
            for other in self._of_the_tool
            if other.was_denied and (denied := self._as_proposed(other))
        )

    @property
    def is_stopped(self) -> bool:
        return any(
            other.status == Status.EXPIRED or (other.was_denied and other.tool == Checkpoint.name)
            for other in (*self._consultations, *self.later)
            if other.risk == Risk.CONSULT
        )

    @property
    def waits_for(self) -> list[str]:
        """Those that the request demands or a person redirected, and any of this very turn."""
        newest = {other.tool: other for other in self._consultations}
        agreed = {tool for tool, other in newest.items() if self._is_agreed(other)}
        wanted = [
            other.tool
            for other in self._consultations
            if other.batch_id == self.call.proposal.batch_id or other.ending == Ending.REVISED
        ]
        return sorted({*self.call.mandate.preconditions, *wanted} - agreed)

    @property
    def plan(self) -> Proposal | None:
        plans = [other for other in self._consultations if other.tool == ProposePlan.name]
        return plans[-1] if plans and self.call.risk.acts and self._is_agreed(plans[-1]) else None

    @property
    def sent_back(self) -> Proposal | None:
        """The draft that this call revises."""
        seen = [other for other in self._of_the_tool if other.ending not in ("", Ending.STALE)]
        return seen[-1] if seen and seen[-1].ending == Ending.REVISED else None

    def flags(self) -> Iterator[Finding]:
        proposal = self.call.proposal
        if (
            first := proposal.opinion and self._as_proposed(proposal)
        ) and first.gist() == self.call.gist():
            yield from FINDINGS.validate_python(proposal.opinion)
        for other in self.earlier:
            if self.call.risk is not Risk.READ and (message := self._warning(other)):
                yield Finding("history", Severity.FLAG, message, source=f"proposal {other.pk}")

    @property
    def _of_the_tool(self) -> list[Proposal]:
        return [other for other in self.earlier if other.tool == self.call.name]

    @property
    def _consultations(self) -> list[Proposal]:
        """A follow-up is a new request, which needs a plan or a checkpoint of its own."""
        return [
            other
            for other in self.earlier
            if other.risk == Risk.CONSULT
            and other.status != Status.BLOCKED
            and other.pk > self.call.mandate.resumed_after
        ]

    def _is_agreed(self, other: Proposal) -> bool:
        """A twin from the same turn was written before the feedback, and so can't meet it."""
        return (
            other.status == Status.DONE
            and other.batch_id != self.call.proposal.batch_id
            and not any(
                (twin.tool, twin.batch_id, twin.ending)
                == (other.tool, other.batch_id, Ending.REVISED)
                for twin in self.earlier
            )
        )

    def _as_proposed(self, other: Proposal) -> Tool[Any] | None:
        try:
            arguments = self.call.arguments.model_validate(other.proposed_arguments)
        except pydantic.ValidationError:
            return None
        return type(self.call)(arguments, self.call.proposal)

    def _warning(self, other: Proposal) -> str:
        call = self.call
        same_turn = other.batch_id == call.proposal.batch_id
        if (
            call.outgoing
            and same_turn
            and other.status == Status.BLOCKED
            and other.risk != Risk.READ
            and not is_clerical(other.tool)
        ):
            return f"It was written in the same turn as a call that was blocked ({other.tool})."
        if other.tool != call.name:
            return ""
        if other.status == Status.UNKNOWN:
            return "An earlier call like this one may already have gone through."
        if other.was_denied and not same_turn:
            return f"An earlier call of this tool was denied: “{other.reason}”"
        first = self._as_proposed(other)
        if first is None or first.gist() != call.gist():
            return ""
        if other.ending == Ending.REVISED:
            return "This is the same as a draft that was sent back."
        if other.edits:
            return "The agent proposed this before, and a reviewer changed it."
        if call.outgoing and other.status in COUNTS_TOWARDS_CAP:
            return "The agent has already proposed this same message."
        return ""
