"""Reads a ticket as `export_tickets` or the API gives it."""

from typing import Literal

from django.core.exceptions import ValidationError
from pydantic import Base64Bytes, BaseModel, Field

from approvals.models import User
from approvals.plumbing.errors import Invalid
from kitebase.desk import models
from kitebase.desk.imports.readers.history import OldCustomer, OldMessage, OldTicket
from kitebase.desk.imports.readers.origins import our_origin
from kitebase.desk.imports.readers.records import Flag, Many, Moment, Text
from kitebase.desk.imports.readers.ticket_file import Reading
from kitebase.desk.imports.readers.words import folded
from kitebase.desk.tickets import File

# A key far beyond any real desk's would use up the keys that are left.
HIGHEST_KEPT = 10**9


class Attachment(BaseModel):
    name: Text
    content_type: Text = ""
    content: Base64Bytes | None = None


class Message(BaseModel):
    kind: Text = ""
    body: Text
    author: Text = ""
    shareable: Flag = None
    automatic: Flag = None
    attachments: Many[Attachment] = []
    mail_id: Text = Field("", max_length=300, pattern=r"^[^\r\n]*$")
    delivery: Literal["queued", "sent", "failed", "bounced", "unknown"] | None = None
    created_at: Moment | None = None

    def message(self, reading: Reading) -> OldMessage:
        kinds = models.Message.Kind
        known = folded(self.kind) in kinds.values
        if not known:
            reading.warn(f"The kind “{self.kind:.40}” is unknown, so it became an internal note.")
        files = [
            File(each.name, each.content_type, each.content)
            for each in self.attachments
            if each.content is not None
        ]
        linked = [each.name for each in self.attachments if each.content is None]
        return OldMessage(
            kinds(folded(self.kind)) if known else kinds.NOTE,
            reading.body(self.body, linked)
            if linked or not (files or self.automatic)
            else self.body,
            self.created_at,
            author=_username(self.author),
            shareable=bool(self.shareable),
            automatic=bool(self.automatic),
            attachments=files,
            mail_id=self.mail_id,
            # Nothing here will send it, and the other desk may have done so since.
            delivery="unknown" if self.delivery == "queued" else self.delivery or "",
        )


class Ticket(BaseModel):
    key: Text = ""
    origin: Text = Field("", max_length=200)
    subject: Text = ""
    status: Text = ""
    assignee: Text = ""
    customer_email: Text
    customer_name: Text = ""
    company: Text = ""
    messages: list[Message] = Field(min_length=1)
    created_at: Moment | None = None
    updated_at: Moment | None = None

    def read(self, reading: Reading) -> OldTicket:
        key, first = models.KEY.fullmatch(self.key), self.messages[0]
        return OldTicket(
            origin=self.origin
            or our_origin(self.key, self.customer_email, self.subject, first.body),
            number=int(key[1]) if key and int(key[1]) <= HIGHEST_KEPT else None,
            subject=self.subject,
            status=reading.status(self.status),
            customer=OldCustomer(self.customer_email, self.customer_name, self.company),
            assignee=_username(self.assignee),
            messages=[each.message(reading) for each in self.messages],
            created_at=self.created_at or first.created_at,
            updated_at=self.updated_at,
        )


def _username(name: str) -> str:
    try:
        User._meta.get_field("username").run_validators(name)
    except ValidationError:
        raise Invalid(f"“{name:.60}” is not a username.") from None
    return name
