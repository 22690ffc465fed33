"""The pages for a request that went wrong."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from kitebase import outages

SECONDS_TO_WAIT = 5


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "Not Found"}, status=404)
    return defaults.page_not_found(request, exception)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django also comes here when a session can't be saved."""
    return _unavailable(request, exception) or defaults.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    return _unavailable(request, sys.exception()) or defaults.server_error(request)


def _unavailable(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """The page gives a form back, to be sent again. It asks the database nothing."""
    if error is None or (service := outages.note(error)) is None:
        return None
    sent = [(name, value) for name, values in request.POST.lists() for value in values]
    has_a_secret = any("password" in name or "secret" in name for name, _ in sent)
    is_whole = not (request.FILES or has_a_secret)
    context = {"request": request, "service": service, "sent": sent if is_whole else []}
    headers = {"Retry-After": SECONDS_TO_WAIT, "Cache-Control": "no-store"}
    return HttpResponse(render_to_string("503.html", context), status=503, headers=headers)
