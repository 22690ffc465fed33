"""Shows times in the reader's zone, which their browser names in a cookie."""

from collections.abc import Callable
from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

known_zones = cache(available_timezones)

View = Callable[[HttpRequest], HttpResponse]


def readers_zone(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        zone = request.COOKIES.get("zone")
        with timezone.override(zone if zone and zone in known_zones() else None):
            return get_response(request)

    return middleware
