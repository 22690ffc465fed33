"""Reads a question: its terms, its error codes, and the numbers that have nothing to do with it."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex
from django.conf import settings

from approvals.plumbing.text import clean
from kitebase.desk.help import keywords
from kitebase.desk.help.words import NUMBER, series_of, term_of, terms_of
from kitebase.desk.terms import folded

MAX_QUERY = 500
MOST_ASKED = 32

ERROR_CODE = regex.compile(
    r"""(?x)
    \b[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++\b  # ERR_TOO_LARGE
    | \b(?:0x[\da-fA-F]{4,}|[Ee]-?\d{3,}[A-Za-z]?)\b  # 0x8007, E404
    | (?<=\b(?i:error|code)\W{1,3})(?:(?:[A-Za-z]+-?)?\d{3,}[A-Za-z]?|[A-Z]{5,})\b  # code ENOENT
    | (?<=\b(?i:status)\W{1,3})\d{3}\b  # status 503
    """
)
LABEL = regex.compile(r"(?i)(?:#|\b(?:order|ticket|invoice|case|ref)(?: (?:no|number|id))?)\W*$")


@dataclass(frozen=True)
class Question:
    text: str
    terms: list[str]
    codes: set[str]
    """The terms that only the very same will do for, since E403 means nothing like E404."""


def read(query: str, *, public_only: bool) -> Question:
    """A number that the articles know nothing of, such as an order's, is left out."""
    text = clean(query[:MAX_QUERY])
    codes = [_term(code) for code in ERROR_CODE.findall(text)]
    numbers = [each for each in NUMBER.finditer(text) if _term(each[0]) not in codes]
    held = keywords.held({sign for each in numbers for sign in _signs(each)}, public_only)
    for number in reversed(numbers):
        if held.isdisjoint(_signs(number)):
            text = text[: number.start()] + text[number.end() :]
        elif number["series"]:
            codes.append(_term(number[0]))
    terms = list(dict.fromkeys([*codes, *terms_of(text)]))[:MOST_ASKED]
    return Question(text, terms, set(codes).intersection(terms))


def _signs(number: regex.Match[str]) -> Iterator[str]:
    """The terms that show that it is a matter for the articles: itself, or another of its series.

    An article may well give an example of an order's number or a ticket's key, which shows nothing.
    """
    yield _term(number[0])
    is_a_key = number["series"].upper() == settings.TICKET_PREFIX
    if number["series"] and not is_a_key and not LABEL.search(number.string[: number.start()]):
        yield series_of(number)


def _term(written: str) -> str:
    return term_of(folded(written))
