"""Reads the dates in an export, and never guesses which number is the month."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from enum import Enum

from dateutil import parser

from approvals.plumbing.errors import Invalid

YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?) ?([./ -]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)(?![\d:])")
# dateutil reads GMT+2 as POSIX does, as two hours behind.
BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)")
# Most exports write these, which dateutil takes a hundred times as long to read.
ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?", re.ASCII)
SPREADSHEET_DAYS = re.compile(r"\d{5}(?:[.,]\d+)?")
SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
UNIX_SECONDS = re.compile(r"(\d{10})(?:\d{3})?")
# dateutil fills in what a date leaves out, which shows when these give different answers.
DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))
# dateutil takes time by the square of a text's length.
LONGEST = 100
YEARS = range(1970, 2100)


class Order(Enum):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


def order_of(dates: Iterable[tuple[int, str]]) -> Order | None:
    """The order that a file's dates show, given with their lines. None if none depends on it."""
    shown: set[Order] = set()
    doubt = ""
    for line, text in dates:
        if order := _evident_order(text):
            shown.add(order)
        elif not doubt and (match := YEAR_LAST.search(text)) and int(match[1]) != int(match[3]):
            doubt = f"The date “{text:.40}” on line {line} could have the day or the month first."
    if doubt and len(shown) != 1:
        raise Invalid(f"{doubt} Say which, with --day-first or --month-first.")
    return shown.pop() if doubt else None


def read_date(text: str, order: Order | None) -> datetime:
    """It has a time zone only if the text gives one."""
    if order and _evident_order(text) not in (order, None):
        raise Invalid(f"The date “{text:.40}” does not have the {order.value}.")
    try:
        date = _parse(text, order)
    except (ValueError, ArithmeticError):
        date = None
    if date is None or date.year not in YEARS:
        raise Invalid(f"“{text:.40}” is not a whole date. Write it like 2024-03-25 14:30.")
    return date


def _parse(text: str, order: Order | None) -> datetime | None:
    if len(text) > LONGEST:
        return None
    if ISO.fullmatch(text):
        return datetime.fromisoformat(text)
    if SPREADSHEET_DAYS.fullmatch(text):
        days = float(text.replace(",", "."))
        return SPREADSHEET_EPOCH + timedelta(seconds=round(days * 24 * 60 * 60))
    if match := UNIX_SECONDS.fullmatch(text):
        return datetime.fromtimestamp(int(match[1]), UTC)
    # Told that the day comes first, dateutil would also read 2024-01-02 as the first of February.
    day_first = order is Order.DAY_FIRST and bool(YEAR_LAST.search(text))
    text = BEFORE_OFFSET.sub("", text)
    one, other = (
        parser.parse(text, dayfirst=day_first, default=d, tzinfos=_zone) for d in DEFAULTS
    )
    return one if one == other else None


def _evident_order(text: str) -> Order | None:
    if match := YEAR_LAST.search(text):
        first, second = int(match[1]), int(match[3])
        if second <= 12 < first <= 31:
            return Order.DAY_FIRST
        if first <= 12 < second <= 31:
            return Order.MONTH_FIRST
    return None


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name:
        raise Invalid(f"“{name}” can mean several time zones. Give an offset, like -05:00.")
    return None
