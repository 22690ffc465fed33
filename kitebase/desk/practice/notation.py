"""Hours, holidays and lengths of time as people type them, and as the page writes them back."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta

from approvals.metrics.selection import EARLIEST, LATEST
from approvals.plumbing.errors import Invalid
from kitebase.desk.practice.hours import DAY, Shift

MOST_SHIFTS = 4
MOST_HOLIDAYS = 500
NOON, EVENING = 12 * 60, 19 * 60
CLOSED = ("", "-", "closed", "off", "none")
ALL_DAY = ("all day", "24h", "24 h", "24 hours")
TIME = re.compile(r"(\d{1,2})(?:[:.h]?([0-5]\d))? ?(?:([ap])\.?m?\.?|h)?")
LOOSE = re.compile(r"[1-9](?:[:.]\d\d)?|1[01]")
"""A time that may be of the morning or the afternoon."""
TO = re.compile(r" ?(?:[-\N{EN DASH}\N{EM DASH}]|to|until) ?")
THROUGH = re.compile(r" (?:-|to|until) | ?[\N{EN DASH}\N{EM DASH}] ?")
DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
LENGTH = re.compile(
    r"(?:(\d{1,4}(?:\.\d+)?) ?(?:hours?|hrs?|h|:|$))? ?(?:(\d{1,5}) ?(?:minutes?|mins?|m)?)?"
)


def read_shifts(text: str) -> list[Shift]:
    text = _tidy(text)
    if text in CLOSED:
        return []
    if text in ALL_DAY:
        return [Shift(0, DAY)]
    parts = [part.strip() for part in re.split(r"[,;&]| and ", text) if part.strip()]
    if len(parts) > MOST_SHIFTS:
        raise Invalid(f"A day can have up to {MOST_SHIFTS} stretches of work.")
    shifts: list[Shift] = []
    for part in parts:
        shifts.append(_shift(part, after=shifts[-1].end if shifts else 0))
    return sorted(set(shifts))


def write_shifts(shifts: Iterable[Shift]) -> str:
    return ", ".join(f"{_clock(start)}\N{EN DASH}{_clock(end)}" for start, end in shifts)


def read_days(text: str) -> list[date]:
    days: set[date] = set()
    # The comma of "December 25, 2026" parts nothing.
    for part in re.split(r"[,;\n]", re.sub(r",(?= ?\d{4}(?![-/]))", " ", text)):
        if part := _tidy(part):
            ends = [_day(each) for each in THROUGH.split(part, maxsplit=1)]
            if ends[-1] < ends[0]:
                raise Invalid(f"“{part}” ends before it begins.")
            length = min((ends[-1] - ends[0]).days, MOST_HOLIDAYS)
            days.update(ends[0] + timedelta(days=offset) for offset in range(length + 1))
        if len(days) > MOST_HOLIDAYS:
            raise Invalid(f"There can be up to {MOST_HOLIDAYS} days of holiday.")
    return sorted(days)


def write_days(days: Iterable[date]) -> str:
    """A line for each run of days."""
    runs: list[list[date]] = []
    for day in sorted(days):
        if runs and (day - runs[-1][-1]).days == 1:
            runs[-1][1:] = [day]
        else:
            runs.append([day])
    return "\n".join(" to ".join(f"{day.day} {day:%b %Y}" for day in run) for run in runs)


def read_length(text: str) -> timedelta | None:
    """A bare number is hours."""
    if not (text := _tidy(text)):
        return None
    if not (match := LENGTH.fullmatch(text.replace(",", "."))):
        raise Invalid("Give the target in hours or minutes, such as 4 h or 1 h 30 min.")
    if not (minutes := round(float(match[1] or 0) * 60) + int(match[2] or 0)):
        raise Invalid("A target is at least a minute. Leave it empty to have none.")
    return timedelta(minutes=minutes)


def write_length(length: timedelta | None) -> str:
    hours, minutes = divmod((length or timedelta()) // timedelta(minutes=1), 60)
    return " ".join(f"{count} {unit}" for count, unit in [(hours, "h"), (minutes, "min")] if count)


def _shift(text: str, *, after: int) -> Shift:
    parts = TO.split(text)
    times = [match for part in parts if (match := TIME.fullmatch(part))]
    if not len(parts) == len(times) == 2:
        raise Invalid(f"“{text}” is not a stretch of time. Write it like 9:00-17:00, or closed.")
    start, end = (_minutes(each) for each in times)
    # "9-5" and "9-12, 1-5pm" end in the afternoon, where "22-6" and "09:00-05:00" run overnight.
    may_be_pm = [bool(LOOSE.fullmatch(each[0])) for each in times]
    if may_be_pm[0] and (start < after <= start + NOON <= EVENING or _is_pm(times[1], start)):
        start += NOON
    if may_be_pm[1] and end < start < end + NOON and int(times[0][1]) <= 12:
        end += NOON
    if start == end and start:
        raise Invalid(f"“{text}” ends as it begins. For the whole day, write all day.")
    start %= DAY
    return Shift(start, end if end > start else end + DAY)


def _is_pm(end: re.Match[str], start: int) -> bool:
    return end[3] == "p" and start + NOON < _minutes(end)


def _minutes(time: re.Match[str]) -> int:
    hour, minute, half = int(time[1]), int(time[2] or 0), time[3]
    if hour * 60 + minute > DAY or (half and not 1 <= hour <= 12):
        raise Invalid(f"“{time[0]}” is not a time of day.")
    return (hour % 12 + 12 * (half == "p") if half else hour) * 60 + minute


def _clock(minutes: int) -> str:
    return "{:02}:{:02}".format(*divmod(minutes if minutes <= DAY else minutes - DAY, 60))


def _day(text: str) -> date:
    plain = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text)
    for form in DATES:
        with suppress(ValueError):
            if EARLIEST <= (day := datetime.strptime(plain, form).date()) <= LATEST:  # noqa: DTZ007
                return day
    raise Invalid(f"“{text}” is not a date. Write it like 25 Dec 2026 or 2026-12-25.")


def _tidy(text: str) -> str:
    return " ".join(text.lower().split())
