"""Writes imported tickets to the desk, many at a time, and never the same one twice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import chain

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.text import get_text_list

from approvals.gate.sweep import subject_changed
from approvals.models import User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Invalid
from kitebase.desk import search, tickets, waiting
from kitebase.desk.imports import keys
from kitebase.desk.imports.customers import among, find_or_add, place_participants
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
from kitebase.desk.models import (
    FormerKey,
    Message,
    Ticket,
    in_ascii,
)

EARLIEST = datetime.fromtimestamp(0, UTC)
LATEST = datetime.max.replace(tzinfo=UTC)
DIFFERS = (
    "It is {}, which has another {}. An import rewrites no ticket: to have it as it is in this "
    "file, undo the earlier import first."
)
TAKE_TURNS = "SELECT pg_advisory_xact_lock('desk_ticket'::regclass::oid::bigint)"


@dataclass(frozen=True)
class Store:
    report: Report
    ledger: Ledger
    recognition: Recognition = field(default_factory=Recognition)

    @transaction.atomic
    def add(self, batch: Sequence[OldTicket]) -> None:
        _take_turn()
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
        _take_turn()
        last = thread[-1]
        span = [helpdesk_origin(last.helpdesk, last.ticket_id, at) for at in (EARLIEST, last.at)]
        found = imported(Q(imported_as__range=span))
        if not found and self.ledger.dry_run:
            # Its ticket may be among those that were not written.
            self.report.later_messages[Change.ADDED] += len(thread)
            return
        if not found:
            raise Invalid(f"Its ticket, {last.ticket_id}, has not been imported. Import that too.")
        ticket = found[max(found)]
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
        self._change(ticket, missing, _requester(ticket), opening=opening)
        self.report.later_messages += Counter(
            {
                Change.ADDED: len(missing),
                Change.UPDATED: int(bool(opening)),
                Change.UNCHANGED: len(thread) - len(missing) - bool(opening),
            }
        )

    def _add_again(self, ticket: Ticket, old: OldTicket) -> bool:
        """Add what an earlier import lacked. The rest of the ticket is this desk's by now."""
        is_merged_away = ticket.imported_as != old.origin and any(
            each.imported_as == old.origin for each in ticket.former_keys.all()
        )
        if old.row:
            if not is_merged_away and (differing := differences(ticket, old)):
                remark = DIFFERS.format(ticket, get_text_list([*differing], "and"))
                self.report.warn(old.row.place, remark)
            return self._change(ticket, missing_of_row(ticket, old), old.customer, old=old)
        unnamed = [
            each.endswith(NO_ADDRESS) for each in (ticket.customer_email, old.customer_email)
        ]
        return self._change(
            ticket,
            missing_from(ticket, old.messages),
            _requester(ticket) if unnamed[1] else old.customer,
            old=old,
            opening=true_opening(ticket, old.messages),
            is_named=unnamed == [True, False] and bool(old.customer) and not is_merged_away,
        )

    def _create(self, batch: list[OldTicket]) -> dict[str, Ticket]:
        now = timezone.now()
        customers = find_or_add([old.customer for old in batch])
        users = self._users(
            [name for old in batch for name in (old.assignee, old.solved_by)],
            [m for old in batch for m in old.messages],
        )
        wanted = [key for old in batch for key in (old.key, *old.former_keys) if key]
        free = {number: number for number in keys.reserve(wanted)}
        if len(free) < len(wanted):
            self.report.warn("Keys", "Some were in use here, so those tickets have new ones.")
        made = {}
        for old in batch:
            made[old.origin] = ticket = _ticket(old, users, now)
            ticket.customer = among(customers, old.customer)
            if old.key and free.pop(old.key.number, None):
                ticket.prefix, ticket.pk = old.key.prefix, old.key.number
            elif old.key:
                ticket.old_id = old.old_id or str(old.key)
            place_participants(ticket, old)
        Ticket.objects.bulk_create(made.values())
        FormerKey.objects.bulk_create(
            FormerKey(
                key.number,
                prefix=key.prefix,
                old_id=key.old_id,
                ticket=made[old.origin],
                imported_as=key.origin,
            )
            for old in batch
            for key in old.former_keys
            if free.pop(key.number, None)
        )
        written = _write([(made[old.origin], old.customer, old.messages) for old in batch], users)
        for old, ticket, messages in zip(batch, made.values(), written, strict=True):
            if old.needs_reply:
                ticket.waiting_since = (
                    old.waiting_since or waiting.since_in(messages) or ticket.updated_at
                )
            elif not old.is_settled:
                ticket.waiting_since = waiting.since_in(messages)
        Ticket.objects.bulk_update([t for t in made.values() if t.waiting_since], ["waiting_since"])
        self.ledger.write([*map(_entry, batch, made.values(), written)])
        search.index_tickets(made.values())
        return made

    def _change(
        self,
        ticket: Ticket,
        missing: Sequence[OldMessage],
        requester: OldCustomer | None,
        *,
        old: OldTicket | None = None,
        opening: OldMessage | None = None,
        is_named: bool = False,
    ) -> bool:
        """Gives whether anything changes. With `is_named`, a made-up address gives way."""
        if not (missing or opening or is_named):
            return False
        if self.ledger.dry_run:
            return True
        # Under the lock, and without the messages that were fetched with it.
        ticket.refresh_from_db(from_queryset=Ticket.objects.select_for_update(no_key=True))
        before = ticket_state(ticket, ticket.messages.all())
        if is_named:
            unnamed, ticket.customer = ticket.customer, among(find_or_add([requester]), requester)
            ticket.messages.filter(writer=unnamed).update(writer=ticket.customer)
        if opening:
            writer = opening.writer_on(requester)
            first = ticket.messages.filter(pk__in=ticket.messages.all()[:1])
            first.update(kind=opening.kind, writer=among(find_or_add([writer]), writer))
        [added] = _write([(ticket, requester, missing)], self._users([], missing))
        if opening:
            # Its wait was worked out from a message that has turned out to be of another kind.
            if ticket.waiting_since == opening.at:
                waiting.end(ticket)
            added = list(ticket.messages.all())
        waiting.take_in(ticket, added, settled_until=_settled_until(ticket, old))
        ticket.updated_at = max([ticket.updated_at, *(each.at for each in missing if each.at)])
        ticket.save()
        after = ticket_state(ticket, ticket.messages.all())
        self.ledger.write([Entry(ticket=ticket, before=before, after=after)])
        search.index_ticket(ticket)
        subject_changed(ticket.key)
        return True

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


