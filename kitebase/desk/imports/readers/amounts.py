"""Reads the amounts in an export, and never guesses whether 1.234 is one or a thousand."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from enum import Enum

from babel.numbers import NumberFormatError, parse_decimal

from approvals.plumbing.errors import Invalid

# The digits, with any currency sign or code on either side of them.
AMOUNT = re.compile(r"[^\d\s().,+\u2212-]{0,4} ?([\d.,]*\d) ?[^\d\s().,+\u2212-]{0,4}")
GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}\b)")
LONGEST = 40


class Mark(Enum):
    """What stands before the cents. Each value is a locale that writes it so."""

    POINT = "en"
    COMMA = "de"


def mark_of(amounts: Iterable[tuple[int, str]]) -> Mark | None:
    """The mark that a file's amounts show, given with their lines. None if none depends on it."""
    shown: set[Mark] = set()
    doubt = ""
    for line, text in amounts:
        readings = _readings(text)
        if len(readings) == 1:
            shown |= readings.keys()
        elif not doubt and len(set(readings.values())) > 1:
            doubt = f"The amount “{text}” on line {line} could have decimals or thousands."
    if doubt and len(shown) != 1:
        raise Invalid(f"{doubt} Say which, with --decimal-point or --decimal-comma.")
    return shown.pop() if doubt else None


def read_amount(text: str, mark: Mark | None) -> Decimal:
    for reading, amount in _readings(text).items():
        if mark in (reading, None):
            return amount
    example = "1234,50" if mark is Mark.COMMA else "1234.50"
    raise Invalid(f"“{text:.{LONGEST}}” is not an amount of zero or more, such as {example}.")


def _readings(text: str) -> dict[Mark, Decimal]:
    match = len(text) <= LONGEST and AMOUNT.fullmatch(" ".join(GROUPING.sub("", text).split()))
    readings = {}
    for mark in Mark:
        with suppress(NumberFormatError):
            if match:
                readings[mark] = parse_decimal(match[1], mark.value, strict=True)
    return readings
