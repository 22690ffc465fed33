"""The tool that gives a ticket to a teammate."""

from collections.abc import Mapping

from django import forms
from django.utils.functional import cached_property
from pydantic import Field

from approvals.models import User
from approvals.models.cards import Card
from approvals.models.people import the_team
from approvals.policy.terms import Risk
from approvals.tools import ActionKind, Outcome, OutOfScope, register
from kitebase.desk import tickets
from kitebase.desk.tools import basis
from kitebase.desk.tools.ticket_tool import TicketArguments, TicketTool


class AssignArguments(TicketArguments):
    assignee: str = Field(min_length=1, max_length=150, description="A teammate's username.")


@register
class AssignTicket(TicketTool[AssignArguments]):
    name = "assign_ticket"
    description = "Assign the ticket to someone on the team."
    risk = Risk.WRITE
    arguments = AssignArguments
    kinds = (
        ActionKind("to-requester", "Assign to whoever asked", "assignee == requester"),
        ActionKind("to-colleague", "Assign to someone else", "assignee != requester"),
    )
    identifiers = ("key", "assignee")

    @property
    def team(self) -> list[User]:
        """Those in the run's scope who are still on the team."""
        return [user for user in the_team() if user.username in self.scope.team]

    @cached_property
    def assignee(self) -> User:
        team = {user.username: user for user in self.team}
        if teammate := team.get(self.args.assignee):
            return teammate
        names = ", ".join(team) or "empty"
        raise OutOfScope(f"{self.args.assignee} is not on the team, which is: {names}.")

    def check_scope(self) -> None:
        _ = self.ticket, self.assignee

    def basis(self) -> Mapping[str, str]:
        return basis.assignee(self.ticket)

    def card(self) -> Card:
        before, after = str(self.ticket.assignee or "no one"), str(self.assignee)
        return Card(
            f"Assign: {before} → {after}",
            before=before,
            after=after,
            consequence=f"{self.ticket.key} becomes {after}'s. The customer is not told.",
        )

    def editor(self) -> Mapping[str, forms.Field]:
        return {"assignee": forms.ChoiceField(choices=[(str(u), str(u)) for u in self.team])}

    def act(self) -> Outcome:
        tickets.assign(self.ticket, self.assignee, call=self.proposal)
        result = {"key": self.ticket.key, "assignee": self.assignee.username}
        return Outcome(result, seen=self.basis(), private=False)
