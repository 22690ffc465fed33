"""Imports tickets from any mix of CSV and JSON files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from django.utils import timezone

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.files import MEGABYTE, Source
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.readers import exported, freshdesk, json_stream, records, zendesk
from kitebase.desk.imports.readers.columns import TICKETS, Column
from kitebase.desk.imports.readers.dates import order_of
from kitebase.desk.imports.readers.history import OldTicket
from kitebase.desk.imports.readers.people import Directory, Team
from kitebase.desk.imports.readers.records import Kind
from kitebase.desk.imports.readers.rows import read_row
from kitebase.desk.imports.readers.table import Table
from kitebase.desk.imports.readers.ticket_file import Reading
from kitebase.desk.imports.report import MAX_EXAMPLES, Report
from kitebase.desk.imports.store import Store

# Few enough that the desk's own writes never wait long behind a batch.
BATCH = 200
BATCH_SIZE = 5 * MEGABYTE

TICKET_SHAPES: dict[Kind, type[exported.Ticket | zendesk.Ticket | freshdesk.Ticket]] = {
    Kind.OUR_TICKET: exported.Ticket,
    Kind.ZENDESK_TICKET: zendesk.Ticket,
    Kind.FRESHDESK_TICKET: freshdesk.Ticket,
}
MESSAGE_SHAPES: dict[Kind, type[zendesk.Comment | freshdesk.Conversation]] = {
    Kind.ZENDESK_COMMENT: zendesk.Comment,
    Kind.FRESHDESK_CONVERSATION: freshdesk.Conversation,
}


def import_tickets(sources: Sequence[Source], options: Options, report: Report) -> None:
    """The files may be in any order: people are looked up in all, and messages come last."""
    store, team = Store(report, options.dry_run), Team()
    with_messages: set[Source] = set()
    with closing(Directory(sources)) as directory:
        readings = [Reading(source, team, directory, report) for source in sources]
        for batch in _batches(_tickets_in(readings, options, with_messages)):
            for ticket in batch[:MAX_EXAMPLES]:
                report.show(_example(ticket))
            store.add(batch)
        for reading in readings:
            if reading.source in with_messages:
                _add_messages(reading, store)


def _tickets_in(
    readings: list[Reading], options: Options, with_messages: set[Source]
) -> Iterator[OldTicket]:
    for reading in readings:
        with reading.report.refusing(reading.source):
            if json_stream.is_json(reading.source):
                yield from _from_json(reading, with_messages)
            else:
                yield from _from_csv(reading, options)


def _from_csv(reading: Reading, options: Options) -> Iterator[OldTicket]:
    table = Table.find(reading.source, TICKETS, options.columns)
    order = options.order or order_of(table.column(Column.CREATED))
    for row in table.rows(reading.report):
        with reading.report.refusing(table.place(row)):
            yield read_row(row.cells, order, reading)


def _from_json(reading: Reading, with_messages: set[Source]) -> Iterator[OldTicket]:
    for record in records.read(reading.source, reading.report):
        with reading.report.refusing(record.place):
            kind = record.kind
            if kind in TICKET_SHAPES:
                yield record.parsed(TICKET_SHAPES[kind]).read(reading)
            elif kind in MESSAGE_SHAPES:
                with_messages.add(reading.source)
            elif kind is Kind.ARTICLE:
                reading.warn("Its help articles were passed over. Import them with import_help.")
            elif kind is Kind.UNKNOWN:
                raise Invalid("It is not a ticket from Zendesk, Freshdesk or Kitebase.")


def _add_messages(reading: Reading, store: Store) -> None:
    report = reading.report
    # Faults in the file itself were listed when it was read for tickets.
    unheard = Report(lambda remark: None, report.progress)
    with unheard.refusing(reading.source):
        for record in records.read(reading.source, unheard):
            if record.kind in MESSAGE_SHAPES:
                with report.refusing(record.place):
                    later = record.parsed(MESSAGE_SHAPES[record.kind]).read(reading)
                    report.later_messages[store.add_later(later, reading.source)] += 1


def _batches(tickets: Iterable[OldTicket]) -> Iterator[list[OldTicket]]:
    batch, size = [], 0
    for ticket in tickets:
        batch.append(ticket)
        size += sum(message.size for message in ticket.messages)
        if len(batch) == BATCH or size > BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _example(ticket: OldTicket) -> dict[str, object]:
    created = ticket.created_at and f"{timezone.localtime(ticket.created_at):%d %b %Y, %H:%M}"
    return {
        "Subject": ticket.subject,
        "Text": ticket.messages[0].body,
        "Customer": ticket.customer.email,
        "Status": ticket.status,
        "Assignee": ticket.assignee,
        "Created": created or "",
        "Messages": len(ticket.messages),
    }
