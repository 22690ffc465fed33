"""When a customer's answer is due, in working hours."""

from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from functools import lru_cache

from django.utils import timezone

from kitebase.desk.models import Practice
from kitebase.desk.practice.hours import ALWAYS, Week, WorkingHours

NEAR = 0.75
"""The share of the target after which a wait stands out."""

YEARS_AHEAD = 3


@dataclass(frozen=True)
class Due:
    at: datetime
    is_near: bool
    is_missed: bool


def due(practice: Practice, waiting_since: datetime | None) -> Due | None:
    if not (waiting_since and practice.target):
        return None
    hours, now = working_hours(practice), timezone.now()
    at = hours.after(waiting_since, practice.target)
    is_near = now <= at and hours.between(waiting_since, now) >= NEAR * practice.target
    return Due(at, is_near=is_near, is_missed=now > at)


def working_hours(practice: Practice) -> WorkingHours:
    week = practice.week if practice.hours else ALWAYS
    until = date(timezone.now().year + YEARS_AHEAD, 1, 1)
    return _laid_out(week, practice.holidays, timezone.get_default_timezone(), until)


@lru_cache(maxsize=2)
def _laid_out(week: Week, holidays: frozenset[date], zone: tzinfo, until: date) -> WorkingHours:
    return WorkingHours(week, holidays, zone, until)
