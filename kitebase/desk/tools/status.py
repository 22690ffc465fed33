"""The tool that sets a ticket's status."""

from collections.abc import Mapping
from typing import Literal

from django import forms
from pydantic import field_validator

from approvals.models.cards import Card
from approvals.policy.terms import Risk
from approvals.tools import ActionKind, Outcome, register
from kitebase.desk import tickets
from kitebase.desk.models import Ticket
from kitebase.desk.tools import basis
from kitebase.desk.tools.ticket_tool import TicketArguments, TicketTool


class StatusArguments(TicketArguments):
    status: Literal["open", "pending", "solved", "closed"]

    @field_validator("status", mode="before")
    @classmethod
    def _in_any_case(cls, status: object) -> object:
        return status.lower() if isinstance(status, str) else status


@register
class SetStatus(TicketTool[StatusArguments]):
    name = "set_status"
    description = (
        "Set the ticket's status: open (ours to answer), pending (waiting for the customer), "
        "solved or closed."
    )
    risk = Risk.WRITE
    arguments = StatusArguments
    kinds = tuple(
        ActionKind(status, f"Mark a ticket {status}", f"status == '{status}'")
        for status in Ticket.Status.values
    )

    def basis(self) -> Mapping[str, str]:
        """A ticket must not be solved over a message that the run never read."""
        messages = self.ticket.conversation()
        return basis.status(self.ticket) | basis.conversation(self.ticket, messages, self.mandate)

    def card(self) -> Card:
        before, after = self.ticket.status, self.args.status
        return Card(
            f"Status: {before} → {after}",
            before=before,
            after=after,
            consequence="The customer is not told. If they write again, the ticket reopens.",
        )

    def editor(self) -> Mapping[str, forms.Field]:
        return {"status": forms.ChoiceField(choices=Ticket.Status.choices)}

    def act(self) -> Outcome:
        approval = self.proposal.decisions.select_related("by").last()
        by = approval.by if approval else None
        tickets.set_status(self.ticket, Ticket.Status(self.args.status), by=by, call=self.proposal)
        result = {"key": self.ticket.key, "status": self.ticket.status}
        return Outcome(result, seen=basis.status(self.ticket), private=False)