def _ticket(old: OldTicket, users: dict[str, User], now: datetime) -> Ticket:
    created_at = old.created_at or now
    dates = [each.at or created_at for each in old.messages]
    ticket = Ticket(
        imported_as=old.origin,
        old_id=old.old_id,
        subject=old.subject,
        status=old.status,
        reply_to=old.reply_to,
        authentication=old.authentication,
        spam=old.spam,
        assignee=users.get(old.assignee),
        priority=old.priority,
        topic=old.topic,
        language=old.language,
        looks_like_spam=old.looks_like_spam,
        chosen=sorted({*(old.chosen or ())}),
        wait_until=old.wait_until if old.status == Ticket.Status.PENDING else None,
        created_at=created_at,
        updated_at=old.updated_at or max(dates, default=created_at),
    )
    if old.status in Ticket.FINISHED:
        ticket.solved_at = max(old.solved_at or ticket.updated_at, created_at)
        ticket.solved_by = users.get(old.solved_by)
    return ticket


def _settled_until(ticket: Ticket, old: OldTicket | None) -> datetime:
    """What a customer wrote until then was seen by whoever settled the ticket, here or there."""
    if old and old.is_settled:
        return LATEST
    if ticket.status == Ticket.Status.OPEN:
        return EARLIEST
    return (old and ticket.solved_at) or ticket.updated_at


def _entry(old: OldTicket, ticket: Ticket, messages: Iterable[Message]) -> Entry:
    key, after = old.row.id if old.row else "", ticket_state(ticket, messages)
    return Entry(ticket=ticket, key=key, requester=old.requester, after=after)


def _requester(ticket: Ticket) -> OldCustomer | None:
    return OldCustomer(ticket.customer_email) if ticket.customer else None


def _as_on(ticket: Ticket, thread: Sequence[LaterMessage]) -> list[OldMessage]:
    """Apart from its ticket, the requester's comment could not be told from the team's."""
    ids = set(Entry.objects.filter(ticket=ticket).values_list("requester", flat=True)) - {None}
    return [
        replace(each.message, kind=Message.Kind.CUSTOMER, author="")
        if each.message.kind == Message.Kind.REPLY
        and (
            each.author_id in ids
            or in_ascii(each.author_email) == in_ascii(ticket.customer_email) != ""
        )
        else each.message
        for each in thread
    ]


def _write(
    threads: Sequence[tuple[Ticket, OldCustomer | None, Sequence[OldMessage]]],
    users: dict[str, User],
) -> list[list[Message]]:
    """Each ticket's messages. Those that name no writer are of the customer that is given."""
    writers = find_or_add(m.writer_on(customer) for _, customer, thread in threads for m in thread)
    written = [
        [
            Message(
                ticket=ticket,
                kind=old.kind,
                body=old.text,
                author=users.get(old.author),
                writer=among(writers, old.writer_on(customer)),
                unconfirmed=old.unconfirmed,
                shareable=old.shareable,
                automatic=old.automatic,
                mail_id=old.mail_id,
                imported_delivery=old.delivery,
                created_at=old.at or ticket.created_at,
            )
            for old in thread
        ]
        for ticket, customer, thread in threads
    ]
    messages = Message.objects.bulk_create(chain.from_iterable(written))
    for message, old in zip(messages, (m for *_, thread in threads for m in thread), strict=True):
        tickets.attach(message, old.attachments)
    return written


def _take_turn() -> None:
    """SQLite's writers take turns anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(TAKE_TURNS)
