"""What the tools that change the run's own ticket have in common."""

from typing import Annotated, Literal, TypeVar

from django.utils.functional import cached_property
from pydantic import Field, StringConstraints

from approvals.tools import Arguments, Facts, Tool
from kitebase.desk.models import Ticket
from kitebase.desk.recipients import recipients
from kitebase.desk.scopes import ticket_to_change
from kitebase.desk.tools import basis


class TicketArguments(Arguments):
    ticket_id: Annotated[
        str,
        StringConstraints(to_upper=True, min_length=1, max_length=40),
        Field(description="The ticket's key, such as KITE-142."),
    ]


Verified = Annotated[
    Literal["pass", "fail", "none"],
    Field(
        description="What the mail provider made of the domains of those who wrote on the ticket."
    ),
]


class TicketFacts(Facts):
    # With defaults, so that calls from before there were these can be replayed.
    authentication: Verified = "none"
    people_in_copy: int = Field(0, description="On the ticket.")
    ticket_status: Literal["open", "pending", "solved", "closed"]
    ticket_assignee: str = Field(description="A username, or '' if it is unassigned.")
    customer_email: str
    company: str = Field(description="Its name, or '' if the customer is in none.")


A = TypeVar("A", bound=TicketArguments)


class TicketTool(Tool[A]):
    facts_model = TicketFacts

    @cached_property
    def ticket(self) -> Ticket:
        return ticket_to_change(self.scope, self.args.ticket_id)

    def check_scope(self) -> None:
        _ = self.ticket

    def describe_change(self, fact: str, was: str, now: str) -> str:
        news = basis.news(self.ticket, fact, was, now)
        return news or super().describe_change(fact, was, now)

    def facts(self) -> TicketFacts:
        ticket = self.ticket
        return TicketFacts.model_validate(
            {
                "authentication": ticket.authentication,
                "people_in_copy": len(recipients(ticket).cc),
                "ticket_status": ticket.status,
                "ticket_assignee": str(ticket.assignee or ""),
                "customer_email": ticket.customer_email,
                "company": ticket.company,
            }
        )
