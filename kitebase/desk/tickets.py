"""Every change to a ticket, whether a page, the API, an import or a tool asks for it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Subquery, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.sweep import subject_changed, subject_reassigned
from approvals.models import Mandate, Proposal, User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, Invalid
from approvals.plumbing.text import accept, clean
from kitebase.desk import mentions, recipients, waiting
from kitebase.desk.models import (
    MAX_FILE_NAME,
    MAX_MESSAGE,
    MAX_SUBJECT,
    Customer,
    Message,
    Standing,
    Ticket,
    validate_address,
)
from kitebase.desk.models.files import StoredFile
from kitebase.desk.scopes import names_of
from kitebase.desk.search import filter_tickets, index_ticket


@dataclass(frozen=True)
class File:
    name: str
    content_type: str
    content: bytes

    @classmethod
    def of(cls, stored: StoredFile) -> "File":
        return cls(stored.name, stored.content_type, bytes(stored.content))

    def columns(self) -> dict[str, Any]:
        return {
            # The end of a name is kept, since it says what kind of file it is.
            "name": _one_line(clean(self.name))[-MAX_FILE_NAME:] or "attachment",
            "content_type": clean(self.content_type)[:MAX_FILE_NAME],
            "size": len(self.content),
            "content": self.content,
        }


def address_of(email: str) -> str:
    email = accept(email, name="customer's address", limit=254).lower()
    try:
        validate_address(email)
    except ValidationError:
        raise Invalid(f"“{email}” is not an e-mail address.") from None
    return email


def customer_for(email: str, name: str = "") -> Customer:
    email = address_of(email)
    name = _one_line(accept(name, name="customer's name", limit=200, required=False))
    known = Customer.objects.with_address(email).first()
    return known or Customer.objects.get_or_create(email=email, defaults={"name": name})[0]


def person_for(email: str, name: str = "") -> Customer:
    if recipients.relays_among([address := address_of(email)]):
        raise Invalid(f"{address} is a relay or the desk itself, and not one person's address.")
    return customer_for(address, name)


@transaction.atomic
def open_ticket(
    *,
    subject: str,
    body: str,
    customer_email: str,
    customer_name: str = "",
    status: Ticket.Status = Ticket.Status.OPEN,
    assignee: User | None = None,
    at: datetime | None = None,
    imported_as: str = "",
    automatic: bool = False,
    attachments: Sequence[File] = (),
) -> Ticket:
    at = at or timezone.now()
    body = accept(body, name="message", limit=MAX_MESSAGE, required=not attachments)
    customer = customer_for(customer_email, customer_name)
    owed = at if status == Ticket.Status.OPEN and not automatic else None
    ticket = start(
        subject,
        customer,
        at=at,
        waiting_since=owed,
        status=status,
        assignee=assignee,
        imported_as=imported_as,
    )
    message = ticket.messages.create(
        kind=Message.Kind.CUSTOMER, writer=customer, body=body, automatic=automatic, created_at=at
    )
    attach(message, attachments)
    index_ticket(ticket)
    return ticket


def start(subject: str, customer: Customer | None, *, at: datetime, **fields: Any) -> Ticket:
    """A ticket on which nothing has been said yet."""
    subject = _one_line(accept(subject, name="subject", limit=MAX_SUBJECT))
    ticket = Ticket.objects.create(
        subject=subject, customer=customer, created_at=at, updated_at=at, **fields
    )
    scopes = names_of(customer) if customer else []
    pushes.refresh_pages(pushes.Topic.TICKETS, *map(pushes.customer, scopes))
    return ticket


@transaction.atomic
def start_to_write(*, subject: str, customer_email: str, customer_name: str, by: User) -> Ticket:
    """For a teammate who writes first."""
    customer = person_for(customer_email, customer_name)
    ticket = start(subject, customer, at=timezone.now(), assignee=by)
    index_ticket(ticket)
    return ticket


def add_message(
    ticket: Ticket,
    kind: Message.Kind,
    body: str,
    *,
    by: User | None = None,
    proposal: Proposal | None = None,
    at: datetime | None = None,
    automatic: bool = False,
    attachments: Sequence[File] = (),
    mail_id: str = "",
    **columns: Any,
) -> Message:
    """Put a message on the ticket. This sends nothing; a customer's message reopens the ticket."""
    body = accept(body, name="message", limit=MAX_MESSAGE, required=not attachments)
    at = at or timezone.now()
    with changing(ticket, at) as current:
        if kind == Message.Kind.CUSTOMER:
            columns.setdefault("writer", current.customer)
        message = current.messages.create(
            kind=kind,
            body=body,
            author=by,
            proposal=proposal,
            automatic=automatic,
            mail_id=mail_id,
            created_at=at,
            **columns,
        )
        attach(message, attachments)
        if kind == Message.Kind.CUSTOMER and not automatic:
            waiting.begin(current, at)
        elif message.delivery == "sent":
            waiting.reply_has_left(current, message)
        elif kind == Message.Kind.NOTE and by and not message.unconfirmed:
            mentions.note(message)
        index_ticket(current)
    return message


