"""The facts of a ticket that writes rest on. A read reports them, and a write compares them."""

from collections.abc import Sequence

from approvals.models import Mandate
from kitebase.desk.models import Message, Ticket
from kitebase.desk.recipients import recipients

MERGED = "after a merge of"


def assignee(ticket: Ticket) -> dict[str, str]:
    return {f"{ticket.key}'s assignee": str(ticket.assignee or "no one")}


def status(ticket: Ticket) -> dict[str, str]:
    return {f"{ticket.key}'s status": ticket.status}


def finish(ticket: Ticket, mandate: Mandate) -> dict[str, str]:
    """Its status, if that wants no more replies and is news to the run."""
    is_done_with = ticket.status in Ticket.FINISHED and ticket.waiting_since is None
    is_news = not status(ticket).items() <= mandate.seen.items()
    return status(ticket) if is_news and (is_done_with or ticket.status == "closed") else {}


def conversation(ticket: Ticket, messages: Sequence[Message], mandate: Mandate) -> dict[str, str]:
    others = [m for m in messages if m.proposal is None or m.proposal.mandate_id != mandate.pk]
    # A merge brings in messages that are older than the newest.
    merged = sum(message.place < 0 for message in messages)
    newest = str(others[-1]) if others else "none"
    return recipient(ticket) | {
        _newest(ticket): f"{newest}, {MERGED} {merged}" if merged else newest
    }


def recipient(ticket: Ticket) -> dict[str, str]:
    return {f"{ticket.key}'s recipient": str(recipients(ticket))}


def news(ticket: Ticket, fact: str, was: str, now: str) -> str:
    """What has made a call stale, if it is a message or the ticket's end."""
    if fact in status(ticket) and now in Ticket.FINISHED:
        return f"{ticket.key} was {now} meanwhile."
    if fact != _newest(ticket):
        return ""
    newest, _, merged = now.partition(f", {MERGED}")
    if merged != was.partition(MERGED)[2]:
        return f"Another ticket was merged into {ticket.key} meanwhile."
    message = next((each for each in ticket.conversation() if str(each) == newest), None)
    if message is None:
        return ""
    if message.kind == Message.Kind.CUSTOMER:
        who = "The customer" if message.writer == ticket.customer else "Someone else"
        what = "An automatic mail came" if message.automatic else f"{who} wrote"
    else:
        who = (
            "Another run of the agent" if message.by_agent else str(message.author or "A teammate")
        )
        what = f"{who} {'added a note' if message.kind == Message.Kind.NOTE else 'replied'}"
    return f"{what} on {ticket.key} meanwhile."


def _newest(ticket: Ticket) -> str:
    return f"{ticket.key}'s newest message"
