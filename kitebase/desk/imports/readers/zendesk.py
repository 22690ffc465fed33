"""Reads Zendesk's tickets, comments and audits, from its JSON export or its API."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.readers.history import (
    LaterMessage,
    OldMessage,
    OldTicket,
    no_address,
)
from kitebase.desk.imports.readers.origins import helpdesk_origin
from kitebase.desk.imports.readers.pages import text_of_html
from kitebase.desk.imports.readers.people import Person
from kitebase.desk.imports.readers.records import Flag, Id, Many, Moment, Text
from kitebase.desk.imports.readers.ticket_file import Reading
from kitebase.desk.models import Message

NAME = "zendesk"
SYSTEM = -1
LONGEST_ID = 18
COMMENT_EVENTS = ("Comment", "VoiceComment")
# Each line of a transcript opens with its time.
CHAT_LINE = re.compile(r"^\(\d\d?:\d\d:\d\d(?: [AP]M)?\) \S", re.MULTILINE)
# A file's name may count its page, or a browser's copies.
NOT_THE_ID = re.compile(r"(?<![a-z])(?:page|part|p|v)[-_ .]?\d+|\(\d+\)", re.IGNORECASE)
NO_COMMENTS = (
    "No comments came along, so only the description is here. "
    "Import the audits or the comments too."
)


class Via(BaseModel):
    channel: Text = ""
    sender: Text = Field("", validation_alias=AliasPath("source", "from", "address"))


class Attachment(BaseModel):
    file_name: Text = ""


class Comment(BaseModel):
    ticket_id: Id | None = None
    author_id: Id | None = None
    author: Person | None = None
    public: Flag = None
    via: Via | None = None
    body: Text = ""
    plain_body: Text = ""
    html_body: Text = ""
    attachments: Many[Attachment] = []
    created_at: Moment | None = None
    error: Text = ""
    """Stands in for the comments of a ticket that was too large to export."""

    def message(self, reading: Reading, requester_id: int | None) -> OldMessage:
        author = reading.directory.find(self.author_id, self.author)
        text = self.body or self.plain_body or text_of_html(self.html_body)
        body = reading.body(text, [each.file_name for each in self.attachments])
        if label := self._label(body):
            shown = bool(self.public)
            return OldMessage(
                Message.Kind.NOTE, body, self.created_at, shareable=shown, label=label
            )
        by_customer = author.role == "end-user" or (author.id and author.id == requester_id)
        if not self.public:
            kind = Message.Kind.NOTE
        else:
            kind = Message.Kind.CUSTOMER if by_customer else Message.Kind.REPLY
        username = "" if by_customer else reading.team.find(author.email, author.name)
        is_anothers = by_customer and author.id != requester_id
        writer = reading.writer(author) if is_anothers else None
        return OldMessage(kind, body, self.created_at, author=username, writer=writer)

    def read(self, reading: Reading, place: str) -> list[LaterMessage]:
        if self.created_at is None:
            raise Invalid("This comment has no “created_at”.")
        ticket_id = _id_in_the_name(reading) if self.ticket_id is None else self.ticket_id
        author = reading.directory.find(self.author_id, self.author)
        email = author.email or (no_address(NAME, author.id) if author.id else "")
        message = self.message(reading, None)
        return [LaterMessage(place, NAME, ticket_id, self.created_at, message, author.id, email)]

    def _label(self, body: str) -> str:
        channel = self.via.channel if self.via else ""
        if channel == "chat_transcript" or (channel != "email" and CHAT_LINE.findall(body)[1:]):
            return "Chat transcript, with both sides' words"
        if self.author_id == SYSTEM or channel in ("rule", "system"):
            return "Written by Zendesk, not by a person"
        return ""


def _if_a_comment(event: object) -> object:
    return event if isinstance(event, dict) and event.get("type") in COMMENT_EVENTS else None


class Audit(BaseModel):
    """One update of a ticket. Its events leave out what they have in common with it."""

    ticket_id: Id
    author_id: Id | None = None
    via: Via | None = None
    events: Many[Annotated[Comment | None, BeforeValidator(_if_a_comment)]]
    created_at: Moment

    def read(self, reading: Reading, place: str) -> list[LaterMessage]:
        shared = {name: value for name, value in self if name != "events"}
        comments = [
            event.model_copy(update={k: v for k, v in shared.items() if getattr(event, k) is None})
            for event in filter(None, self.events)
        ]
        return [later for comment in comments for later in comment.read(reading, place)]


class Copied(Person):
    id: Id | None = Field(None, validation_alias=AliasChoices("id", "user_id"))
    email: Text = Field("", validation_alias=AliasChoices("email", "user_email"))


def _as_a_person(given: object) -> object:
    """One of a list of people may be only an id, or only an address."""
    if isinstance(given, dict):
        return given
    return {"email" if isinstance(given, str) and "@" in given else "id": given}


People = Many[Annotated[Copied, BeforeValidator(_as_a_person)]]


class Ticket(BaseModel):
    id: Id
    subject: Text = ""
    description: Text = ""
    status: Text = ""
    priority: Text = ""
    solved_at: Moment | None = Field(
        None,
        validation_alias=AliasChoices(
            AliasPath("dates", "solved_at"), AliasPath("metric_set", "solved_at")
        ),
    )
    is_public: Flag = True
    requester_id: Id | None = None
    requester: Person | None = None
    submitter_id: Id | None = None
    via: Via | None = None
    assignee_id: Id | None = None
    assignee: Person | None = None
    email_ccs: People = Field([], validation_alias=AliasChoices("email_ccs", "email_cc_ids"))
    collaborators: People = Field(
        [], validation_alias=AliasChoices("collaborators", "collaborator", "collaborator_ids")
    )
    comments: Many[Comment] = []
    created_at: Moment
    updated_at: Moment | None = None

    def read(self, reading: Reading) -> OldTicket:
        status = reading.status(self.status, (NAME, self.id))
        requester = reading.directory.find(self.requester_id, self.requester)
        # Otherwise the sender may be an agent who forwarded the customer's mail.
        if not requester.email and self.via and self.submitter_id == requester.id:
            requester.email = self.via.sender
        comments = [comment for comment in self.comments if not comment.error]
        if len(comments) < len(self.comments):
            reading.warn(f"Zendesk left out comments of ticket {self.id}, which was too large.")
        if not comments:
            reading.threads.lacks_messages((NAME, self.id), NO_COMMENTS)
        messages = [comment.message(reading, requester.id) for comment in comments]
        return OldTicket(
            origin=helpdesk_origin(NAME, self.id, self.created_at),
            subject=self.subject,
            status=status,
            customer=reading.customer(requester, NAME),
            assignee=reading.assignee(reading.directory.find(self.assignee_id, self.assignee)),
            messages=messages or [self._description(requester)],
            created_at=self.created_at,
            updated_at=self.updated_at,
            old_id=str(self.id),
            priority=reading.priority(self.priority),
            solved_at=self.solved_at,
            requester=requester.id,
            participants=reading.participants(self._in_copy(reading)),
        )

    def _in_copy(self, reading: Reading) -> list[str]:
        """Its collaborators also take in the agents who follow it."""
        listed = [*self.email_ccs, *self.collaborators]
        people = (reading.directory.find(each.id, each) for each in listed)
        outside = (each for each in people if each.role not in ("agent", "admin"))
        return [each.email for each in outside if not reading.team.find(each.email)]

    def _description(self, requester: Person) -> OldMessage:
        """It is the first comment over again, without saying who may read it."""
        mailed_in = self.via is not None and self.via.channel == "email"
        is_theirs = mailed_in and self.is_public and self.submitter_id in (None, requester.id)
        kind = Message.Kind.CUSTOMER if is_theirs else Message.Kind.NOTE
        return OldMessage(kind, self.description or self.subject, self.created_at, stands_in=True)


def _id_in_the_name(reading: Reading) -> int:
    """A page of comments doesn't say which ticket they are on."""
    path = Path(reading.source.name)
    numbers = re.findall(r"[0-9]+", NOT_THE_ID.sub("", path.stem))
    numbers = numbers or re.findall(r"^[0-9]+$", path.parent.name)
    if len(numbers) != 1 or len(numbers[0]) > LONGEST_ID:
        raise Invalid(
            "This comment doesn't say which ticket it is on. Name its file for the ticket, "
            "as in ticket-123-comments.json, or import the ticket's audits instead."
        )
    reading.warn(f"By its name, its comments are those of ticket {int(numbers[0])}.")
    return int(numbers[0])
