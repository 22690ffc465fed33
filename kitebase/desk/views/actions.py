"""What the forms on a ticket's page post to."""

from collections.abc import Callable
from functools import wraps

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
from approvals.views.requests import SignedInRequest
from kitebase.desk import corrections, tickets, work
from kitebase.desk.forms import ExtrasForm, RunForm, TriageForm
from kitebase.desk.mail import relays, unsent
from kitebase.desk.models import Message, Ticket
from kitebase.desk.reply_fields import Addresses
from kitebase.desk.views.tickets import TICKETS, page


def ticket_action(
    action: Callable[[SignedInRequest, Ticket], Run | None],
) -> Callable[[SignedInRequest, str], HttpResponse]:
    """A form on the ticket page. If it is refused, the page comes back with what was typed."""

    @require_POST
    @wraps(action)
    def view(request: SignedInRequest, key: str) -> HttpResponse:
        ticket = get_object_or_404(TICKETS.led_to_by(key))
        try:
            started = action(request, ticket)
        except Refusal as refusal:
            return page(request, ticket, refusal, refused_form=action.__name__)
        return (
            HttpResponse(status=204) if "X-Live" in request.headers else redirect(started or ticket)
        )

    return view


@ticket_action
def note(request: SignedInRequest, ticket: Ticket) -> None:
    tickets.add_message(ticket, Message.Kind.NOTE, request.POST.get("note", ""), by=request.user)


@ticket_action
def reply(request: SignedInRequest, ticket: Ticket) -> None:
    form = request.POST
    reason = form.get("reason", "").strip() if form.get("action") == "override" else None
    if reason == "":
        raise Invalid(NO_REASON_TO_OVERRIDE)
    text, to = form.get("reply", ""), form.get("to", "")
    extras = cleaned(ExtrasForm(ticket, form)) | {"cc": form.getlist("cc")}
    sent = work.reply_by_hand(ticket, text, by=request.user, to=to, override=reason or "", **extras)
    unsent.dismiss_failed(ticket.key, by=request.user)
    if sent.status == Status.PENDING:
        messages.info(request, "Your reply is with the managers. It goes out if one approves it.")


@require_POST
def check(request: SignedInRequest, key: str) -> HttpResponse:
    """The checks for a reply as it is typed. This changes nothing."""
    ticket, text = get_object_or_404(TICKETS.led_to_by(key)), clean(request.POST.get("reply", ""))
    if not text.strip():
        return HttpResponse()
    try:
        extras = cleaned(ExtrasForm(ticket, request.POST)) | {"cc": request.POST.getlist("cc")}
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
        if relay := form.get("relay"):
            relays.name(relay, by=request.user)
        corrections.change_customer(
            ticket, form.get("email", ""), form.get("name", ""), by=request.user
        )
    messages.info(request, f"{ticket.key} is {ticket.customer_email}'s.")


@ticket_action
def copies(request: SignedInRequest, ticket: Ticket) -> None:
    add, remove = (
        Addresses(required=False).clean(request.POST.get(name)) for name in ("add", "remove")
    )
    corrections.change_copies(ticket, add=add, remove=remove, by=request.user)


@ticket_action
def spam(request: SignedInRequest, ticket: Ticket) -> None:
    corrections.set_spam(ticket, request.POST.get("spam") == "yes", by=request.user)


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
def triage(request: SignedInRequest, ticket: Ticket) -> None:
    form = TriageForm(ticket, request.POST)
    if not form.is_valid():
        raise Invalid("Choose an assignee and a status from the lists.")
    if "assignee" in form.changed_data:
        tickets.assign(ticket, form.cleaned_data["assignee"])
    if "status" in form.changed_data:
        tickets.set_status(ticket, form.cleaned_data["status"])
    messages.info(request, f"{ticket.key} is {ticket.status}, and {ticket.assignee or 'no one'}'s.")


def _message(request: SignedInRequest, ticket: Ticket, button: str) -> Message:
    number = request.POST.get(button, "")
    return get_object_or_404(ticket.messages, pk=number[:18] if number.isdecimal() else 0)
