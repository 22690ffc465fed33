"""The desk's own days, which are the same whatever zone a reader is in."""

from datetime import date

from django.utils import timezone


def today() -> date:
    return timezone.localdate(timezone=timezone.get_default_timezone())
