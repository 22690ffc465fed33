"""Writes imported tickets to the desk, many at a time, and never the same one twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from approvals.gate.sweep import subject_changed
from approvals.models import Mandate, User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Invalid
from kitebase.desk import search, tickets
from kitebase.desk.imports.readers.history import (
    NO_ADDRESS,
    LaterMessage,
    OldCustomer,
    OldMessage,
    OldTicket,
    helpdesk_origin,
    origin_of,
)
from kitebase.desk.imports.readers.table import folded
from kitebase.desk.imports.report import Change, Report
from kitebase.desk.models import Company, Customer, Message, Ticket, TicketText

EARLIEST = datetime.fromtimestamp(0, UTC)
TAKE_TURNS = "SELECT pg_advisory_xact_lock('desk_ticket'::regclass::oid::bigint)"
COUNT_ON_FROM = """
    SELECT setval(keys, greatest(%s, pg_sequence_last_value(keys::regclass)))
    FROM pg_get_serial_sequence('desk_ticket', 'id') AS keys
"""


@dataclass(frozen=True)
class Store:
    report: Report
    dry_run: bool

    @transaction.atomic
    def add(self, batch: Sequence[OldTicket]) -> None:
        _on_postgresql(TAKE_TURNS)
        here = _already_here(batch)
        new: dict[str, OldTicket] = {}
        again = [
            old for old in batch if old.origin in here or new.setdefault(old.origin, old) is not old
        ]
        if new and not self.dry_run:
            here |= self._create(list(new.values()))
            pushes.refresh_pages(pushes.Topic.TICKETS)
        self.report.changes[Change.ADDED] += len(new)
        for old in again:
            grows = old.may_grow and old.origin in here
            changed = grows and self._catch_up(here[old.origin], old.messages, old.customer)
            self.report.count(Change.UPDATED if changed else Change.UNCHANGED)

    @transaction.atomic
    def add_later(self, later: LaterMessage, place: object) -> Change:
        _on_postgresql(TAKE_TURNS)
        message = later.message
        assert message.at
        span = [
            helpdesk_origin(later.helpdesk, later.ticket_id, at) for at in (EARLIEST, message.at)
        ]
        found = list(_imported().filter(imported_as__range=span).order_by("-imported_as")[:2])
        if not found and self.dry_run:
            # Its ticket may be among those that were not written.
            return Change.ADDED
        if not found:
            raise Invalid(f"Its ticket, {later.ticket_id}, has not been imported. Import that too.")
        if len(found) > 1:
            self.report.warn(
                place,
                f"Several imported tickets have the id {later.ticket_id}, so its messages are "
                f"internal notes on the latest, {found[0]}. Check that they belong there.",
            )
            message = replace(message, kind=Message.Kind.NOTE)
        elif (
            message.kind == Message.Kind.REPLY
            and later.author_email.lower() == found[0].customer.email
        ):
            message = replace(message, kind=Message.Kind.CUSTOMER, author="")
        return Change.ADDED if self._catch_up(found[0], [message]) else Change.UNCHANGED

    def _create(self, batch: list[OldTicket]) -> dict[str, Ticket]:
        now = timezone.now()
        customers = _customers([old.customer for old in batch])
        users = self._users(
            [old.assignee for old in batch], [m for old in batch for m in old.messages]
        )
        made = {}
        for old, number in zip(batch, self._numbers(batch), strict=True):
            created_at = old.created_at or now
            made[old.origin] = Ticket(
                pk=number,
                imported_as=old.origin,
                subject=old.subject,
                status=old.status,
                customer=customers[old.customer.email],
                assignee=users.get(old.assignee),
                created_at=created_at,
                updated_at=old.updated_at or max(each.at or created_at for each in old.messages),
            )
        Ticket.objects.bulk_create(made.values())
        _write([(made[old.origin], each) for old in batch for each in old.messages], users)
        TicketText.objects.bulk_create(
            search.text_of(made[old.origin], (each.body for each in old.messages)) for old in batch
        )
        return made

    def _catch_up(
        self, ticket: Ticket, messages: Sequence[OldMessage], customer: OldCustomer | None = None
    ) -> bool:
        """Add what an earlier import lacked. The status and assignee are this desk's by now."""
        missing = _missing(ticket, messages)
        unnamed = ticket.customer.email.endswith(NO_ADDRESS)
        named = (
            customer if customer and unnamed and not customer.email.endswith(NO_ADDRESS) else None
        )
        if self.dry_run or not (missing or named):
            return bool(missing or named)
        ticket = Ticket.objects.select_for_update(no_key=True).get(pk=ticket.pk)
        if named:
            ticket.customer = _customers([named])[named.email]
        _write([(ticket, each) for each in missing], self._users([], missing))
        ticket.updated_at = max([ticket.updated_at, *(each.at for each in missing if each.at)])
        ticket.save()
        search.index_ticket(ticket)
        subject_changed(ticket.key)
        return True

    def _numbers(self, batch: list[OldTicket]) -> list[int | None]:
        """A ticket keeps its key, unless this desk has a ticket or an old run under it."""
        wanted = {old.number for old in batch if old.number}
        if not wanted:
            return [None] * len(batch)
        _on_postgresql(COUNT_ON_FROM, max(wanted))
        keys = {Ticket(pk=number).key: number for number in wanted}
        runs = Mandate.objects.filter(subject__in=keys).values_list("subject", flat=True)
        taken = Ticket.objects.filter(pk__in=wanted).values_list("pk", flat=True)
        free = {number: number for number in wanted - {*taken, *(keys[key] for key in runs)}}
        numbers = [free.pop(old.number or 0, None) for old in batch]
        if numbers != [old.number for old in batch]:
            self.report.warn("Keys", "Some were in use here, so those tickets have new ones.")
        return numbers

    def _users(self, assignees: Sequence[str], messages: Sequence[OldMessage]) -> dict[str, User]:
        """Someone from another Kitebase desk keeps their name here, but can't sign in."""
        names = {*assignees, *(each.author for each in messages)} - {""}
        users = User.objects.in_bulk(names, field_name="username")
        for name in sorted(names - users.keys()):
            users[name] = User.objects.create_user(name, is_active=False)
            self.report.warn(name, "This account was made inactive. An admin can invite them.")
        return users


