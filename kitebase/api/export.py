"""Every ticket in the API's shape, with what else it takes to make the same desk again."""

from base64 import b64encode
from collections.abc import Iterator
from datetime import datetime

from django.db.models import Prefetch
from pydantic import BaseModel

from approvals import audit
from approvals.audit import AuditAction
from approvals.plumbing.chunks import chunks
from kitebase.api.schemas import TicketOut
from kitebase.desk.imports.readers.origins import origin_of
from kitebase.desk.models import Attachment, Message, Standing, Ticket
from kitebase.desk.notices import links


class Extras(BaseModel):
    company: str
    customer_is_relay: bool
    removed_cc: list[str]
    reply_to: str
    former_keys: list[dict[str, str]]
    notices: list[str]
    origin: str
    old_id: str
    looks_like_spam: bool
    chosen: list[str]
    waiting_since: datetime | None
    wait_until: datetime | None
    solved_at: datetime | None
    solved_by: str
    created_at: datetime
    updated_at: datetime


def exported_tickets() -> Iterator[dict[str, object]]:
    audit.record(AuditAction.EXPORT_TICKETS, None)
    tickets = Ticket.objects.select_related(
        "customer__company", "assignee", "solved_by"
    ).prefetch_related(
        Prefetch(
            "messages", Message.objects.select_related("author", "writer__company", "proposal")
        ),
        Prefetch("messages__attachments", Attachment.objects.defer("content")),
        "former_keys",
        Prefetch("notice_links", links.linked().select_related("notice")),
    )
    for chunk in chunks(tickets):
        yield from map(_exported, chunk)


def _exported(ticket: Ticket) -> dict[str, object]:
    messages = list(ticket.messages.all())
    line = TicketOut.of(ticket, messages).model_dump(mode="json")
    contents = Attachment.objects.values_list("content", flat=True)
    for message, shown in zip(messages, line["messages"], strict=True):
        shown["mail_id"] = message.mail_id
        if writer := message.writer:
            shown["sender_name"], shown["sender_company"] = writer.name, str(writer.company or "")
            shown["sender_is_relay"] = writer.is_relay
        for attachment, file in zip(message.attachments.all(), shown["attachments"], strict=True):
            # Its address means nothing on another desk.
            del file["url"]
            file["content"] = b64encode(contents.get(pk=attachment.pk)).decode()
    extras = Extras(
        company=ticket.company,
        customer_is_relay=bool(ticket.customer and ticket.customer.is_relay),
        removed_cc=ticket.addresses(Standing.REMOVED),
        reply_to=ticket.reply_to,
        former_keys=[
            {"key": str(each), "origin": each.imported_as, "old_id": each.old_id}
            for each in ticket.former_keys.all()
        ],
        notices=[link.notice.text for link in ticket.notice_links.all()],
        origin=origin_of(ticket, messages[0].body if messages else ""),
        old_id=ticket.old_id,
        looks_like_spam=ticket.looks_like_spam,
        chosen=ticket.chosen,
        waiting_since=ticket.waiting_since,
        wait_until=ticket.wait_until,
        solved_at=ticket.solved_at,
        solved_by=str(ticket.solved_by or ""),
        created_at=ticket.created_at,
        updated_at=ticket.updated_at,
    )
    return line | extras.model_dump(mode="json")
