"""What a reply carries for afterwards: keep the ticket open, solve it, or wait for the customer."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from django.utils import timezone

from approvals.models import Proposal, User
from kitebase.desk import waiting
from kitebase.desk.models import Message, Ticket

USUAL_WAIT = 3
LONGEST_WAIT = 30
"""Days."""


class Then(StrEnum):
    KEEP_OPEN = "keep_open"
    SOLVE = "solve"
    WAIT = "wait"


@dataclass(frozen=True)
class Ending:
    then: Then
    days: int = USUAL_WAIT

    def __str__(self) -> str:
        words = {Then.SOLVE: "solve", Then.WAIT: f"wait {in_days(self.days)}"}
        return words.get(self.then, "")

    @property
    def button(self) -> str:
        return f"Send and {self}" if self.status else "Send"

    @property
    def status(self) -> Ticket.Status | None:
        return {Then.SOLVE: Ticket.Status.SOLVED, Then.WAIT: Ticket.Status.PENDING}.get(self.then)

    def follow(self, ticket: Ticket, reply: Message, call: Proposal, by: User | None) -> None:
        """The reply has left. The caller holds the ticket's lock, and saves it."""
        is_closed_already = self.then is Then.SOLVE and ticket.status == Ticket.Status.CLOSED
        if self.status is None or is_closed_already or _is_overtaken(ticket, reply):
            return
        ticket.set_status(self.status, by)
        if self.then is Then.WAIT:
            ticket.wait_until = timezone.now() + timedelta(days=self.days)
        ticket.changes.create(field="status", value=self.status, by=by, proposal=call)


def in_days(days: int) -> str:
    return f"{days} day{'' if days == 1 else 's'}"


def _is_overtaken(ticket: Ticket, reply: Message) -> bool:
    """The customer has written since, or someone has had a later word on where things stand."""
    since = ticket.changes.filter(
        field__in=["status", "needs_reply"], created_at__gt=reply.created_at
    )
    # An earlier reply's ending may come late, since it waits for its mail.
    earlier = ticket.messages.filter(pk__lt=reply.pk).exclude(proposal=None).values("proposal")
    return bool(
        ticket.waiting_since
        or reply.place
        or waiting.first_after(ticket, reply.pk)
        or since.exclude(proposal__in=earlier).exists()
    )
