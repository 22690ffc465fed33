"""Finds dates and times of day, in whatever order and language they are written."""

import re
from collections.abc import Iterator
from decimal import Decimal

from approvals.policy.outgoing.text import Text
from approvals.policy.sourcing.claims import Claim, Key

NAMES = """january jan januar enero janvier, february feb februar febrero février,
    march mar märz marzo mars, april apr abril avril, may mai mayo, june jun juni junio juin,
    july jul juli julio juillet, august aug agosto août, september sep sept septiembre septembre,
    october oct oktober okt octubre octobre, november nov noviembre novembre,
    december dec dezember dez diciembre décembre"""
MONTHS = {
    name: number
    for number, names in enumerate(Text(NAMES).folded.split(","), start=1)
    for name in names.split()
}
NAME = rf"(?P<month>{'|'.join(MONTHS)})\b"
DAY, MONTH = r"(?P<day>3[01]|[12]\d|0?[1-9])", r"(?P<month>1[0-2]|0?[1-9])"
YEAR, NTH = r"(?P<year>(?:19|20)\d\d)", r"(?:st|nd|rd|th|er)?"
OF_YEAR = rf"(?:\.?,? (?:de |of )?{YEAR})"
FROM = rf"(?:(?P<first>[0-3]?\d){NTH}\.?(?: ?- ?| (?:to|until|and|bis|und|al?|au) )(?:the |zum )?)?"
STARTS, ENDS = r"(?<![a-z\d])(?<!\d[./-])", r"(?![./]?\d)"
DATES = [
    re.compile(STARTS + pattern + ENDS)
    for pattern in (
        rf"{YEAR}[-/.]{MONTH}[-/.]{DAY}(?:t(?=\d\d:)\d\d:[\d:.]++(?:z|[+-][\d:]++)?)?",
        rf"(?:{YEAR}年)?{MONTH}月(?:{DAY}日)?",
        rf"(?P<one>[0-3]?\d)[./-](?P<other>[0-3]?\d)[./-]{YEAR}",
        r"(?P<one>[0-3]?\d)/(?P<other>[0-3]?\d)/(?P<year>\d\d)",
        rf"{FROM}{DAY}{NTH}\.? (?:of |de )?{NAME}(?! (?:be|not|have|take)\b){OF_YEAR}?",
        rf"{NAME}\.? (?:the )?{FROM}{DAY}{NTH}\b{OF_YEAR}?",
        rf"{NAME}{OF_YEAR}",
    )
]
TIME = re.compile(
    r"(?<![a-z\d:.])(?P<hour>2[0-3]|[01]?\d)"
    r"(?:(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap]\.?m\b|uhr\b|時(?!間))"
    r"|[:h](?P<minutes>[0-5]\d)(?::[0-5]\d)?(?!\d))"
)


def dates(folded: str) -> Iterator[Claim]:
    """They may overlap. The first that is given for a place is the one to keep."""
    for pattern in DATES:
        yield from map(_date, pattern.finditer(folded))
    for time in TIME.finditer(folded):
        hour, half = int(time["hour"]), (time["half"] or " ")[0]
        hour = hour % 12 + 12 * (half == "p") if half in "ap" else hour
        keys = frozenset({("clock", hour, int(time["minute"] or time["minutes"] or 0))})
        yield Claim("clock", time.span(), keys, keys)


def _date(match: re.Match[str]) -> Claim:
    parts = match.groupdict()
    year = int(parts["year"]) if parts["year"] else 0
    year += 2000 if 0 < year < 100 else 0
    if "one" in parts:
        one, other = int(parts["one"]), int(parts["other"])
        readings = [(one, other), (other, one)]
    else:
        readings = [(MONTHS.get(parts["month"]) or int(parts["month"]), int(parts.get("day") or 0))]
    needs: set[Key] = set()
    gives: set[Key] = {("count", Decimal(year))}
    for month, day in readings:
        needs |= {("date", year, month, day), ("yearless", month, day)}
        gives |= {("date", y, month, d) for y in (year, 0) for d in (day, 0)}
        gives |= {("nth", day)} if year else {("nth", day), ("yearless", month, day)}
    if first := parts.get("first"):
        month, day = readings[0][0], int(first)
        gives |= {("date", y, month, day) for y in (year, 0)} | {("nth", day)}
    return Claim("date", match.span(), frozenset(needs), frozenset(gives))
