"""What a run's earlier calls mean for its next one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pydantic

from approvals.models import Proposal
from approvals.models.proposals import FINDINGS, Status
from approvals.policy.repeats import is_repeat
from approvals.policy.terms import Finding, Risk, Severity
from approvals.tools import Tool

COUNTS_TOWARDS_CAP = (Status.PENDING, Status.APPROVED, Status.UNKNOWN, Status.DONE)


@dataclass(frozen=True)
class History:
    call: Tool[Any]
    earlier: list[Proposal]

    @classmethod
    def before(cls, call: Tool[Any]) -> "History":
        proposal = call.proposal
        calls = (
            Proposal.objects.filter(mandate=proposal.mandate.pk or 0).defer("result").order_by("pk")
        )
        return cls(call, list(calls.filter(pk__lt=proposal.pk) if proposal.pk else calls))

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
            if other.status == Status.DENIED and (denied := self._as_proposed(other))
        )

    def flags(self) -> Iterator[Finding]:
        proposal = self.call.proposal
        if (
            first := proposal.opinion and self._as_proposed(proposal)
        ) and first.args == self.call.args:
            yield from FINDINGS.validate_python(proposal.opinion)
        for other in self.earlier:
            if self.call.risk is not Risk.READ and (message := self._warning(other)):
                yield Finding("history", Severity.FLAG, message, source=f"proposal {other.pk}")

    @property
    def _of_the_tool(self) -> list[Proposal]:
        return [other for other in self.earlier if other.tool == self.call.name]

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
        ):
            return f"It was written in the same turn as a call that was blocked ({other.tool})."
        if other.tool != call.name:
            return ""
        if other.status == Status.UNKNOWN:
            return "An earlier call like this one may already have gone through."
        if other.status == Status.DENIED and not same_turn:
            return f"An earlier call of this tool was denied: “{other.reason}”"
        first = self._as_proposed(other)
        if first is None or first.gist() != call.gist():
            return ""
        if other.edits:
            return "The agent proposed this before, and a reviewer changed it."
        if call.outgoing and other.status in COUNTS_TOWARDS_CAP:
            return "The agent has already proposed this same message."
        return ""
