"""The tool that leaves a note for the team."""

from collections.abc import Mapping

from django import forms
from pydantic import Field, field_validator

from approvals.models.cards import Card
from approvals.plumbing.text import clean
from approvals.policy.terms import Risk
from approvals.tools import ActionKind, Outcome, register
from kitebase.desk import tickets
from kitebase.desk.models import Message
from kitebase.desk.tools.ticket_tool import TicketArguments, TicketTool


class NoteArguments(TicketArguments):
    note: str = Field(min_length=1, max_length=20_000)

    _one_line_ending = field_validator("note")(clean)


@register
class AddNote(TicketTool[NoteArguments]):
    name = "add_note"
    description = "Leave an internal note on the ticket. The team sees it; the customer never does."
    risk = Risk.WRITE
    arguments = NoteArguments
    kinds = (ActionKind("all", "Add an internal note"),)

    def card(self) -> Card:
        return Card(
            "Add an internal note", text=self.args.note, consequence="Only the team sees it."
        )

    def editor(self) -> Mapping[str, forms.Field]:
        return {"note": forms.CharField(widget=forms.Textarea)}

    def act(self) -> Outcome:
        tickets.add_message(self.ticket, Message.Kind.NOTE, self.args.note, proposal=self.proposal)
        return Outcome({"key": self.ticket.key}, private=False)
