"""Reads Freshdesk's tickets and conversations, as either version of its API gives them."""

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.readers.history import (
    LaterMessage,
    OldCustomer,
    OldMessage,
    OldTicket,
)
from kitebase.desk.imports.readers.origins import helpdesk_origin
from kitebase.desk.imports.readers.pages import text_of_html
from kitebase.desk.imports.readers.people import Person
from kitebase.desk.imports.readers.records import Flag, Id, Many, Moment, Text
from kitebase.desk.imports.readers.ticket_file import Reading
from kitebase.desk.models import Message

NAME = "freshdesk"
PRIORITIES = {"1": "low", "2": "normal", "3": "high", "4": "urgent"}
OUTBOUND_MAIL = 10
MOST_EMBEDDED = 10
NO_DESCRIPTION = (
    "Some tickets have no description, so the subject stands in for it. "
    "Freshdesk lists descriptions only if you ask with include=description."
)
ASK_FOR_THEM = "Fetch every page of /api/v2/tickets/ID/conversations, and import those too."


class Attachment(BaseModel):
    name: Text = Field("", validation_alias=AliasChoices("name", "content_file_name"))


class Conversation(BaseModel):
    ticket_id: Id | None = None
    user_id: Id | None = None
    private: Flag = None
    incoming: Flag = None
    from_email: Text = ""
    body: Text = ""
    body_text: Text = ""
    body_html: Text = ""
    attachments: Many[Attachment] = []
    created_at: Moment | None = None

    def message(self, reading: Reading, requester_id: int | None = None) -> OldMessage:
        if self.private is not False:
            kind = Message.Kind.NOTE
        else:
            kind = Message.Kind.CUSTOMER if self.incoming else Message.Kind.REPLY
        author = Person() if self.incoming else reading.directory.find(self.user_id)
        is_anothers = self.incoming and (requester_id is None or self.user_id != requester_id)
        text = _text(self.body, plain=self.body_text, html=self.body_html)
        return OldMessage(
            kind,
            reading.body(text, [each.name for each in self.attachments]),
            self.created_at,
            author=reading.team.find(author.email, author.name),
            writer=self._writer(reading) if is_anothers else None,
        )

    def _writer(self, reading: Reading) -> OldCustomer | None:
        contact = reading.directory.find(self.user_id)
        return reading.writer(contact) or reading.writer(Person(email=self.from_email))

    def read(self, reading: Reading, place: str) -> list[LaterMessage]:
        if self.ticket_id is None or self.created_at is None:
            raise Invalid("This conversation has no “ticket_id”, or no “created_at”.")
        return [LaterMessage(place, NAME, self.ticket_id, self.created_at, self.message(reading))]


class Note(BaseModel):
    """The first version's wrapping of a conversation."""

    note: Conversation


class Ticket(BaseModel):
    id: Id = Field(validation_alias=AliasChoices("display_id", "id"))
    subject: Text = ""
    description: Text = ""
    description_text: Text = ""
    description_html: Text = ""
    status: Text
    status_name: Text = ""
    priority: Text = ""
    solved_at: Moment | None = Field(
        None, validation_alias=AliasChoices(AliasPath("stats", "resolved_at"))
    )
    spam: Flag = None
    deleted: Flag = None
    source: Id | None = None
    requester_id: Id | None = None
    requester: Person | None = None
    requester_name: Text = ""
    email: Text = ""
    cc_emails: Many[Text] = Field(
        [], validation_alias=AliasChoices("cc_emails", AliasPath("cc_email", "cc_emails"))
    )
    responder_id: Id | None = None
    responder_name: Text = ""
    attachments: Many[Attachment] = []
    conversations: Many[Conversation] = []
    notes: Many[Note] = []
    created_at: Moment
    updated_at: Moment | None = None

    def read(self, reading: Reading) -> OldTicket:
        status = reading.status(self._status_word(reading), (NAME, self.id))
        self._mention_gaps(reading)
        named = Person(email=self.email, name=self.requester_name)
        requester = reading.directory.find(self.requester_id, self.requester or named)
        responder = reading.directory.find(self.responder_id, Person(name=self.responder_name))
        text = _text(self.description, plain=self.description_text, html=self.description_html)
        opening = OldMessage(
            Message.Kind.REPLY if self.source == OUTBOUND_MAIL else Message.Kind.CUSTOMER,
            reading.body(text or self.subject, [each.name for each in self.attachments]),
            self.created_at,
            stands_in=not text,
        )
        later = [*self.conversations, *(each.note for each in self.notes)]
        later.sort(key=lambda each: each.created_at or self.created_at)
        return OldTicket(
            origin=helpdesk_origin(NAME, self.id, self.created_at),
            subject=self.subject,
            status=status,
            customer=reading.customer(requester, NAME),
            assignee=reading.assignee(responder),
            messages=[opening, *(each.message(reading, requester.id) for each in later)],
            created_at=self.created_at,
            updated_at=self.updated_at,
            participants=reading.participants(self.cc_emails),
            spam=bool(self.spam),
            old_id=str(self.id),
            priority=reading.priority(PRIORITIES.get(self.priority, self.priority)),
            solved_at=self.solved_at,
        )

    def _status_word(self, reading: Reading) -> str:
        if self.spam or self.deleted:
            return "spam" if self.spam else "deleted"
        # Past the four fixed ones, each account numbers its statuses as it likes.
        return self.status if self.status in reading.meanings else self.status_name or self.status

    def _mention_gaps(self, reading: Reading) -> None:
        thread, given = (NAME, self.id), self.model_fields_set
        if not given & {"description", "description_text", "description_html"}:
            reading.warn(NO_DESCRIPTION)
        if not given & {"conversations", "notes"}:
            reading.threads.lacks_messages(thread, f"No conversations came along. {ASK_FOR_THEM}")
        elif len(self.conversations) == MOST_EMBEDDED:
            remark = f"Freshdesk puts only the oldest ten conversations in a ticket. {ASK_FOR_THEM}"
            reading.threads.lacks_messages(thread, remark)


def _text(main: str, *, plain: str, html: str) -> str:
    """The main field is HTML unless that is given beside it. Freshdesk's text has no line ends."""
    return text_of_html(html or main) or plain
