"""Reads a ticket as `export_tickets` or the API gives it."""

from typing import Annotated, Literal

from django.conf import settings
from django.core.exceptions import ValidationError
from pydantic import Base64Bytes, BaseModel, Field

from approvals.models import User
from approvals.plumbing.errors import Invalid
from kitebase.desk import models
from kitebase.desk.imports.readers.history import OldCustomer, OldKey, OldMessage, OldTicket
from kitebase.desk.imports.readers.origins import our_origin
from kitebase.desk.imports.readers.records import Flag, Many, Moment, Text
from kitebase.desk.imports.readers.ticket_file import Reading
from kitebase.desk.imports.readers.words import folded
from kitebase.desk.models import Authentication, Standing
from kitebase.desk.tickets import File

# A key far beyond any real desk's would use up the keys that are left.
HIGHEST_KEPT = 10**9
# Nothing here will send a queued reply, and the other desk may have done so since.
DELIVERY_HERE: dict[str | None, str] = {"queued": "unknown", "unconfirmed": ""}


class Attachment(BaseModel):
    name: Text
    content_type: Text = ""
    content: Base64Bytes | None = None


class Message(BaseModel):
    kind: Text = ""
    body: Text
    author: Text = ""
    sender: Text = ""
    sender_name: Text = ""
    sender_company: Text = ""
    sender_is_relay: Flag = None
    unconfirmed: Flag = None
    shareable: Flag = None
    automatic: Flag = None
    attachments: Many[Attachment] = []
    mail_id: Text = Field("", max_length=300, pattern=r"^[^\r\n]*$")
    delivery: Literal["queued", "sent", "failed", "bounced", "unknown", "unconfirmed"] | None = None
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
        details = (self.sender_name, self.sender_company, bool(self.sender_is_relay))
        return OldMessage(
            kinds(folded(self.kind)) if known else kinds.NOTE,
            reading.body(self.body, linked)
            if linked or not (files or self.automatic)
            else self.body,
            self.created_at,
            author=_username(self.author),
            writer=OldCustomer(self.sender, *details) if self.sender else None,
            # An export of an earlier version doesn't say, since only the customer could write.
            is_nameless="sender" in self.model_fields_set and not self.sender,
            unconfirmed=bool(self.unconfirmed),
            shareable=bool(self.shareable),
            automatic=bool(self.automatic),
            attachments=files,
            mail_id=self.mail_id,
            delivery=DELIVERY_HERE.get(self.delivery, self.delivery) or "",
        )


class FormerKey(BaseModel):
    key: Text
    origin: Text = Field("", max_length=200)
    old_id: Text = Field("", max_length=models.MAX_OLD_ID)


class Ticket(BaseModel):
    key: Text = ""
    origin: Text = Field("", max_length=200)
    subject: Text = ""
    status: Text = ""
    assignee: Text = ""
    customer_email: Text
    customer_name: Text = ""
    company: Text = ""
    customer_is_relay: Flag = None
    cc: Many[Text] = []
    suggested_cc: Many[Text] = []
    removed_cc: Many[Text] = []
    reply_to: Text = Field("", max_length=254)
    authentication: Authentication = Authentication.NONE
    spam: Flag = None
    needs_reply: Flag = None
    priority: Text = ""
    topic: Text = ""
    language: Text = Field("", max_length=35, pattern=r"^[A-Za-z0-9-]*$")
    looks_like_spam: Flag = None
    chosen: list[Annotated[str, Field(pattern="^[a-z_]{1,40}$")]] | None = None
    waiting_since: Moment | None = None
    wait_until: Moment | None = None
    solved_at: Moment | None = None
    solved_by: Text = ""
    old_id: Text = ""
    former_keys: Many[FormerKey] = []
    messages: list[Message]
    created_at: Moment | None = None
    updated_at: Moment | None = None

    def read(self, reading: Reading) -> OldTicket:
        first = self.messages[0] if self.messages else Message(body="")
        details = (self.customer_name, self.company, bool(self.customer_is_relay))
        key = self._kept(FormerKey(key=self.key))
        return OldTicket(
            origin=self.origin
            or our_origin(self.key, self.customer_email, self.subject, first.body),
            key=key,
            old_id=self.old_id or ("" if key else self.key),
            subject=self.subject,
            status=reading.status(self.status),
            customer=OldCustomer(self.customer_email, *details) if self.customer_email else None,
            assignee=_username(self.assignee),
            messages=[each.message(reading) for each in self.messages],
            created_at=self.created_at or first.created_at,
            updated_at=self.updated_at,
            participants=reading.participants(self.cc)
            | reading.participants(self.suggested_cc, Standing.SUGGESTED)
            | reading.participants(self.removed_cc, Standing.REMOVED),
            reply_to=self.reply_to.lower(),
            authentication=self.authentication,
            spam=bool(self.spam),
            # Spam never says that it does, but may once it is brought back.
            needs_reply=None if self.spam else self.needs_reply,
            former_keys=list(filter(None, map(self._kept, self.former_keys))),
            priority=reading.priority(self.priority),
            topic=self.topic,
            language=self.language,
            looks_like_spam=bool(self.looks_like_spam),
            chosen=self.chosen,
            waiting_since=self.waiting_since,
            wait_until=self.wait_until,
            solved_at=self.solved_at,
            solved_by=_username(self.solved_by),
        )

    def _kept(self, given: FormerKey) -> OldKey | None:
        """Only a desk's own export, which has origins, can bring a new prefix with it."""
        match = models.KEY.fullmatch(given.key)
        if not match or int(match["number"]) > HIGHEST_KEPT:
            return None
        key = OldKey(match["prefix"].upper(), int(match["number"]), given.origin, given.old_id)
        is_usual = key.prefix in (models.FIRST_PREFIX, settings.TICKET_PREFIX)
        return key if self.origin or is_usual else None


def _username(name: str) -> str:
    try:
        User._meta.get_field("username").run_validators(name)
    except ValidationError:
        raise Invalid(f"“{name:.60}” is not a username.") from None
    return name
