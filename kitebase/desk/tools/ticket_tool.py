"""What the tools that change the run's own ticket have in common."""

from typing import Annotated, Any, ClassVar, Literal, TypeVar

from django.utils.functional import cached_property
from pydantic import Field, StringConstraints

from approvals.models import Mandate
from approvals.tools import Arguments, Facts, Tool
from kitebase.desk import past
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


Priority = Literal["low", "normal", "high", "urgent"]


class Labels(Facts):
    """With defaults, so that calls from before there were these can be replayed."""

    priority: Priority = "normal"
    topic: str = Field("", description="Or '' if it has none. The agent may have set it.")
    topic_is_confirmed: bool = Field(False, description="A person set the topic.")

    @staticmethod
    def of(ticket: Ticket, mandate: Mandate) -> dict[str, Any]:
        triaged = past.triaged_in(mandate)
        return {
            "priority": triaged.get("priority", ticket.priority),
            "topic": triaged.get("topic", ticket.topic),
            "topic_is_confirmed": "topic" in ticket.chosen,
        }


class StandingFacts(Facts):
    # With defaults, so that calls from before there were these can be replayed.
    authentication: Verified = "none"
    people_in_copy: int = Field(0, description="On the ticket.")
    ticket_status: Literal["open", "pending", "solved", "closed"]
    ticket_assignee: str = Field(description="A username, or '' if it is unassigned.")
    customer_email: str
    company: str = Field(description="Its name, or '' if the customer is in none.")


class TicketFacts(Labels, StandingFacts):
    pass


A = TypeVar("A", bound=TicketArguments)


class TicketTool(Tool[A]):
    facts_model: ClassVar[type[Facts]] = TicketFacts

    @cached_property
    def ticket(self) -> Ticket:
        return ticket_to_change(self.scope, self.args.ticket_id)

    def check_scope(self) -> None:
        _ = self.ticket

    def describe_change(self, fact: str, was: str, now: str) -> str:
        news = basis.news(self.ticket, fact, was, now)
        return news or super().describe_change(fact, was, now)

    def facts(self) -> Facts:
        return TicketFacts.model_validate(self.standing() | Labels.of(self.ticket, self.mandate))

    def standing(self) -> dict[str, Any]:
        ticket, call = self.ticket, self.proposal
        # A reply takes an unassigned ticket as it sets out, which must not change its own verdict.
        was_free = call.started_at and call.facts.get("ticket_assignee") == ""
        return {
            "authentication": ticket.authentication,
            "people_in_copy": len(recipients(ticket).cc),
            "ticket_status": ticket.status,
            "ticket_assignee": "" if was_free else str(ticket.assignee or ""),
            "customer_email": ticket.customer_email,
            "company": ticket.company,
        }
