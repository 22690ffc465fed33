"""The facts of a ticket that writes rest on. A read reports them, and a write compares them."""

from collections.abc import Sequence

from approvals.models import Mandate
from kitebase.desk.models import Message, Ticket


def assignee(ticket: Ticket) -> dict[str, str]:
    return {f"{ticket.key}'s assignee": str(ticket.assignee or "no one")}


def status(ticket: Ticket) -> dict[str, str]:
    return {f"{ticket.key}'s status": ticket.status}


def conversation(ticket: Ticket, messages: Sequence[Message], mandate: Mandate) -> dict[str, str]:
    others = [m for m in messages if m.proposal is None or m.proposal.mandate_id != mandate.pk]
    return {
        f"{ticket.key}'s recipient": ticket.customer.email,
        f"{ticket.key}'s newest message": str(others[-1]) if others else "none",
    }
