"""The check on text that is about to leave the company."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import phonenumbers

from approvals.policy.terms import Finding, Severity

COPIED_WORDS = 5
MAX_FINDINGS = 20
WORD = re.compile(r"\w+")
# The lookbehind and the bounds keep the search linear on a long run of letters or dots.
ADDRESS = re.compile(r"(?<![\w.+%-])[\w.+%-]++@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
# Numbers without a country code are read as these countries write them.
PHONE_REGIONS = ("US", "GB")

Span = tuple[int, int]
Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Audience:
    """What the recipient of a text may and may not be told."""

    private: Mapping[str, str] = field(default_factory=dict)
    """Texts that they may not see, by the name of their source."""

    public: Sequence[str] = ()
    """Texts that they wrote, were sent or may read."""

    addresses: Sequence[str] = ()
    """The e-mail addresses that may be named. One that a customer supplied is not among them."""


def check_outgoing(text: str, audience: Audience) -> tuple[Finding, ...]:
    findings = [
        *_copied(text, audience),
        *_outside_addresses(text, audience),
        *_outside_phones(text, audience),
    ]
    return tuple(sorted(findings, key=lambda finding: finding.span or (0, 0))[:MAX_FINDINGS])


def addresses_in(text: str) -> list[str]:
    return ADDRESS.findall(text)


def _copied(text: str, audience: Audience) -> Iterator[Finding]:
    phrases = list(_phrases(text))
    public = {phrase for known in audience.public for phrase, _ in _phrases(known)}
    for source, private in audience.private.items():
        secret = {phrase for phrase, _ in _phrases(private)} - public
        for start, end in _merged(span for phrase, span in phrases if phrase in secret):
            message = f"It repeats {source}: “{text[start:end]}”."
            yield Finding("copied", Severity.BLOCK, message, (start, end), source)


def _outside_addresses(text: str, audience: Audience) -> Iterator[Finding]:
    allowed = {address.lower() for address in audience.addresses}
    for match in ADDRESS.finditer(text):
        if match[0].lower() not in allowed:
            message = f"It names an outside address: {match[0]}."
            yield Finding("address", Severity.BLOCK, message, match.span())


def _outside_phones(text: str, audience: Audience) -> Iterator[Finding]:
    found = dict(_phones(text))
    if not found:
        return
    allowed = {number for known in audience.public for _, number in _phones(known)}
    for start, end in _merged(sorted(span for span in found if found[span] not in allowed)):
        message = f"It gives a phone number that the customer doesn't have: {text[start:end]}."
        yield Finding("phone", Severity.BLOCK, message, (start, end))


def _phrases(text: str) -> Iterator[tuple[Phrase, Span]]:
    matches = list(WORD.finditer(text))
    words = [unicodedata.normalize("NFKC", match[0]).casefold() for match in matches]
    for first in range(len(words) - COPIED_WORDS + 1):
        end = first + COPIED_WORDS
        yield tuple(words[first:end]), (matches[first].start(), matches[end - 1].end())


def _phones(text: str) -> Iterator[tuple[Span, int | None]]:
    for region in PHONE_REGIONS:
        for match in phonenumbers.PhoneNumberMatcher(text, region, phonenumbers.Leniency.POSSIBLE):
            # Order numbers and dates have a phone's length too, but seldom its area code.
            if "+" in match.raw_string or _is_dialable(match, region):
                yield (match.start, match.end), match.number.national_number


def _is_dialable(match: phonenumbers.PhoneNumberMatch, region: str) -> bool:
    if region == "US" and re.fullmatch(r"\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}", match.raw_string):
        return True
    has_prefix = region == "US" or match.raw_string.lstrip("(").startswith("0")
    return has_prefix and phonenumbers.is_valid_number(match.number)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
