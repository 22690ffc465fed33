"""Finds e-mail addresses, also those spelled out to get past a filter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from approvals.policy.outgoing.text import UNSPACED, Span, Text
from approvals.policy.outgoing.words import set_of

# Without a scheme or an @, only these make a name a host. Those that are also words or file
# endings (.it, .to, .py, .md) are left out.
TOP_LEVEL = set_of(
    """ai app au biz br ca cc ch click cloud cn co com corp de dev edu es eu example fr gg gov info
    internal invalid io jp kr link local ly mx net nl nz online org ru se shop site store tech tk
    top tv uk xyz"""
)
IMAGES = set_of("gif jpeg jpg png svg webp")

NAME = rf"(?:[^\W{UNSPACED}]|-)"
LOCAL = rf"(?:[^\W{UNSPACED}]|[+%-])"
OPEN, CLOSE = r" ?[\[({<] ?", r" ?[\])}>] ?"
SPELLED_DOT = (
    rf"{OPEN}(?:dot|punkt|punto|point|\.){CLOSE}| (?:dot|punkt|punto|point|\.) | ?トット ?"
)
DOT = rf"(?:{SPELLED_DOT}|\.)"
AT = rf"{OPEN}(?:at|@|arroba|arobase){CLOSE}| ?@ ?| (?:at|arroba|arobase) | ?アット(?:マーク)? ?"
ANY_DOT = re.compile(DOT)
ANY_AT = re.compile(AT)
# A local part is read backwards from the @, so that no stretch of text is read twice.
LOCAL_BACKWARDS = re.compile(
    rf"{LOCAL}++(?:(?:[.']| (?:tod|tknup|otnup|tniop|\.) | ?[\])]tod[\[(] ?){LOCAL}++)*+"
    rf"|[{UNSPACED}]{{1,4}}"
)
# All the labels that DNS allows, since a name that is cut short may end in one of ours.
PLAIN_DOMAIN = re.compile(rf"(?:[\w-]{{1,63}}+\.){{1,127}}(?=[^\W\d_]{{2}}){NAME}{{2,24}}+")
LATIN_DOMAIN = re.compile(rf"(?:{NAME}{{1,63}}+\.){{1,127}}(?=[^\W\d_]{{2}}){NAME}{{2,24}}+")
SPELLED_DOMAIN = re.compile(
    rf"(?:{NAME}{{1,63}}+{DOT}){{1,8}}(?:{'|'.join(sorted(TOP_LEVEL))})(?!{NAME})"
)
LETTER_BY_LETTER = re.compile(r"(?<!\S)(?:[\w.+-] ){2,64}+@(?: [\w.-](?!\w)){4,100}+")
MAX_LOCAL = 100


@dataclass(frozen=True)
class Address:
    place: Span
    address: str
    sure: bool = True
    """False for "omar at northwind.example", which reads just like "look at northwind.example"."""

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]


def find_addresses(text: Text) -> Iterator[Address]:
    folded = text.folded
    for at in ANY_AT.finditer(folded):
        domain = SPELLED_DOMAIN.match(folded, at.end())
        if at[0] == "@":
            plain = LATIN_DOMAIN.match(folded, at.end()) or PLAIN_DOMAIN.match(folded, at.end())
            domain = max(filter(None, [plain, domain]), key=re.Match.end, default=None)
        if not domain or domain[0].rpartition(".")[2] in IMAGES:
            continue
        if local := LOCAL_BACKWARDS.match(
            folded[max(at.start() - MAX_LOCAL, 0) : at.start()][::-1]
        ):
            start = at.start() - local.end()
            address = f"{dotted(text, (start, at.start()))}@{dotted(text, domain.span())}"
            yield Address((start, domain.end()), address, at[0] != " at " or " " in domain[0])
    if " @ " in folded:
        for match in LETTER_BY_LETTER.finditer(folded):
            yield Address(match.span(), text.literal(match.span()).replace(" ", "").rstrip("."))


def dotted(text: Text, place: Span) -> str:
    """The name at a place, with each spelled-out dot as a dot."""
    start, end = place
    labels = []
    for dot in ANY_DOT.finditer(text.folded, start, end):
        labels.append(text.literal((start, dot.start())))
        start = dot.end()
    return ".".join([*labels, text.literal((start, end))])
