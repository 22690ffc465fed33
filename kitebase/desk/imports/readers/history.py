"""A ticket as an export tells it, checked and in one shape whichever helpdesk it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from approvals.plumbing.text import accept
from kitebase.desk.imports.readers.origins import RowOrigin
from kitebase.desk.models import (
    MAX_MESSAGE,
    MAX_OLD_ID,
    MAX_SUBJECT,
    MAX_TOPIC,
    Authentication,
    Message,
    Standing,
    Ticket,
)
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
    is_relay: bool = False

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
    writer: OldCustomer | None = None
    """Of a customer's message. If it is not known, the ticket's customer wrote it."""
    is_nameless: bool = False
    """It is known to have no writer, as a bounce has none."""
    unconfirmed: bool = False
    shareable: bool = False
    automatic: bool = False
    attachments: Sequence[File] = ()
    mail_id: str = ""
    delivery: str = ""
    label: str = ""
    """Says what it is, if no one person wrote it."""
    stands_in: bool = False
    """It takes the place of a first message that the file lacks."""

    def __post_init__(self) -> None:
        required = not (self.attachments or self.automatic)
        self.body = accept(self.body, name="message", limit=MAX_MESSAGE, required=required)

    @property
    def text(self) -> str:
        return f"({self.label})\n{self.body}" if self.label else self.body

    def writer_on(self, customer: OldCustomer | None) -> OldCustomer | None:
        is_a_persons = self.kind == Message.Kind.CUSTOMER and not self.is_nameless
        return (self.writer or customer) if is_a_persons else None

    @property
    def is_note(self) -> bool:
        return self.kind == Message.Kind.NOTE

    @property
    def size(self) -> int:
        return len(self.body) + sum(len(file.content) for file in self.attachments)


@dataclass(frozen=True)
class OldKey:
    prefix: str
    number: int
    origin: str = ""
    old_id: str = ""

    def __str__(self) -> str:
        return Ticket(self.number, prefix=self.prefix).key


@dataclass
class OldTicket:
    origin: str
    """The same whenever this ticket is read, and for no other."""
    subject: str
    status: Ticket.Status
    customer: OldCustomer | None
    messages: list[OldMessage]
    assignee: str = ""
    """A username."""
    created_at: datetime | None = None
    updated_at: datetime | None = None
    key: OldKey | None = None
    """If it comes from a Kitebase desk."""
    old_id: str = ""
    requester: int | None = None
    """Its customer's id in the helpdesk, which tells their separate messages from the team's."""
    row: RowOrigin | None = None
    """If it comes from a CSV file."""
    participants: Mapping[str, Standing] = field(default_factory=dict)
    reply_to: str = ""
    authentication: Authentication = Authentication.NONE
    spam: bool = False
    needs_reply: bool | None = None
    """If the file doesn't say, its messages do."""
    former_keys: Sequence[OldKey] = ()
    """Of the tickets that were merged into it."""
    priority: Ticket.Priority = Ticket.Priority.NORMAL
    topic: str = ""
    language: str = ""
    looks_like_spam: bool = False
    chosen: Sequence[str] | None = None
    """The fields that a person set."""
    waiting_since: datetime | None = None
    wait_until: datetime | None = None
    solved_at: datetime | None = None
    solved_by: str = ""
    """A username."""

    def __post_init__(self) -> None:
        # A contact form or a chat may have no subject. Replies carry it, so no note may lend one.
        opening = "".join(each.body for each in self.messages[:1] if not each.is_note)
        subject = self.subject.strip() or opening.partition("\n")[0][:MADE_UP_SUBJECT] or NO_SUBJECT
        self.subject = _line(subject, name="subject", limit=MAX_SUBJECT)
        self.old_id = " ".join(self.old_id.split())[:MAX_OLD_ID]
        self.topic = _line(self.topic, name="topic", limit=MAX_TOPIC, required=False)
        if self.chosen is None:
            # A helpdesk gives its tickets a low or normal priority by itself.
            is_raised = self.priority in (Ticket.Priority.HIGH, Ticket.Priority.URGENT)
            self.chosen = ["priority"] if is_raised else []

    @property
    def number(self) -> int | None:
        return self.key.number if self.key else None

    @property
    def is_settled(self) -> bool:
        """Its file says that no answer is owed, whoever wrote last."""
        return (
            self.status != Ticket.Status.OPEN if self.needs_reply is None else not self.needs_reply
        )

    @property
    def customer_email(self) -> str:
        return self.customer.email if self.customer else ""


@dataclass(frozen=True)
class LaterMessage:
    """One that came apart from its ticket, which it names by the helpdesk's id."""

    place: str
    helpdesk: str
    ticket_id: int
    at: datetime
    message: OldMessage
    author_id: int | None = None
    author_email: str = ""


def no_address(helpdesk: str, person_id: int) -> str:
    return f"{helpdesk}-{person_id}{NO_ADDRESS}"


def _line(text: str, *, name: str, limit: int, required: bool = True) -> str:
    return " ".join(accept(text, name=name, limit=limit, required=required).split())
