"""Imports tickets from any mix of CSV and JSON files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from django.utils import timezone

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.files import MEGABYTE, Source
from kitebase.desk.imports.ledger import Ledger
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.readers import exported, freshdesk, json_stream, records, rows, zendesk
from kitebase.desk.imports.readers.history import OldTicket
from kitebase.desk.imports.readers.people import Directory, Team
from kitebase.desk.imports.readers.records import Kind
from kitebase.desk.imports.readers.threads import Threads
from kitebase.desk.imports.readers.ticket_file import Reading
from kitebase.desk.imports.report import MAX_EXAMPLES, Change, Report
from kitebase.desk.imports.store import Store

# Few enough that the desk's own writes never wait long behind a batch.
BATCH = 200
BATCH_SIZE = 5 * MEGABYTE

TICKET_SHAPES: dict[Kind, type[exported.Ticket | zendesk.Ticket | freshdesk.Ticket]] = {
    Kind.OUR_TICKET: exported.Ticket,
    Kind.ZENDESK_TICKET: zendesk.Ticket,
    Kind.FRESHDESK_TICKET: freshdesk.Ticket,
}
MESSAGE_SHAPES: dict[Kind, type[zendesk.Comment | zendesk.Audit | freshdesk.Conversation]] = {
    Kind.ZENDESK_COMMENT: zendesk.Comment,
    Kind.ZENDESK_AUDIT: zendesk.Audit,
    Kind.FRESHDESK_CONVERSATION: freshdesk.Conversation,
}


def import_tickets(
    sources: Sequence[Source], options: Options, report: Report, ledger: Ledger
) -> None:
    """The files may be in any order: people are looked up in all, and messages come last."""
    store, team = Store(report, ledger), Team()
    with closing(Directory(sources)) as directory, closing(Threads()) as threads:
        readings = [Reading(each, options, team, directory, threads, report) for each in sources]
        for batch in _batches(_tickets_in(readings)):
            for ticket in batch[:MAX_EXAMPLES]:
                report.show(_example(ticket))
            store.add(batch)
        for thread, messages in threads:
            if report.progress:
                report.progress("Separate messages", 1)
            if thread in threads.left_out:
                report.later_messages[Change.LEFT_OUT] += len(messages)
            else:
                with report.refusing(messages[0].place):
                    store.add_later(messages)
        threads.warn_of_gaps(report)


def _tickets_in(readings: list[Reading]) -> Iterator[OldTicket]:
    for reading in readings:
        with reading.report.refusing(reading.source):
            is_json = json_stream.is_json(reading.source)
            reading.report.opened(reading.source)
            yield from _from_json(reading) if is_json else rows.read(reading)


def _from_json(reading: Reading) -> Iterator[OldTicket]:
    for record in records.read(reading.source, reading.report):
        with reading.report.refusing(record.place):
            kind = record.kind
            if kind in TICKET_SHAPES:
                reading.report.did_not_use(reading.source, record.unused_by(TICKET_SHAPES[kind]))
                yield record.parsed(TICKET_SHAPES[kind]).read(reading)
            elif kind in MESSAGE_SHAPES:
                for later in record.parsed(MESSAGE_SHAPES[kind]).read(reading, record.place):
                    reading.threads.add(later)
            elif kind is Kind.ARTICLE:
                reading.warn("Its help articles were passed over. Import them with import_help.")
            elif kind is Kind.UNKNOWN:
                raise Invalid("It is not a ticket from Zendesk, Freshdesk or Kitebase.")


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
    opening = ticket.messages[:1]
    return {
        "Subject": ticket.subject,
        "Text": "".join(f"(Internal note) {m.text}" if m.is_note else m.text for m in opening),
        "Customer": ticket.customer_email,
        "Status": ticket.status,
        "Assignee": ticket.assignee,
        "Created": created or "Time of import",
        "Messages": len(ticket.messages),
    }
