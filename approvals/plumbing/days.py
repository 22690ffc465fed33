"""The desk's own days, which are the same whatever zone a reader is in."""

from datetime import date, datetime, time

from django.utils import timezone


def today() -> date:
    return day_of(timezone.now())


def day_of(moment: datetime) -> date:
    return timezone.localdate(moment, timezone.get_default_timezone())


def midnight(day: date) -> datetime:
    """When that day begins."""
    return datetime.combine(day, time.min, timezone.get_default_timezone())
