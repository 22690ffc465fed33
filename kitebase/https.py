"""Sends a visitor who reached the proxy over plain HTTP to the desk's HTTPS address."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect

from kitebase.access import View


def redirect_to_https(get_response: View) -> View:
    """SECURE_SSL_REDIRECT would also turn away health checks, scripts and people on loopback."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.BEHIND_HTTPS and request.headers.get("X-Forwarded-Proto") == "http":
            address = settings.PUBLIC_URL + request.get_full_path()
            return HttpResponsePermanentRedirect(address, preserve_request=True)
        return get_response(request)

    return middleware
