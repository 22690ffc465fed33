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
        f"{ticket.key}'s recipient": ticket.customer_email,
        _newest(ticket): str(others[-1]) if others else "none",
    }


def news(ticket: Ticket, fact: str, now: str) -> str:
    """Who wrote the message that has made a call stale, if one has."""
    messages = ticket.conversation() if fact == _newest(ticket) else []
    message = next((each for each in messages if str(each) == now), None)
    if message is None:
        return ""
    if message.kind == Message.Kind.CUSTOMER:
        what = "An automatic mail came" if message.automatic else "The customer wrote"
    else:
        who = "Another run of the agent" if message.by_agent else message.author or "A teammate"
        what = f"{who} {'added a note' if message.kind == Message.Kind.NOTE else 'replied'}"
    return f"{what} on {ticket.key} meanwhile."


def _newest(ticket: Ticket) -> str:
    return f"{ticket.key}'s newest message"
