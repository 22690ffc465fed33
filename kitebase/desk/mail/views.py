"""The Mail page: how the mailbox is doing, and what was set aside."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from approvals.plumbing.errors import Refusal
from approvals.views.paging import page_of
from approvals.views.requests import SignedInRequest
from kitebase.desk.mail import inbound, mailbox
from kitebase.desk.models import Mail
from kitebase.desk.views import download

MOST_AUTOMATIC = 20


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


def troubles() -> int:
    """How many things on the page need a person."""
    polled = mailbox.current()
    is_failing = polled is not None and polled.is_failing
    return Mail.objects.filter(state=Mail.State.SET_ASIDE).count() + is_failing


def _page(request: SignedInRequest, refusal: Refusal | None = None) -> HttpResponse:
    newest = Mail.objects.order_by("-pk").defer("full_text")
    automatic = newest.filter(message__automatic=True).select_related("message__ticket")
    context = {
        "mailbox": mailbox.current(),
        "has_webhook": bool(settings.MAIL_TOKEN),
        "sender": settings.DEFAULT_FROM_EMAIL,
        "only_to": settings.MAIL_ONLY_TO,
        "page": page_of(request, newest.filter(state=Mail.State.SET_ASIDE)),
        "automatic": automatic[:MOST_AUTOMATIC],
        "refusal": refusal,
    }
    return render(request, "desk/mail.html", context, status=refusal.status if refusal else 200)
