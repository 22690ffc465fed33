"""Every ticket in the API's shape, with what else it takes to make the same desk again."""

from base64 import b64encode
from collections.abc import Iterator
from datetime import datetime

from pydantic import BaseModel

from kitebase.api.schemas import TicketOut
from kitebase.desk.imports.history import origin_of
from kitebase.desk.models import Attachment, Ticket

AT_ONCE = 500


class Extras(BaseModel):
    company: str
    origin: str
    created_at: datetime
    updated_at: datetime


def exported_tickets() -> Iterator[dict[str, object]]:
    """In pages, so that no read stays open while a slow pipe takes them."""
    tickets = Ticket.objects.select_related("customer__company", "assignee").order_by("pk")
    last = 0
    while page := list(tickets.filter(pk__gt=last)[:AT_ONCE]):
        yield from map(_exported, page)
        last = page[-1].pk


def _exported(ticket: Ticket) -> dict[str, object]:
    shown = TicketOut.of(ticket).model_dump(mode="json")
    files = [file for message in shown["messages"] for file in message["attachments"]]
    if files:
        stored = Attachment.objects.filter(message__ticket=ticket)
        contents = {each.get_absolute_url(): each.content for each in stored}
        for file in files:
            # Its address means nothing on another desk.
            file["content"] = b64encode(contents[file.pop("url")]).decode()
    extras = Extras(
        company=str(ticket.customer.company or ""),
        origin=origin_of(ticket, shown["messages"][0]["body"] if shown["messages"] else ""),
        created_at=ticket.created_at,
        updated_at=ticket.updated_at,
    )
    return shown | extras.model_dump(mode="json")
