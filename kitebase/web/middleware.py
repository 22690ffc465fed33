"""What every request passes through: HTTPS, the reader's time zone, and who is acting."""

from collections.abc import Callable
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponsePermanentRedirect,
    HttpResponseRedirect,
)
from django.utils import timezone

from approvals.audit import writer
from approvals.models import User
from approvals.plumbing.errors import NoAuthority
from approvals.views.requests import came_from

READING = ("GET", "HEAD", "OPTIONS")
OWN_ACCOUNT = ("/accounts/", "/admin/logout/", "/admin/password_change/")

View = Callable[[HttpRequest], HttpResponse]


class SignInFirst(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> HttpResponseRedirect:
        """What a form posts to is no page, so signing in leads back to the page that it was on."""
        if request.method in READING:
            return super().handle_no_permission(request, view_func)
        return redirect_to_login(came_from(request))


def acting_user(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not isinstance(user := request.user, User):
            return get_response(request)
        try:
            refuse_auditors(request, user)
        except NoAuthority as refusal:
            raise PermissionDenied(str(refusal)) from None
        with writer.acting(user):
            return get_response(request)

    return middleware


def refuse_auditors(request: HttpRequest, user: User) -> None:
    if (
        user.is_auditor
        and request.method not in READING
        and not request.path.startswith(OWN_ACCOUNT)
    ):
        raise NoAuthority("An auditor reads everything, and changes nothing.")


def redirect_to_https(get_response: View) -> View:
    """SECURE_SSL_REDIRECT would also turn away health checks, scripts and people on loopback."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.BEHIND_HTTPS and request.headers.get("X-Forwarded-Proto") == "http":
            address = settings.PUBLIC_URL + request.get_full_path()
            return HttpResponsePermanentRedirect(address, preserve_request=True)
        return get_response(request)

    return middleware


known_zones = cache(available_timezones)


def readers_zone(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        zone = request.COOKIES.get("zone")
        with timezone.override(zone if zone and zone in known_zones() else None):
            return get_response(request)

    return middleware
