"""Finds what must be right to the letter: links, versions, codes and phone numbers."""

import re
from collections.abc import Iterator
from decimal import Decimal

from approvals.policy.outgoing.links import find_links
from approvals.policy.outgoing.text import Text
from approvals.policy.sourcing.claims import Claim, Key

ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@((?:[a-z\d-]{1,63}+\.){1,8}[a-z]{2,24})\b")
PATH = re.compile(r"[^/?#]*+([^#]*+)")
OWN_PATH = re.compile(r"(?<![\w/.:~-])/[\w/-]{2,200}+")
BLANK = re.compile(r"[/=~@]{0,2}[<{\[]")
MOST_STEPS = 12
VERSION = re.compile(r"(?<![a-z\d.])(?:v\d{1,4}(?:\.\d{1,6})*+|\d{1,4}(?:\.[\dx]{1,6}){2,}+)")
THOUSANDS = re.compile(r"\d{1,3}(?:\.\d{3})+")
PHONE = re.compile(
    r"(?<![\w.,])(?:\+\d|\(?0\d|\(\d{3}\)|\d{3}-\d{3}-)(?:[ ()/-]{0,2}\d){3,13}+(?![\w])"
)
PHONE_DIGITS = 7
CODE = re.compile(r"(?<![a-z\d_-])[a-z]{1,20}+[_-]?\d[a-z\d_]{0,60}+(?:-\d[a-z\d]{0,20}+){0,6}")
AMOUNT = re.compile(r"(?:usd|eur|gbp|jpy|chf|cad|aud)\d|[a-z]++-\d++$(?<!\d{3})")
NTH = re.compile(r"(?<![a-z\d])(\d{1,3})(?:st|nd|rd|th)\b")
SHORT_NAME = re.compile(r"(?<![a-z\d.,])(?:\d(?:fa|d)|24/7)\b")


def links(text: Text) -> Iterator[Claim]:
    """An e-mail address is the outgoing check's to judge. Here it only vouches for its host."""
    for address in ADDRESS.finditer(text.folded):
        yield Claim("address", address.span(), frozenset(), frozenset({("link", address[1], "")}))
    for link in find_links(text):
        written = text.folded[slice(*link.place)].split("://", 1)[-1]
        path = PATH.findall(written)[0].rstrip("/")
        steps = path.split("/", MOST_STEPS)
        above = {("under", link.host, "/".join(steps[:n])) for n in range(1, len(steps))}
        gives: set[Key] = {("link", link.host, path), ("link", link.host, "")}
        if BLANK.match(text.folded, link.place[1]):
            gives.add(("under", link.host, path.removesuffix("/~")))
        needs = {("link", link.host, path), ("path", link.host, path), *above}
        yield Claim("link", link.place, frozenset(needs), frozenset(gives))


def own_links(text: Text, hosts: set[str]) -> set[Key]:
    """An article links to its neighbours by their paths alone."""
    paths = {path.rstrip("/") for path in OWN_PATH.findall(text.folded)} if hosts else set()
    return {("path", host, path) for host in hosts for path in paths}


def codes(folded: str) -> Iterator[Claim]:
    for name in SHORT_NAME.finditer(folded):
        yield Claim("name", name.span(), frozenset())
    for phone in PHONE.finditer(folded):
        if len(digits := re.sub(r"\D", "", phone[0])) >= PHONE_DIGITS:
            keys = frozenset({("phone", digits[-PHONE_DIGITS:]), ("count", Decimal(digits))})
            yield Claim("phone", phone.span(), keys, keys)
    for version in VERSION.finditer(folded):
        if not THOUSANDS.fullmatch(version[0]):
            yield _version(version)
    for code in CODE.finditer(folded):
        if not AMOUNT.match(code[0]):
            yield _code(code)
    for nth in NTH.finditer(folded):
        keys = frozenset({("nth", int(nth[1])), ("count", Decimal(nth[1]))})
        yield Claim("date", nth.span(), keys if int(nth[1]) > 3 else frozenset(), keys)


def _version(match: re.Match[str]) -> Claim:
    parts = re.sub(r"(?:\.[0x]){1,4}$", "", match[0].removeprefix("v")).split(".", MOST_STEPS)

    def key(length: int) -> Key:
        name = ".".join(parts[:length])
        return ("count", Decimal(name)) if length < 3 and "x" not in name else ("version", name)

    gives = frozenset(key(length + 1) for length in range(len(parts)))
    return Claim("version", match.span(), frozenset({key(len(parts))}), gives)


def _code(match: re.Match[str]) -> Claim:
    """One with few digits, such as IPv6, is a word."""
    digits = re.sub(r"\D", "", match[0])
    name: Key = ("code", re.sub("[_-]", "", match[0]))
    is_stated = len(digits) >= 3 or "_" in match[0]
    needs = frozenset({name} if is_stated else ())
    return Claim("code", match.span(), needs, frozenset({name, ("count", Decimal(digits))}))
