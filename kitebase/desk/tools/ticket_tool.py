"""What the tools that change the run's own ticket have in common."""

from functools import cached_property
from typing import Annotated, TypeVar

from pydantic import Field, StringConstraints

from approvals.tools import Arguments, Tool
from kitebase.desk.models import Ticket
from kitebase.desk.scopes import ticket_to_change


class TicketArguments(Arguments):
    ticket_id: Annotated[
        str,
        StringConstraints(to_upper=True, min_length=1, max_length=40),
        Field(description="The ticket's key, such as KITE-142."),
    ]


A = TypeVar("A", bound=TicketArguments)


class TicketTool(Tool[A]):
    @cached_property
    def ticket(self) -> Ticket:
        return ticket_to_change(self.scope, self.args.ticket_id)

    def check_scope(self) -> None:
        _ = self.ticket
