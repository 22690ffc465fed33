"""The Mail page: how mail is doing, what was set aside, and the replies that have not gone."""

from django.conf import settings
from django.contrib import messages
from django.db.models.expressions import Combinable
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from approvals.gate import decisions, outages
from approvals.gate.explanations import what_became_of
from approvals.models.proposals import Status
from approvals.plumbing.errors import Refusal
from approvals.plumbing.statements import count_of
from approvals.plumbing.text import clean
from approvals.views.paging import page_of
from approvals.views.requests import SignedInRequest, for_admins, ticked
from kitebase.desk.mail import inbound, mailbox, relays, unsent
from kitebase.desk.mail.smtp import MAIL_SERVER
from kitebase.desk.models import Connection, Mail
from kitebase.desk.views.files import download

MOST_AUTOMATIC = 20
MOST_AT_ONCE = 50


@require_safe
def mail_page(request: SignedInRequest) -> HttpResponse:
    return _page(request)


@require_safe
def original(request: SignedInRequest, pk: int) -> HttpResponse:
    return download(f"mail-{pk}.eml", bytes(get_object_or_404(Mail, pk=pk).raw))


@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    try:
        mail = inbound.retry(get_object_or_404(Mail, pk=pk))
    except Refusal as refusal:
        return _page(request, refusal)
    if mail and mail.message:
        return redirect(mail.message.ticket)
    messages.warning(request, "It still can't be read. Download it, and open a ticket by hand.")
    return redirect("mail")


@require_POST
def discard(request: SignedInRequest, pk: int) -> HttpResponse:
    try:
        inbound.discard(get_object_or_404(Mail, pk=pk), by=request.user)
    except Refusal as refusal:
        return _page(request, refusal)
    messages.info(request, "The mail is discarded.")
    return redirect("mail")


@require_POST
def send_again(request: SignedInRequest) -> HttpResponse:
    """Each is a reply of its own, so one that is refused holds up no other."""
    chosen, sent = ticked(request, "again", MOST_AT_ONCE), 0
    for reply in unsent.REPLIES.filter(pk__in=chosen):
        key = reply.mandate.subject
        try:
            again = unsent.send_again(reply, by=request.user)
        except Refusal as refusal:
            messages.warning(request, f"{key}: {refusal}")
            continue
        decisions.dismiss(reply, by=request.user)
        if again.status == Status.PENDING:
            messages.info(request, f"{key}: {what_became_of(again)}")
        else:
            sent += 1
    messages.info(
        request, f"You sent {sent} of {len(chosen)} again." if chosen else "Tick one first."
    )
    return redirect("review" if "digest" in request.POST else "mail")


@for_admins
@require_POST
def change_relays(request: SignedInRequest) -> HttpResponse:
    try:
        if address := request.POST.get("drop"):
            relays.drop(clean(address), by=request.user)
        else:
            relay = relays.name(request.POST.get("relay", ""), by=request.user)
            messages.info(request, f"{relay.email} is a relay. Its mail now goes by whom it names.")
    except Refusal as refusal:
        return _page(request, refusal)
    return redirect("mail")


@for_admins
@require_http_methods(["GET", "HEAD", "POST"])
def hand_over(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        given = relays.hand_over(ticked(request, "ticket", relays.MOST_AT_ONCE), by=request.user)
        messages.info(request, f"Tickets given to their real senders: {given}.")
        return redirect("relays_tickets")
    context = {"handovers": relays.handovers(), "most": relays.MOST_AT_ONCE}
    return render(request, "desk/handovers.html", context)


def troubles() -> Combinable:
    """How many things on the page need a person's eye."""
    aside = Mail.objects.filter(state=Mail.State.SET_ASIDE)
    return count_of(aside) + count_of(unsent.held()) + count_of(unsent.failed())


def _page(request: SignedInRequest, refusal: Refusal | None = None) -> HttpResponse:
    newest = Mail.objects.order_by("-pk").defer("full_text")
    automatic = newest.filter(message__automatic=True).select_related("message__ticket")
    owners, likely = relays.owners() if request.user.is_admin else ([], [])
    context = {
        "relays": relays.named(),
        "owners": owners,
        "likely_relays": likely,
        "provider": settings.MAIL_PROVIDER,
        "mailbox": mailbox.current(),
        "is_connected": Connection.current() is not None,
        "failing": {state.name: state for state in outages.failing(mailbox.MAILBOX, MAIL_SERVER)},
        "held": unsent.held().select_related("mandate")[:MOST_AT_ONCE],
        "failed": unsent.failed()[:MOST_AT_ONCE],
        "has_webhook": bool(settings.MAIL_TOKEN),
        "sender": settings.DEFAULT_FROM_EMAIL,
        "only_to": settings.MAIL_ONLY_TO,
        "page": page_of(request, newest.filter(state=Mail.State.SET_ASIDE)),
        "automatic": automatic[:MOST_AUTOMATIC],
        "refusal": refusal,
    }
    return render(request, "desk/mail.html", context, status=refusal.status if refusal else 200)
