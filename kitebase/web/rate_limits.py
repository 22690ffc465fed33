"""Holds each sender to a number of requests a minute. Each web process counts for itself."""

import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja.throttling import BaseThrottle

from kitebase.models import Token
from kitebase.web.middleware import READING, View
from kitebase.web.minute_counter import MINUTE, Counts

COUNTS = Counts()
AGENT_REQUESTS_PER_MINUTE = 600


class ApiThrottle(BaseThrottle):
    """It comes after authentication, so a request with no user is the mail webhook's."""

    def allow_request(self, request: HttpRequest) -> bool:
        token = getattr(request, "auth", None)
        if isinstance(token, Token) and token.agent:
            # Apart from its person, whom a runaway agent must not lock out.
            most = min(AGENT_REQUESTS_PER_MINUTE, settings.REQUESTS_PER_MINUTE)
            return bool(COUNTS.add(f"token {token.pk}") <= most)
        sender = f"user {request.user.pk}" if request.user.is_authenticated else "webhook"
        return bool(COUNTS.add(sender) <= settings.REQUESTS_PER_MINUTE)

    def wait(self) -> int:
        return _seconds_left()


def wait_after_a_bad_token(request: HttpRequest) -> int:
    """Seconds, or 0. They are counted apart from sign-ins, so a broken script locks no one out."""
    sender = f"bad tokens from {request.META.get('REMOTE_ADDR', '')}"
    return _seconds_left() if COUNTS.add(sender) > settings.SIGN_INS_PER_MINUTE else 0


def limit_forms(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Single sign-on is made of GETs, each of which calls the issuer.
        only_reads = request.method in READING and not request.path.startswith("/accounts/sso/")
        if only_reads or request.path.startswith("/api/") or _may_post(request):
            return get_response(request)
        refusal = render(request, "429.html", status=429)
        refusal["Retry-After"] = _seconds_left()
        return refusal

    return middleware


def _may_post(request: HttpRequest) -> bool:
    if request.user.is_authenticated:
        return bool(COUNTS.add(f"user {request.user.pk}") <= settings.REQUESTS_PER_MINUTE)
    address = request.META.get("REMOTE_ADDR", "")
    return bool(COUNTS.add(f"address {address}") <= settings.SIGN_INS_PER_MINUTE)


def _seconds_left() -> int:
    return MINUTE - int(time.time()) % MINUTE