def _imported() -> QuerySet[Ticket]:
    # Without the exclusion, SQLite would not use the partial index.
    return Ticket.objects.exclude(imported_as="").select_related("customer")


def _already_here(batch: Sequence[OldTicket]) -> dict[str, Ticket]:
    imported = _imported().filter(imported_as__in=[old.origin for old in batch])
    here = {ticket.imported_as: ticket for ticket in imported}
    # An export may come back to the desk that made it.
    numbers = [old.number for old in batch if old.number]
    for ticket in Ticket.objects.filter(pk__in=numbers, imported_as="").select_related("customer"):
        first = ticket.messages.values_list("body", flat=True).first()
        here[origin_of(ticket, first or "")] = ticket
    return here


def _missing(ticket: Ticket, messages: Sequence[OldMessage]) -> list[OldMessage]:
    """With no date, a message can't be told from one that is there."""

    def mark(at: datetime, body: str) -> tuple[int, str]:
        return int(at.timestamp()), folded(body)

    there = {mark(*each) for each in ticket.messages.values_list("created_at", "body")}
    return [each for each in messages if each.at and mark(each.at, each.body) not in there]


def _customers(wanted: Sequence[OldCustomer]) -> dict[str, Customer]:
    """One who is here already is left as they are."""
    first_seen = {each.email: each for each in reversed(wanted)}
    known = Customer.objects.filter(email__in=first_seen).select_related("company")
    new = sorted(first_seen.keys() - set(known.values_list("email", flat=True)))
    names = {first_seen[email].company for email in new} - {""}
    companies = {name: Company.objects.get_or_create(name=name)[0] for name in names}
    Customer.objects.bulk_create(
        (
            Customer(email=each.email, name=each.name, company=companies.get(each.company))
            for each in map(first_seen.__getitem__, new)
        ),
        ignore_conflicts=True,
    )
    return {customer.email: customer for customer in known}


def _write(messages: Sequence[tuple[Ticket, OldMessage]], users: dict[str, User]) -> None:
    written = Message.objects.bulk_create(
        Message(
            ticket=ticket,
            kind=old.kind,
            body=old.body,
            author=users.get(old.author),
            shareable=old.shareable,
            automatic=old.automatic,
            mail_id=old.mail_id,
            imported_delivery=old.delivery,
            created_at=old.at or ticket.created_at,
        )
        for ticket, old in messages
    )
    for message, (_, old) in zip(written, messages, strict=True):
        tickets.attach(message, old.attachments)


def _on_postgresql(statement: str, *values: int) -> None:
    """SQLite needs neither: its writers take turns, and it counts on from the highest key."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement, values)