def share_note(note: Message, shareable: bool, *, by: User) -> None:
    if note.kind != Message.Kind.NOTE:
        raise Invalid("Only an internal note can be marked as fit to share.")
    if shareable and note.unconfirmed:
        raise Invalid("This note came by mail. Confirm that it is your teammate's first.")
    if not shareable:
        # A run that read it while it was shared has now read something private.
        Mandate.objects.filter(subject=note.ticket.key, by_hand=False).update(read_private=True)
    with changing(note.ticket):
        notes = Message.objects.filter(pk=note.pk, shareable=not shareable)
        if notes.update(shareable=shareable):
            action = AuditAction.NOTE_SHARED if shareable else AuditAction.NOTE_UNSHARED
            audit.record(action, None, by=by, detail=f"{note} on {note.ticket}")
    note.shareable = shareable


def copy(ticket: Ticket, addresses: Sequence[str]) -> None:
    """Put them in copy, as far as there is room."""
    with changing(ticket) as current:
        for address in addresses:
            if recipients.standing_of(current, address) == Standing.REMOVED:
                recipients.place(current, address, None)
        recipients.take_in(current, addresses, Standing.COPIED)


def takes_tickets(user: User) -> bool:
    return User.objects.team().filter(pk=user.pk).exists()


def assign(
    ticket: Ticket, assignee: User | None, *, by: User | None = None, call: Proposal | None = None
) -> bool:
    """Say whether that was a change. Nothing that a colleague has changed meanwhile is undone."""
    now = timezone.now()
    ticket.assignee, ticket.updated_at = assignee, max(now, ticket.updated_at)
    others = Ticket.objects.filter(pk=ticket.pk).exclude(assignee=assignee)
    with transaction.atomic(savepoint=False):
        if not others.update(assignee=assignee, updated_at=Greatest("updated_at", Value(now))):
            return False
        who = {"by_id": _approver(call)} if call and not by else {"by": by}
        ticket.changes.create(field="assignee", value=str(assignee or ""), proposal=call, **who)
        subject_reassigned(ticket.key)
    return True


def set_status(
    ticket: Ticket, status: Ticket.Status, *, by: User | None = None, call: Proposal | None = None
) -> None:
    """With no person behind it, a customer who is owed an answer still is."""
    with changing(ticket, timezone.now()) as current:
        if current.status != status:
            current.changes.create(field="status", value=status, by=by, proposal=call)
        current.set_status(status, by)
        if by and status != Ticket.Status.OPEN:
            waiting.end(current)


def customer_changed(customer: Customer, former_address: str = "") -> None:
    for ticket in customer.tickets.all():
        index_ticket(ticket)
        subject_changed(ticket.key)
    others = Ticket.objects.exclude(customer=customer).select_related("customer__company")
    for ticket in filter_tickets(others, former_address or customer.email):
        index_ticket(ticket)


@contextmanager
def locked(pk: int) -> Iterator[Ticket]:
    """A transaction that holds a fresh copy of the ticket."""
    with transaction.atomic():
        if not (ticket := Ticket.objects.select_for_update(no_key=True).filter(pk=pk).first()):
            raise Conflict(f"{Ticket(pk)} has just been merged or erased. Try again.")
        yield ticket


@contextmanager
def changing(ticket: Ticket, at: datetime | None = None) -> Iterator[Ticket]:
    """What the block assigns to the fresh copy is saved, and its cards are weighed again."""
    with locked(ticket.pk) as current:
        people = dict(current.participants)
        yield current
        if current.participants != people:
            index_ticket(current)
        current.updated_at = max(at or current.updated_at, current.updated_at)
        current.save()
        subject_changed(current.key)
    ticket.refresh_from_db()


def attach(message: Message, files: Sequence[File]) -> None:
    for file in files:
        message.attachments.create(**file.columns())


def _approver(call: Proposal) -> Subquery:
    """Null if it ran unasked."""
    return Subquery(call.decisions.order_by("-pk").values("by")[:1])


def _one_line(text: str) -> str:
    return " ".join(text.split())
