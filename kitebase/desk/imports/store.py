"""Writes imported tickets to the desk, many at a time, and never the same one twice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import groupby
from operator import attrgetter

from django.db import connection, transaction
from django.utils import timezone
from django.utils.text import get_text_list

from approvals.gate.sweep import subject_changed
from approvals.models import Mandate, User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Invalid
from kitebase.desk import search, tickets
from kitebase.desk.imports.ledger import Ledger, ticket_state
from kitebase.desk.imports.models import Entry
from kitebase.desk.imports.readers.history import (
    NO_ADDRESS,
    LaterMessage,
    OldCustomer,
    OldMessage,
    OldTicket,
)
from kitebase.desk.imports.readers.origins import helpdesk_origin
from kitebase.desk.imports.recognition import (
    Recognition,
    differences,
    imported,
    missing_from,
    missing_of_row,
    true_opening,
)
from kitebase.desk.imports.report import Change, Report
from kitebase.desk.models import Company, Customer, Message, Ticket, TicketText

EARLIEST = datetime.fromtimestamp(0, UTC)
DIFFERS = (
    "It is {}, which has another {}. An import rewrites no ticket: to have it as it is in this "
    "file, undo the earlier import first."
)
TAKE_TURNS = "SELECT pg_advisory_xact_lock('desk_ticket'::regclass::oid::bigint)"
COUNT_ON_FROM = """
    SELECT setval(keys, greatest(%s, pg_sequence_last_value(keys::regclass)))
    FROM pg_get_serial_sequence('desk_ticket', 'id') AS keys
"""


@dataclass(frozen=True)
class Store:
    report: Report
    ledger: Ledger
    recognition: Recognition = field(default_factory=Recognition)

    @transaction.atomic
    def add(self, batch: Sequence[OldTicket]) -> None:
        _on_postgresql(TAKE_TURNS)
        here = self.recognition.find(batch)
        new: dict[str, OldTicket] = {}
        again = [
            old for old in batch if old.origin in here or new.setdefault(old.origin, old) is not old
        ]
        if new and not self.ledger.dry_run:
            here |= self._create(list(new.values()))
            pushes.refresh_pages(pushes.Topic.TICKETS)
        self.report.changes[Change.ADDED] += len(new)
        for old in again:
            changed = old.origin in here and self._add_again(here[old.origin], old)
            self.report.count(Change.UPDATED if changed else Change.UNCHANGED)

    @transaction.atomic
    def add_later(self, thread: Sequence[LaterMessage]) -> None:
        """All the separate messages of one ticket, oldest first."""
        _on_postgresql(TAKE_TURNS)
        last = thread[-1]
        span = [helpdesk_origin(last.helpdesk, last.ticket_id, at) for at in (EARLIEST, last.at)]
        found = list(imported().filter(imported_as__range=span).order_by("-imported_as")[:2])
        if not found and self.ledger.dry_run:
            # Its ticket may be among those that were not written.
            self.report.later_messages[Change.ADDED] += len(thread)
            return
        if not found:
            raise Invalid(f"Its ticket, {last.ticket_id}, has not been imported. Import that too.")
        ticket = found[0]
        if len(found) > 1 or thread[0].at < ticket.created_at - timedelta(days=1):
            self.report.warn(
                last.place,
                f"Several tickets have the id {last.ticket_id}, so its messages are "
                f"internal notes on the latest, {ticket}. Check that they belong there.",
            )
            messages = [replace(e.message, kind=Message.Kind.NOTE, shareable=False) for e in thread]
        else:
            messages = _as_on(ticket, thread)
        missing, opening = missing_from(ticket, messages), true_opening(ticket, messages)
        self._change(ticket, missing, opening=opening)
        self.report.later_messages += Counter(
            {
                Change.ADDED: len(missing),
                Change.UPDATED: int(bool(opening)),
                Change.UNCHANGED: len(thread) - len(missing) - bool(opening),
            }
        )

    def _add_again(self, ticket: Ticket, old: OldTicket) -> bool:
        """Add what an earlier import lacked. The rest of the ticket is this desk's by now."""
        if old.row:
            if differing := differences(ticket, old):
                remark = DIFFERS.format(ticket, get_text_list([*differing], "and"))
                self.report.warn(old.row.place, remark)
            return self._change(ticket, missing_of_row(ticket, old))
        unnamed = [
            each.endswith(NO_ADDRESS) for each in (ticket.customer_email, old.customer.email)
        ]
        return self._change(
            ticket,
            missing_from(ticket, old.messages),
            opening=true_opening(ticket, old.messages),
            customer=old.customer if unnamed == [True, False] else None,
        )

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
        written = _write([(made[old.origin], m) for old in batch for m in old.messages], users)
        threads = groupby(written, attrgetter("ticket"))
        self.ledger.write(
            [_entry(old, *thread) for old, thread in zip(batch, threads, strict=True)]
        )
        TicketText.objects.bulk_create(
            search.text_of(made[old.origin], (each.text for each in old.messages)) for old in batch
        )
        return made

    def _change(
        self,
        ticket: Ticket,
        missing: Sequence[OldMessage],
        *,
        opening: OldMessage | None = None,
        customer: OldCustomer | None = None,
    ) -> bool:
        """Gives whether there was anything to change."""
        if not (missing or opening or customer):
            return False
        if self.ledger.dry_run:
            return True
        # Under the lock, and without the messages that were fetched with it.
        ticket.refresh_from_db(from_queryset=Ticket.objects.select_for_update(no_key=True))
        before = ticket_state(ticket, ticket.messages.all())
        if customer:
            ticket.customer = _customers([customer])[customer.email]
        if opening:
            ticket.messages.filter(pk__in=ticket.messages.all()[:1]).update(kind=opening.kind)
        _write([(ticket, each) for each in missing], self._users([], missing))
        ticket.updated_at = max([ticket.updated_at, *(each.at for each in missing if each.at)])
        ticket.save()
        after = ticket_state(ticket, ticket.messages.all())
        self.ledger.write([Entry(ticket=ticket, before=before, after=after)])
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
            if namesake := User.objects.filter(username__iexact=name).first():
                users[name] = namesake
                continue
            users[name] = User.objects.create_user(name, is_active=False)
            self.report.warn(name, "This account was made inactive. An admin can invite them.")
        return users


def _entry(old: OldTicket, ticket: Ticket, messages: Iterable[Message]) -> Entry:
    key, after = old.row.id if old.row else "", ticket_state(ticket, messages)
    return Entry(ticket=ticket, key=key, requester=old.requester, after=after)


def _as_on(ticket: Ticket, thread: Sequence[LaterMessage]) -> list[OldMessage]:
    """Apart from its ticket, the requester's comment could not be told from the team's."""
    ids = set(Entry.objects.filter(ticket=ticket).values_list("requester", flat=True)) - {None}
    return [
        replace(each.message, kind=Message.Kind.CUSTOMER, author="")
        if each.message.kind == Message.Kind.REPLY
        and (each.author_id in ids or each.author_email.lower() == ticket.customer_email)
        else each.message
        for each in thread
    ]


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


def _write(messages: Sequence[tuple[Ticket, OldMessage]], users: dict[str, User]) -> list[Message]:
    written = Message.objects.bulk_create(
        Message(
            ticket=ticket,
            kind=old.kind,
            body=old.text,
            author=users.get(old.author),
            writer=ticket.customer if old.kind == Message.Kind.CUSTOMER else None,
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
    return written


def _on_postgresql(statement: str, *values: int) -> None:
    """SQLite needs neither: its writers take turns, and it counts on from the highest key."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement, values)
