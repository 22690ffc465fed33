"""Turns the rows of a helpdesk's CSV export into tickets."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from approvals.errors import Invalid
from approvals.models import User
from kitebase.desk import tickets
from kitebase.desk.imports.columns import STATUSES, TICKETS, Column
from kitebase.desk.imports.dates import Order, order_of, read_date
from kitebase.desk.imports.files import read_text
from kitebase.desk.imports.report import Change, Report
from kitebase.desk.imports.table import MAX_MEGABYTES, Table, folded
from kitebase.desk.models import Message, Ticket

MADE_UP_SUBJECT = 80
NAME_AND_ADDRESS = re.compile(r"([^<>@]*)<([^<>]+)>")


def import_tickets(path: Path, *, order: Order | None, report: Report) -> None:
    try:
        table = Table.find(read_text(path, megabytes=MAX_MEGABYTES), TICKETS)
        order = order or order_of(table.column(Column.CREATED))
    except Invalid as error:
        report.refuse(path, error)
        return
    table.import_rows(Export(path, order, _team_by_name(), report).add, name=path, report=report)


@dataclass(frozen=True)
class Export:
    """What all the rows of one file have in common."""

    path: Path
    order: Order | None
    team: dict[str, User]
    report: Report

    @transaction.atomic
    def add(self, cells: dict[Enum, str]) -> Change:
        name, email = _sender(cells[Column.EMAIL])
        # Zendesk's CSV has no description, and a contact form may have no subject.
        body = cells[Column.BODY] or cells[Column.SUBJECT]
        subject = cells[Column.SUBJECT] or body.partition("\n")[0][:MADE_UP_SUBJECT]
        at = read_date(cells[Column.CREATED], self.order) if cells[Column.CREATED] else None

        key = _fingerprint(cells[Column.ID] or str(at), email, subject, body)
        # Without the exclusion, SQLite would not use the partial index.
        if Ticket.objects.exclude(imported_as="").filter(imported_as=key).exists():
            return Change.UNCHANGED
        ticket = tickets.open_ticket(
            subject=subject,
            body=body,
            customer_email=email,
            customer_name=cells[Column.NAME] or name,
            status=self._status(cells[Column.STATUS]),
            assignee=self._assignee(cells[Column.ASSIGNEE]),
            at=at and _aware(at),
            imported_as=key,
        )
        if resolution := cells[Column.RESOLUTION]:
            # An export doesn't say whether the customer ever saw it.
            tickets.add_message(ticket, Message.Kind.NOTE, resolution, at=ticket.created_at)
        return Change.ADDED

    def _status(self, word: str) -> Ticket.Status:
        if word and folded(word) not in STATUSES:
            self.report.warn(self.path, f"The status “{word:.60}” is unknown, so it became open.")
        return STATUSES.get(folded(word), Ticket.Status.OPEN)

    def _assignee(self, name: str) -> User | None:
        user = self.team.get(name.casefold())
        if user is None and folded(name) not in ("", "noagent", "none", "unassigned"):
            remark = f"“{name:.60}” is no one person on the team, so their tickets are unassigned."
            self.report.warn(self.path, remark)
        return user


def _team_by_name() -> dict[str, User]:
    """By username, address and full name, leaving out any that two people share."""
    known: defaultdict[str, set[User]] = defaultdict(set)
    for user in User.objects.team():
        for name in filter(None, [user.username, user.email, user.get_full_name()]):
            known[name.casefold()].add(user)
    return {name: users.pop() for name, users in known.items() if len(users) == 1}


def _sender(cell: str) -> tuple[str, str]:
    match = NAME_AND_ADDRESS.fullmatch(cell)
    return (match[1].strip(' "'), match[2]) if match else ("", cell)


def _fingerprint(number: str, email: str, subject: str, body: str) -> str:
    """Every helpdesk counts from 1 and files get renamed, so neither id nor name is enough."""
    # A spreadsheet may save 7 as 7.0, and curl the quotation marks.
    text = "\n".join([number.removesuffix(".0"), email.lower(), folded(subject), folded(body)])
    return f"csv:{hashlib.sha256(text.encode()).hexdigest()}"


def _aware(at: datetime) -> datetime:
    return at if timezone.is_aware(at) else timezone.make_aware(at)
