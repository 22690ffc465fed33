"""Reads a row of a helpdesk's CSV export as a ticket."""

import re
from enum import Enum

from django.utils import timezone

from kitebase.desk.imports.readers.columns import Column
from kitebase.desk.imports.readers.dates import Order, read_date
from kitebase.desk.imports.readers.history import OldCustomer, OldMessage, OldTicket, fingerprint
from kitebase.desk.imports.readers.people import Person
from kitebase.desk.imports.readers.ticket_file import Reading
from kitebase.desk.models import Message

NAME_AND_ADDRESS = re.compile(r"([^<>@]*)<([^<>]+)>")


def read_row(cells: dict[Enum, str], order: Order | None, reading: Reading) -> OldTicket:
    name, email = _sender(cells[Column.EMAIL])
    # Zendesk's CSV has no description.
    body = cells[Column.BODY] or cells[Column.SUBJECT]
    written = read_date(cells[Column.CREATED], order) if cells[Column.CREATED] else None
    at = timezone.make_aware(written) if written and timezone.is_naive(written) else written
    messages = [OldMessage(Message.Kind.CUSTOMER, body, at)]
    if resolution := cells[Column.RESOLUTION]:
        # An export doesn't say whether the customer ever saw it.
        messages.append(OldMessage(Message.Kind.NOTE, resolution, at))
    number = cells[Column.ID] or str(written)
    return OldTicket(
        origin=f"csv:{fingerprint(number, email, cells[Column.SUBJECT], body)}",
        subject=cells[Column.SUBJECT],
        customer=OldCustomer(email, cells[Column.NAME] or name),
        status=reading.status(cells[Column.STATUS]),
        assignee=reading.assignee(Person(name=cells[Column.ASSIGNEE])),
        messages=messages,
        created_at=at,
        may_grow=False,
    )


def _sender(cell: str) -> tuple[str, str]:
    match = NAME_AND_ADDRESS.fullmatch(cell)
    return (match[1].strip(' "'), match[2]) if match else ("", cell)
