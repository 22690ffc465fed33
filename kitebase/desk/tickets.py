"""Every change to a ticket, whether a page, the API, an import or a tool asks for it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Greatest
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.sweep import subject_changed
from approvals.models import Mandate, Proposal, User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import accept, clean
from kitebase.desk.models import (
    MAX_FILE_NAME,
    MAX_MESSAGE,
    MAX_SUBJECT,
    Customer,
    Message,
    Ticket,
    validate_address,
)
from kitebase.desk.scopes import names_of
from kitebase.desk.search import index_ticket


@dataclass(frozen=True)
class File:
    name: str
    content_type: str
    content: bytes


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
    return Customer.objects.get_or_create(email=email, defaults={"name": name})[0]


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
    ticket = Ticket.objects.create(
        subject=_one_line(accept(subject, name="subject", limit=MAX_SUBJECT)),
        customer=customer_for(customer_email, customer_name),
        status=status,
        assignee=assignee,
        imported_as=imported_as,
        created_at=at,
        updated_at=at,
    )
    message = ticket.messages.create(
        kind=Message.Kind.CUSTOMER, body=body, automatic=automatic, created_at=at
    )
    attach(message, attachments)
    index_ticket(ticket)
    pushes.refresh_pages(
        pushes.Topic.TICKETS, *map(pushes.customer, names_of(ticket.known_customer()))
    )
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
) -> Message:
    """Put a message on the ticket. This sends nothing; a customer's message reopens the ticket."""
    body = accept(body, name="message", limit=MAX_MESSAGE, required=not attachments)
    at = at or timezone.now()
    with _changing(ticket, at) as current:
        message = current.messages.create(
            kind=kind,
            body=body,
            author=by,
            proposal=proposal,
            automatic=automatic,
            mail_id=mail_id,
            created_at=at,
        )
        attach(message, attachments)
        if kind == Message.Kind.CUSTOMER and not automatic:
            current.status = Ticket.Status.OPEN
        index_ticket(current)
    return message


def share_note(note: Message, shareable: bool, *, by: User) -> None:
    if note.kind != Message.Kind.NOTE:
        raise Invalid("Only an internal note can be marked as fit to share.")
    if not shareable:
        # A run that read it while it was shared has now read something private.
        Mandate.objects.filter(subject=note.ticket.key, by_hand=False).update(read_private=True)
    with _changing(note.ticket, note.created_at):
        notes = Message.objects.filter(pk=note.pk, shareable=not shareable)
        if notes.update(shareable=shareable):
            action = AuditAction.NOTE_SHARED if shareable else AuditAction.NOTE_UNSHARED
            audit.record(action, None, by=by, detail=f"{note} on {note.ticket}")
    note.shareable = shareable


def assign(ticket: Ticket, assignee: User | None) -> None:
    ticket.assignee = assignee
    _save(ticket, "assignee")


def set_status(ticket: Ticket, status: Ticket.Status) -> None:
    ticket.status = status
    _save(ticket, "status")


def customer_changed(customer: Customer) -> None:
    for ticket in customer.tickets.all():
        index_ticket(ticket)
        subject_changed(ticket.key)


def _save(ticket: Ticket, field: str) -> None:
    """Only that field, so that nothing a colleague has changed meanwhile is undone."""
    now = timezone.now()
    ticket.updated_at = max(now, ticket.updated_at)
    changes = {field: getattr(ticket, field), "updated_at": Greatest("updated_at", Value(now))}
    Ticket.objects.filter(pk=ticket.pk).update(**changes)
    subject_changed(ticket.key)


@contextmanager
def locked(pk: int) -> Iterator[Ticket]:
    """A transaction that holds a fresh copy of the ticket."""
    with transaction.atomic():
        yield Ticket.objects.select_for_update(no_key=True).get(pk=pk)


@contextmanager
def _changing(ticket: Ticket, at: datetime) -> Iterator[Ticket]:
    with locked(ticket.pk) as current:
        yield current
        current.updated_at = max(at, current.updated_at)
        current.save()
        subject_changed(current.key)
    ticket.refresh_from_db()


def attach(message: Message, files: Sequence[File]) -> None:
    for file in files:
        message.attachments.create(
            # The end of a name is kept, since it says what kind of file it is.
            name=_one_line(clean(file.name))[-MAX_FILE_NAME:] or "attachment",
            content_type=clean(file.content_type)[:MAX_FILE_NAME],
            size=len(file.content),
            content=file.content,
        )


def _one_line(text: str) -> str:
    return " ".join(text.split())
