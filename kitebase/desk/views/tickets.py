"""The list of tickets, a new one, and a ticket's page."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from agent.models import Run
from approvals.gate import review_queue
from approvals.gate.explanations import what_became_of
from approvals.plumbing.errors import Refusal
from approvals.plumbing.text import clean
from approvals.views.paging import page_of
from approvals.views.requests import SignedInRequest, for_the_team
from kitebase.desk import merges, refunds, search, tickets
from kitebase.desk.forms import ExtrasForm, NewTicketForm, RunForm, TriageForm
from kitebase.desk.mail.addresses import why_not_to
from kitebase.desk.models import Standing, Ticket
from kitebase.desk.recipients import is_relay, recipients
from kitebase.desk.tools.reply import ReplyToCustomer

TICKETS = Ticket.objects.select_related("customer__company", "assignee")


@require_safe
def ticket_list(request: SignedInRequest) -> HttpResponse:
    query, status = clean(request.GET.get("q", "")), request.GET.get("status", "")
    found = search.filter_tickets(TICKETS.order_by("-updated_at", "-pk"), query)
    is_spam = request.GET.get("view") == "spam"
    # A search must find a customer's mail wherever it has gone.
    found = found if query and not is_spam else found.filter(spam=is_spam)
    if status in Ticket.Status.values:
        found = found.filter(status=status)
    if request.GET.get("mine"):
        found = found.filter(assignee=request.user)
    context = {
        "page": page_of(request, found),
        "query": query,
        "status": status,
        "statuses": Ticket.Status.choices,
        "is_spam": is_spam,
    }
    return render(request, "desk/tickets.html", context)


@for_the_team
@require_http_methods(["GET", "HEAD", "POST"])
def new_ticket(request: SignedInRequest, writes_first: bool = False) -> HttpResponse:
    form = NewTicketForm(request.POST or None, label_suffix="")
    if writes_first:
        del form.fields["body"]
    start = (
        partial(tickets.start_to_write, by=request.user) if writes_first else tickets.open_ticket
    )
    if form.is_valid():
        try:
            return redirect(start(**form.cleaned_data))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {"form": form, "writes_first": writes_first}
    return render(request, "desk/new.html", context, status=422 if form.errors else 200)


@require_safe
def ticket_page(request: SignedInRequest, key: str) -> HttpResponse:
    ticket = get_object_or_404(TICKETS.led_to_by(key))
    if ticket.key == key.upper() or "X-Live" in request.headers:
        return page(request, ticket)
    messages.info(request, f"{key.upper()} was merged into this ticket.")
    return redirect(ticket)


def page(
    request: SignedInRequest, ticket: Ticket, refusal: Refusal | None = None, refused_form: str = ""
) -> HttpResponse:
    merged = list(ticket.former_keys.all())
    runs = Run.objects.filter(mandate__subject__in=[ticket.key, *map(str, merged)])
    getting = recipients(ticket)
    context = {
        "ticket": ticket,
        "merged": merged,
        "twin": merges.likely_twin(ticket),
        "conversation": ticket.conversation(),
        "getting": getting,
        "unticked": {*getting.cc} - {*request.POST.getlist("cc")}
        if refused_form == "reply"
        else (),
        "suggested": ticket.addresses(Standing.SUGGESTED),
        "is_a_relays": ticket.customer and is_relay(ticket.customer),
        "not_sending": " ".join(filter(None, map(why_not_to, getting))),
        "extras": ExtrasForm(ticket, request.POST if refused_form == "reply" else None),
        "triage": TriageForm(ticket),
        "run_form": RunForm(request.POST if refused_form == "ask" else None),
        "orders": refunds.recent_orders(ticket.customer),
        "cards": review_queue.waiting().filter(mandate__subject=ticket.key),
        "held": [
            (call, what_became_of(call), call.tool == ReplyToCustomer.name)
            for call in review_queue.held().filter(mandate__subject=ticket.key).order_by("pk")
        ],
        "runs": runs.select_related("mandate__requester")
        .defer("system", "tools")
        .order_by("-pk")[:10],
        "refusal": refusal,
        "refused_form": refused_form,
    }
    return render(request, "desk/ticket.html", context, status=refusal.status if refusal else 200)
