"""A ticket as an export tells it, checked and in one shape whichever helpdesk it came from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from approvals.plumbing.text import accept
from kitebase.desk.imports.readers.table import folded
from kitebase.desk.models import MAX_MESSAGE, MAX_SUBJECT, Message, Ticket
from kitebase.desk.tickets import File, address_of

MADE_UP_SUBJECT = 80
NO_SUBJECT = "(No subject)"
# Reserved, so that mail to it reaches no one.
NO_ADDRESS = "@no-address.invalid"


@dataclass
class OldCustomer:
    email: str
    name: str = ""
    company: str = ""

    def __post_init__(self) -> None:
        self.email = address_of(self.email)
        self.name = _line(self.name, name="customer's name", limit=200, required=False)
        self.company = _line(self.company, name="company's name", limit=200, required=False)


@dataclass
class OldMessage:
    kind: Message.Kind
    body: str
    at: datetime | None
    author: str = ""
    """A username."""
    shareable: bool = False
    automatic: bool = False
    attachments: Sequence[File] = ()
    mail_id: str = ""
    delivery: str = ""

    def __post_init__(self) -> None:
        required = not (self.attachments or self.automatic)
        self.body = accept(self.body, name="message", limit=MAX_MESSAGE, required=required)

    @property
    def size(self) -> int:
        return len(self.body) + sum(len(file.content) for file in self.attachments)


@dataclass
class OldTicket:
    origin: str
    """The same whenever this ticket is read, and for no other."""
    subject: str
    status: Ticket.Status
    customer: OldCustomer
    messages: list[OldMessage]
    assignee: str = ""
    """A username."""
    created_at: datetime | None = None
    updated_at: datetime | None = None
    number: int | None = None
    """The number in its key, if it comes from a Kitebase desk."""
    may_grow: bool = True
    """A later export of it can hold more messages."""

    def __post_init__(self) -> None:
        # A contact form or a chat may have no subject. Replies carry it, so no note may lend one.
        opening = "" if self.messages[0].kind == Message.Kind.NOTE else self.messages[0].body
        subject = self.subject.strip() or opening.partition("\n")[0][:MADE_UP_SUBJECT] or NO_SUBJECT
        self.subject = _line(subject, name="subject", limit=MAX_SUBJECT)


@dataclass(frozen=True)
class LaterMessage:
    """One that came apart from its ticket, which it names by the helpdesk's id."""

    helpdesk: str
    ticket_id: int
    message: OldMessage
    author_email: str = ""


def fingerprint(number: str, email: str, subject: str, body: str) -> str:
    """Every helpdesk counts from 1 and files get renamed, so neither id nor name is enough."""
    # A spreadsheet may save 7 as 7.0, and curl the quotation marks.
    text = "\n".join([number.removesuffix(".0"), email.lower(), folded(subject), folded(body)])
    return hashlib.sha256(text.encode()).hexdigest()


def no_address(helpdesk: str, person_id: int) -> str:
    return f"{helpdesk}-{person_id}{NO_ADDRESS}"


def helpdesk_origin(helpdesk: str, ticket_id: int, created_at: datetime) -> str:
    """The date tells two accounts' tickets apart. Fixed widths keep those of one id in a range."""
    return f"{helpdesk}:{ticket_id:019}:{max(0, int(created_at.timestamp())):010}"


def origin_of(ticket: Ticket, first_message: str) -> str:
    """How a ticket of this desk is known again, here or on the desk that it is exported to."""
    return ticket.imported_as or our_origin(
        ticket.key, ticket.customer.email, ticket.subject, first_message
    )


def our_origin(key: str, email: str, subject: str, first_message: str) -> str:
    return f"kitebase:{fingerprint(key, email, subject, first_message)}"


def _line(text: str, *, name: str, limit: int, required: bool = True) -> str:
    return " ".join(accept(text, name=name, limit=limit, required=required).split())
