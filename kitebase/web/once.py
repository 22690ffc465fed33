"""A form acts once, however often it is sent and whichever process it reaches.

`forms.js` sends a random key with each form. A receipt is taken for the key and the form's content
before its view runs, and is given back unless the view acted. A post with no key is left alone.
"""

import json
import logging
import re
from collections.abc import Callable
from datetime import timedelta
from time import sleep
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.db import DatabaseError, connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from approvals.views.requests import came_from
from kitebase.models import Receipt
from kitebase.web.middleware import View

logger = logging.getLogger(__name__)

KEY = re.compile(r"[0-9a-f]{32}")
WRITE = re.compile(r"\s*(INSERT|UPDATE|DELETE)\b", re.IGNORECASE)
PATIENCE = timedelta(seconds=30)
"""How long a repeat waits to learn how the first ended."""
KEPT_FOR = timedelta(days=8)
"""Longer than a browser keeps unsent text, and so its key."""

SENT_BEFORE = "You had already sent that, so it was done only once."
FATE_UNKNOWN = (
    "You have sent that before, and it may have gone through. Look before you send it again."
)


def act_once(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not _has_a_key(request):
            return get_response(request)
        receipt, is_ours = _take_receipt(_digest(request))
        if not is_ours:
            return _answer_repeat(request, receipt)
        writes, response = _Writes(), None
        try:
            with connection.execute_wrapper(writes):
                response = get_response(request)
        finally:
            # A browser that hangs up leaves no response, though the view has run to its end.
            acted = _has_acted(response, writes)
            _settle(receipt, acted=acted, location=response.get("Location", "") if response else "")
        return _tell_the_browser(request, response, "yes") if acted else response

    return middleware


class _Writes:
    """Notices whether any change to the database has been committed."""

    committed = False

    def __call__(self, execute: Callable[..., Any], sql: str, *more: Any) -> Any:
        result = execute(sql, *more)
        if not self.committed and WRITE.match(sql):
            transaction.on_commit(self._note)
        return result

    def _note(self) -> None:
        self.committed = True


def _has_a_key(request: HttpRequest) -> bool:
    return (
        request.method == "POST"
        and not request.path.startswith("/api/")
        and request.user.is_authenticated
        and KEY.fullmatch(request.POST.get("form_key", "")) is not None
    )


def _digest(request: HttpRequest) -> str:
    """Other words, or another button, make another form. The key salts them, and is not stored."""
    fields = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    files = [(file.name, file.size) for _, chosen in request.FILES.lists() for file in chosen]
    content = json.dumps([request.user.pk, request.path, fields, files])
    return salted_hmac(__name__, content, algorithm="sha256").hexdigest()


def _take_receipt(digest: str) -> tuple[Receipt, bool]:
    """A new one, or that of the request that came first, once it has ended."""
    Receipt.objects.filter(taken_at__lt=timezone.now() - KEPT_FOR).delete()
    while True:
        receipt, is_new = Receipt.objects.get_or_create(digest=digest)
        if is_new or receipt.acted or timezone.now() - receipt.taken_at > PATIENCE:
            return receipt, is_new
        sleep(0.1)


def _has_acted(response: HttpResponse | None, writes: _Writes) -> bool:
    """A refusal may put itself on the record, and an error may come after the change."""
    status = response.status_code if response else 500
    if 400 <= status < 500:
        return False
    return writes.committed or status in (204, 302, 303)


def _settle(receipt: Receipt, *, acted: bool, location: str) -> None:
    ours = Receipt.objects.filter(pk=receipt.pk)
    try:
        if acted:
            # A query may hold a search for a customer.
            ours.update(acted=True, location=urlsplit(location).path)
        else:
            ours.delete()
    except DatabaseError as error:
        logger.warning("Could not record how a form ended: %s", error)


def _answer_repeat(request: HttpRequest, first: Receipt) -> HttpResponse:
    if first.acted:
        messages.info(request, SENT_BEFORE)
    else:
        messages.warning(request, FATE_UNKNOWN)
    response = HttpResponseRedirect(first.location or came_from(request))
    return _tell_the_browser(request, response, "yes" if first.acted else "maybe")


def _tell_the_browser(request: HttpRequest, response: HttpResponse, sent: str) -> HttpResponse:
    """On "yes" it drops the text that it kept. On "maybe" it keeps it, under a new key."""
    name, secure = f"sent-{request.POST['form_key']}", settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, sent, max_age=KEPT_FOR, samesite="Lax", secure=secure)
    return response
