"""Reads Zendesk's tickets and comments, from its JSON export or its API."""

from pydantic import AliasPath, BaseModel, Field

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.readers.history import (
    LaterMessage,
    OldMessage,
    OldTicket,
    helpdesk_origin,
    no_address,
)
from kitebase.desk.imports.readers.pages import text_of_html
from kitebase.desk.imports.readers.people import Person
from kitebase.desk.imports.readers.records import Flag, Id, Many, Moment, Text
from kitebase.desk.imports.readers.ticket_file import Reading
from kitebase.desk.models import Message

NAME = "zendesk"


class Attachment(BaseModel):
    file_name: Text = ""


class Comment(BaseModel):
    ticket_id: Id | None = None
    author_id: Id | None = None
    author: Person | None = None
    public: Flag = None
    body: Text = ""
    plain_body: Text = ""
    html_body: Text = ""
    attachments: Many[Attachment] = []
    created_at: Moment | None = None
    error: Text = ""
    """Stands in for the comments of a ticket that was too large to export."""

    def message(self, reading: Reading, requester_id: int | None) -> OldMessage:
        author = reading.directory.find(self.author_id, self.author)
        by_customer = author.role == "end-user" or (author.id and author.id == requester_id)
        if not self.public:
            kind = Message.Kind.NOTE
        else:
            kind = Message.Kind.CUSTOMER if by_customer else Message.Kind.REPLY
        text = self.body or self.plain_body or text_of_html(self.html_body)
        return OldMessage(
            kind,
            reading.body(text, [each.file_name for each in self.attachments]),
            self.created_at,
            author="" if by_customer else reading.team.find(author.email, author.name),
        )

    def read(self, reading: Reading) -> LaterMessage:
        if self.ticket_id is None or self.created_at is None:
            raise Invalid(
                "This comment doesn't say which ticket it is on, or when. "
                "Give it “ticket_id” and “created_at”, or put it in its ticket's “comments”."
            )
        author = reading.directory.find(self.author_id, self.author)
        email = author.email or (no_address(NAME, author.id) if author.id else "")
        return LaterMessage(NAME, self.ticket_id, self.message(reading, None), email)


class Ticket(BaseModel):
    id: Id
    subject: Text = ""
    description: Text = ""
    status: Text = ""
    is_public: Flag = True
    requester_id: Id | None = None
    requester: Person | None = None
    submitter_id: Id | None = None
    mailed_from: Text = Field("", validation_alias=AliasPath("via", "source", "from", "address"))
    assignee_id: Id | None = None
    assignee: Person | None = None
    comments: Many[Comment] = []
    created_at: Moment
    updated_at: Moment | None = None

    def read(self, reading: Reading) -> OldTicket:
        requester = reading.directory.find(self.requester_id, self.requester)
        # Otherwise the sender may be an agent who forwarded the customer's mail.
        if not requester.email and self.submitter_id == requester.id:
            requester.email = self.mailed_from
        comments = [comment for comment in self.comments if not comment.error]
        if len(comments) < len(self.comments):
            reading.warn(f"Zendesk left out comments of ticket {self.id}, which was too large.")
        # The description is the first comment over again, without saying who may read it.
        their_own = self.submitter_id in (None, requester.id)
        messages = [comment.message(reading, requester.id) for comment in comments] or [
            OldMessage(
                Message.Kind.CUSTOMER if self.is_public and their_own else Message.Kind.NOTE,
                self.description or self.subject,
                self.created_at,
            )
        ]
        return OldTicket(
            origin=helpdesk_origin(NAME, self.id, self.created_at),
            subject=self.subject,
            status=reading.status(self.status),
            customer=reading.customer(requester, NAME),
            assignee=reading.assignee(reading.directory.find(self.assignee_id, self.assignee)),
            messages=messages,
            created_at=self.created_at,
            updated_at=self.updated_at,
        )
