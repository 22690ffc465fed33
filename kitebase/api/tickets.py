"""The API's routes for tickets."""

from django.db import transaction
from django.db.models import Prefetch
from django.http import Http404
from ninja import Query, Router, Status

from approvals.models import User
from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from approvals.views.requests import SignedInRequest
from kitebase.api.schemas import (
    MergeIn,
    MessageIn,
    MessageOut,
    TicketChange,
    TicketIn,
    TicketList,
    TicketOut,
)
from kitebase.desk import corrections, fields, folders, merges, tickets
from kitebase.desk.folders import Folder
from kitebase.desk.models import Message, Ticket

router = Router()


@router.post("tickets", response={201: TicketOut})
def open_ticket(request: SignedInRequest, body: TicketIn) -> Status[TicketOut]:
    return Status(201, TicketOut.of(tickets.open_ticket(**body.model_dump())))


@router.get("tickets", response=TicketList)
def list_tickets(
    request: SignedInRequest,
    view: Folder = Folder.ALL,
    q: str = Query("", max_length=500),  # type: ignore[type-arg]
    limit: int = Query(50, ge=1, le=500),  # type: ignore[type-arg]
    offset: int = Query(0, ge=0, lt=2**31),  # type: ignore[type-arg]
) -> TicketList:
    listed = folders.tickets_in(view, request.user, clean(q).strip())
    messages = Message.objects.select_related("author", "writer", "proposal")
    whole = listed.select_related("customer", "assignee").prefetch_related(
        Prefetch("messages", messages), "messages__attachments"
    )
    items = [TicketOut.of(each, [*each.messages.all()]) for each in whole[offset : offset + limit]]
    return TicketList(items=items, count=listed.count())


@router.get("tickets/{key}", response=TicketOut)
def get_ticket(request: SignedInRequest, key: str) -> TicketOut:
    return TicketOut.of(found(key))


@router.post("tickets/{key}/messages", response={201: MessageOut})
def add_message(request: SignedInRequest, key: str, body: MessageIn) -> Status[MessageOut]:
    by = request.user if body.kind == "note" else None
    with transaction.atomic():
        message = tickets.add_message(found(key), Message.Kind(body.kind), body.body, by=by)
        if body.shareable:
            tickets.share_note(message, True, by=request.user)
    return Status(201, MessageOut.of(message))


@router.patch("tickets/{key}", response=TicketOut)
def change_ticket(request: SignedInRequest, key: str, body: TicketChange) -> TicketOut:
    """All of it, or none."""
    given, by = body.model_fields_set, request.user
    with tickets.locked(found(key).pk) as ticket:
        if "customer_email" in given:
            corrections.change_customer(ticket, body.customer_email, by=by)
        if "cc" in given:
            corrections.set_copies(ticket, body.cc, by=by)
        if "spam" in given:
            corrections.set_spam(ticket, body.spam, by=by)
        if "assignee" in given:
            fields.assign(ticket, _teammate(body.assignee) if body.assignee else None, by=by)
        if "priority" in given:
            fields.set_priority(ticket, body.priority, by=by)
        if "topic" in given:
            fields.set_topic(ticket, body.topic or "", by=by)
        if "needs_reply" in given:
            fields.set_needs_reply(ticket, body.needs_reply, by=by)
        if "status" in given:
            fields.set_status(ticket, Ticket.Status(body.status), by=by)
    return TicketOut.of(ticket)


@router.post("tickets/{key}/merge", response=TicketOut)
def merge(request: SignedInRequest, key: str, body: MergeIn) -> TicketOut:
    ticket, into = found(key), found(body.into)
    is_a_repeat = ticket == into and ticket.has_taken_in(key)
    if not is_a_repeat:
        merges.merge(ticket, into, by=request.user)
    return TicketOut.of(into)


def found(key: str) -> Ticket:
    if ticket := Ticket.objects.led_to_by(key).first():
        return ticket
    raise Http404


def _teammate(username: str) -> User:
    if teammate := User.objects.team().filter(username__iexact=username).first():
        return teammate
    raise Invalid(f"“{username:.150}” is not someone who takes tickets.")
