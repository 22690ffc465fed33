"""The ticket and help pages."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from agent.models import Run
from approvals.gate import review_queue
from approvals.gate.decisions import NO_REASON_TO_OVERRIDE
from approvals.gate.explanations import what_became_of
from approvals.models.proposals import Status
from approvals.plumbing.errors import Invalid, Refusal
from approvals.plumbing.text import clean
from approvals.views.paging import PAGE_SIZE, page_of
from approvals.views.preview import outlook
from approvals.views.requests import SignedInRequest, for_the_team
from kitebase.desk import refunds, search, tickets, work
from kitebase.desk.forms import NewTicketForm, RunForm, TriageForm
from kitebase.desk.mail import unsent
from kitebase.desk.mail.addresses import why_not_to
from kitebase.desk.models import Article, Attachment, Message, Ticket
from kitebase.desk.tools.reply import ReplyToCustomer

TICKETS = Ticket.objects.select_related("customer__company", "assignee")


@require_safe
def ticket_list(request: SignedInRequest) -> HttpResponse:
    query, status = clean(request.GET.get("q", "")), request.GET.get("status", "")
    found = search.filter_tickets(TICKETS.order_by("-updated_at", "-pk"), query)
    if status in Ticket.Status.values:
        found = found.filter(status=status)
    if request.GET.get("mine"):
        found = found.filter(assignee=request.user)
    page = page_of(request, found)
    context = {"page": page, "query": query, "status": status, "statuses": Ticket.Status.choices}
    return render(request, "desk/tickets.html", context)


@for_the_team
@require_http_methods(["GET", "HEAD", "POST"])
def new_ticket(request: SignedInRequest) -> HttpResponse:
    form = NewTicketForm(request.POST or None, label_suffix="")
    if form.is_valid():
        try:
            return redirect(tickets.open_ticket(**form.cleaned_data))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "desk/new.html", {"form": form}, status=422 if form.errors else 200)


@require_safe
def ticket_page(request: SignedInRequest, key: str) -> HttpResponse:
    return _page(request, get_object_or_404(TICKETS.with_key(key)))


def ticket_action(
    action: Callable[[SignedInRequest, Ticket], Run | None],
) -> Callable[[SignedInRequest, str], HttpResponse]:
    """A form on the ticket page. If it is refused, the page comes back with what was typed."""

    @require_POST
    @wraps(action)
    def view(request: SignedInRequest, key: str) -> HttpResponse:
        ticket = get_object_or_404(TICKETS.with_key(key))
        try:
            started = action(request, ticket)
        except Refusal as refusal:
            return _page(request, ticket, refusal, refused_form=action.__name__)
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
    sent = work.reply_by_hand(ticket, text, by=request.user, to=to, override=reason or "")
    unsent.dismiss_failed(ticket.key, by=request.user)
    if sent.status == Status.PENDING:
        messages.info(request, "Your reply is with the managers. It goes out if one approves it.")


@require_POST
def check(request: SignedInRequest, key: str) -> HttpResponse:
    """The checks for a reply as it is typed. This changes nothing."""
    ticket, text = get_object_or_404(TICKETS.with_key(key)), clean(request.POST.get("reply", ""))
    if not text.strip():
        return HttpResponse()
    context = outlook(work.preview_reply(ticket, text, by=request.user), request.user)
    return render(request, "approvals/preview.html", context)


@ticket_action
def share(request: SignedInRequest, ticket: Ticket) -> None:
    shareable = "share" in request.POST
    number = request.POST.get("share" if shareable else "unshare", "")
    marked = get_object_or_404(ticket.messages, pk=number[:18] if number.isdecimal() else 0)
    tickets.share_note(marked, shareable, by=request.user)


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


@require_safe
def attachment(request: SignedInRequest, pk: int) -> HttpResponse:
    file = get_object_or_404(Attachment, pk=pk)
    return download(file.name, bytes(file.content))


@require_safe
def attachment_thumbnail(request: SignedInRequest, pk: int) -> HttpResponse:
    # Slow to load, and most requests never need it.
    from kitebase.desk.thumbnails import thumbnail

    if not (drawn := thumbnail(bytes(get_object_or_404(Attachment, pk=pk).content))):
        return redirect(static("kitebase/no-picture.svg"))
    headers = {"Content-Type": "image/png", "Cache-Control": "private, max-age=600"}
    return HttpResponse(drawn, headers=headers)


def download(name: str, content: bytes) -> HttpResponse:
    """A stranger's file is never shown or run as a page of ours, whatever type it claims."""
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(content, headers=headers)


@require_safe
def article_list(request: SignedInRequest) -> HttpResponse:
    query = clean(request.GET.get("q", "")).strip()
    found = search.best_articles(query, PAGE_SIZE) if query else Article.objects.order_by("title")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "desk/articles.html", {"page": page, "query": query})


@require_safe
def article_page(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "desk/article.html", {"article": get_object_or_404(Article, pk=pk)})


def _page(
    request: SignedInRequest, ticket: Ticket, refusal: Refusal | None = None, refused_form: str = ""
) -> HttpResponse:
    runs = Run.objects.filter(mandate__subject=ticket.key).select_related("mandate__requester")
    context = {
        "ticket": ticket,
        "conversation": ticket.conversation(),
        "not_sending": why_not_to(ticket.customer_email),
        "triage": TriageForm(ticket),
        "run_form": RunForm(request.POST if refused_form == "ask" else None),
        "orders": refunds.recent_orders(ticket.customer),
        "cards": review_queue.waiting().filter(mandate__subject=ticket.key),
        "held": [
            (call, what_became_of(call), call.tool == ReplyToCustomer.name)
            for call in review_queue.held().filter(mandate__subject=ticket.key).order_by("pk")
        ],
        "runs": runs.defer("system", "tools").order_by("-pk")[:10],
        "refusal": refusal,
        "refused_form": refused_form,
    }
    return render(request, "desk/ticket.html", context, status=refusal.status if refusal else 200)
