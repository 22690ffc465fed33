"""What the composer, and a ticket's other forms, post to."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agent.models import Run
from approvals.gate.decisions import NO_REASON_TO_OVERRIDE
from approvals.models.proposals import Status
from approvals.plumbing.errors import Invalid, Refusal
from approvals.plumbing.text import clean
from approvals.views.forms import cleaned
from approvals.views.preview import outlook
from approvals.views.requests import SignedInRequest, ticked
from kitebase.desk import corrections, fields, tickets, work
from kitebase.desk.folders import Folder
from kitebase.desk.forms import ExtrasForm, FieldsForm, RunForm
from kitebase.desk.mail import relays, unsent
from kitebase.desk.models import Message, Practice, Ticket
from kitebase.desk.reply_fields import Addresses
from kitebase.desk.workspace.pages import place_of, screen, ticket_or_404
from kitebase.desk.workspace.places import Entry


def ticket_action(
    action: Callable[[SignedInRequest, Ticket], bool | Run | None],
) -> Callable[[SignedInRequest, str], HttpResponse]:
    """The action says whether the ticket is dealt with, and the next one is to be opened.

    If it is refused, the page comes back with what was typed.
    """

    @require_POST
    @wraps(action)
    def view(request: SignedInRequest, key: str) -> HttpResponse:
        ticket, in_place = ticket_or_404(key), "X-Live" in request.headers
        place = place_of(request, ticket)
        # With no list named, as from a script, it leads to the ticket or to the new run.
        order = place.entries() if "view" in request.GET and not in_place else None
        try:
            outcome = action(request, ticket)
        except Refusal as refusal:
            if in_place:
                return HttpResponse(str(refusal), "text/plain; charset=utf-8", refusal.status)
            ticket = ticket_or_404(key)
            return screen(place, ticket, refusal=refusal, refused_form=action.__name__)
        if in_place:
            return HttpResponse(status=204)
        if order is None:
            return redirect(outcome if isinstance(outcome, Run) else ticket)
        here = Entry(ticket.key, ticket.pk)
        moves_on = outcome is True and place.view not in (Folder.ALL, Folder.SPAM)
        return redirect(place.url_of(place.after(ticket.key, order) if moves_on else here))

    return view


@ticket_action
def note(request: SignedInRequest, ticket: Ticket) -> None:
    work.refuse_during_a_hold(ticket)
    tickets.add_message(ticket, Message.Kind.NOTE, request.POST.get("note", ""), by=request.user)


@ticket_action
def reply(request: SignedInRequest, ticket: Ticket) -> bool:
    form = request.POST
    reason = form.get("reason", "").strip() if form.get("action") == "override" else None
    if reason == "":
        raise Invalid(NO_REASON_TO_OVERRIDE)
    text, to = form.get("reply", ""), form.get("to", "")
    extras = _extras(request, ticket) | {"hold_seconds": settings.UNDO_SECONDS}
    sent = work.reply_by_hand(
        ticket, text, by=request.user, to=to, seen=_seen(request), override=reason or "", **extras
    )
    unsent.dismiss_failed(ticket.key, by=request.user)
    if sent.status == Status.PENDING:
        messages.info(request, "Your reply is with the managers. It goes out if one approves it.")
        return False
    fields.drop_drafts(ticket, f"{request.user} replied by hand.", by=request.user)
    if not sent.can_be_undone:
        messages.info(request, f"{ticket.key}: your reply is on its way.")
    return form.get("then", "keep_open") != "keep_open"


@require_POST
def check(request: SignedInRequest, key: str) -> HttpResponse:
    """The checks for a reply as it is typed. This changes nothing."""
    ticket, text = ticket_or_404(key), clean(request.POST.get("reply", ""))
    if not text.strip():
        return HttpResponse()
    try:
        extras = _extras(request, ticket)
        context = outlook(work.preview_reply(ticket, text, by=request.user, **extras), request.user)
    except Refusal as refusal:
        context = {"problem": refusal}
    return render(request, "approvals/preview.html", context)


@ticket_action
def share(request: SignedInRequest, ticket: Ticket) -> None:
    shareable = "share" in request.POST
    marked = _message(request, ticket, "share" if shareable else "unshare")
    tickets.share_note(marked, shareable, by=request.user)


@ticket_action
def vouch(request: SignedInRequest, ticket: Ticket) -> None:
    """That a mail is a teammate's, or a person's."""
    if "confirm" in request.POST:
        corrections.confirm(_message(request, ticket, "confirm"), by=request.user)
    else:
        corrections.mark_as_a_person(_message(request, ticket, "person"), by=request.user)


@ticket_action
def customer(request: SignedInRequest, ticket: Ticket) -> None:
    form = request.POST
    with transaction.atomic():
        if "keep" in form:
            corrections.keep_customer(ticket, by=request.user)
        else:
            email, name = form.get("email", ""), form.get("name", "")
            corrections.change_customer(ticket, email, name, by=request.user)
        if relay := form.get("relay"):
            relays.name(relay, by=request.user)
    messages.info(request, f"{ticket.key} is {ticket.customer_email}'s.")


@ticket_action
def copies(request: SignedInRequest, ticket: Ticket) -> None:
    add, remove = (
        Addresses(required=False).clean(request.POST.get(name)) for name in ("add", "remove")
    )
    corrections.change_copies(ticket, add=add, remove=remove, by=request.user)


@ticket_action
def spam(request: SignedInRequest, ticket: Ticket) -> bool:
    is_spam = request.POST.get("spam") == "yes"
    corrections.set_spam(ticket, is_spam, by=request.user)
    messages.info(request, f"{ticket.key} is {'in' if is_spam else 'back from'} Spam.")
    return is_spam


@ticket_action
def no_reply_needed(request: SignedInRequest, ticket: Ticket) -> bool:
    is_needed = "undo" in request.POST
    fields.set_needs_reply(ticket, is_needed, by=request.user, seen=_seen(request))
    messages.info(request, f"{ticket.key} needs {'a' if is_needed else 'no'} reply.")
    return not is_needed


@ticket_action
def ask(request: SignedInRequest, ticket: Ticket) -> Run:
    form = RunForm(request.POST)
    if not form.is_valid():
        raise Invalid("Choose a mode and tools from the lists.")
    return work.ask_agent(
        ticket, request.POST.get("request", ""), by=request.user, **form.cleaned_data
    )


@ticket_action
def summarise(request: SignedInRequest, ticket: Ticket) -> Run:
    return work.summarise(ticket, by=request.user)


@ticket_action
@transaction.atomic
def triage(request: SignedInRequest, ticket: Ticket) -> None:
    """Only the fields that are posted, so that a colleague's change to another is kept."""
    form, by = FieldsForm(ticket, Practice.current(), request.POST), request.user
    given = {name: value for name, value in cleaned(form).items() if form.is_given(name)}
    if "assignee" in given:
        fields.assign(ticket, given["assignee"], by=by)
    if "priority" in given:
        fields.set_priority(ticket, given["priority"], by=by)
    if "topic" in given:
        fields.set_topic(ticket, given["topic"], by=by)
    if "language" in given:
        fields.set_language(ticket, given["language"], by=by)
    if "status" in given:
        fields.set_status(ticket, given["status"], by=by, seen=_seen(request))


def _extras(request: SignedInRequest, ticket: Ticket) -> dict[str, Any]:
    given = cleaned(ExtrasForm(ticket, request.POST)) | {"cc": request.POST.getlist("cc")}
    given["then"] = request.POST.get("then", "keep_open")
    if given["then"] != "wait" or not given["wait_days"]:
        del given["wait_days"]
    return given


def _seen(request: SignedInRequest) -> int | None:
    """The newest message that they have had in sight."""
    return next(iter(ticked(request, "seen", 1)), None)


def _message(request: SignedInRequest, ticket: Ticket, button: str) -> Message:
    number = request.POST.get(button, "")
    return get_object_or_404(ticket.messages, pk=number[:18] if number.isdecimal() else 0)
