"""Reads the rows of a helpdesk's CSV export as tickets."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from django.utils import timezone

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.readers.columns import TICKETS, Column
from kitebase.desk.imports.readers.dates import Order, order_of, read_date
from kitebase.desk.imports.readers.history import OldCustomer, OldMessage, OldTicket
from kitebase.desk.imports.readers.origins import RowOrigin
from kitebase.desk.imports.readers.people import Person
from kitebase.desk.imports.readers.table import Row, Table
from kitebase.desk.imports.readers.ticket_file import Reading
from kitebase.desk.imports.readers.words import folded
from kitebase.desk.models import Message

NAME_AND_ADDRESS = re.compile(r"([^<>@]*)<([^<>]+)>")
# On any other, such as the phone, it may be the team who wrote the description, and for itself.
CUSTOMERS_CHANNELS = re.compile(
    r"(inbound|incoming)?e?mail|(customer|support)?portal|helpcent(er|re)|(contact|web)form"
    r"|(live|web)?chat|(web|feedback)?widget|socialmedia|twitter|facebook|whatsapp|sms|messaging"
)


def read(reading: Reading) -> Iterator[OldTicket]:
    options, report = reading.options, reading.report
    table = Table.find(reading.source, TICKETS, options, report)
    order = options.order or order_of(table.column(Column.CREATED))
    twins: Counter[int] = Counter()
    for row in table.rows(report):
        with report.refusing(table.place(row)):
            ticket = _ticket(row, order, reading, table.place(row))
            if not row[Column.ID]:
                # With no id, nothing says that a row is another over again.
                twins[key := hash(ticket.origin)] += 1
                ticket.origin += f":{twins[key]}" if twins[key] > 1 else ""
            yield ticket


def _ticket(row: Row, order: Order | None, reading: Reading, place: str) -> OldTicket:
    status = reading.status(row[Column.STATUS])
    name, email = _sender(row[Column.EMAIL])
    written = read_date(row[Column.CREATED], order) if row[Column.CREATED] else None
    at = timezone.make_aware(written) if written and timezone.is_naive(written) else written
    subject, body = row[Column.SUBJECT], row[Column.BODY]
    # Zendesk's CSV has no description.
    kind = _kind_of_description(row[Column.CHANNEL], reading) if body else Message.Kind.CUSTOMER
    messages = [OldMessage(kind, body or subject, at, stands_in=not body)]
    # An export doesn't say whether the customer ever saw these.
    for note in [*row.all(Column.NOTE), *row.all(Column.RESOLUTION)]:
        messages.append(OldMessage(Message.Kind.NOTE, note, at))
    origin = RowOrigin(
        place, row[Column.ID], written, email, subject, body, reading.source.encoding
    )
    return OldTicket(
        origin=origin.own(),
        row=origin,
        subject=subject,
        customer=OldCustomer(email, row[Column.NAME] or name),
        status=status,
        assignee=reading.assignee(Person(name=row[Column.ASSIGNEE])),
        messages=messages,
        created_at=at,
        old_id=row[Column.ID].removesuffix(".00").removesuffix(".0"),
        priority=reading.priority(row[Column.PRIORITY]),
        solved_at=_solved_at(row[Column.SOLVED], order, reading),
    )


def _solved_at(cell: str, order: Order | None, reading: Reading) -> datetime | None:
    """The ticket is worth having without it."""
    try:
        at = read_date(cell, order) if folded(cell) else None
    except Invalid:
        reading.warn("Some dates of solving can't be read, so the date created stands for them.")
        return None
    return timezone.make_aware(at) if at and timezone.is_naive(at) else at


def _kind_of_description(channel: str, reading: Reading) -> Message.Kind:
    if reading.options.descriptions_as_notes:
        return Message.Kind.NOTE
    if not channel or CUSTOMERS_CHANNELS.fullmatch(folded(channel)):
        return Message.Kind.CUSTOMER
    reading.warn(
        f"Where the channel is “{channel:.60}”, the team may have written the description, "
        "so it is an internal note."
    )
    return Message.Kind.NOTE


def _sender(cell: str) -> tuple[str, str]:
    match = NAME_AND_ADDRESS.fullmatch(cell)
    return (match[1].strip(' "'), match[2]) if match else ("", cell)
