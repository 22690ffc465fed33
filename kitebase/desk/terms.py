"""Cuts a text, and a query, into the terms by which a ticket is found as someone types.

Neither database can cut Japanese or Thai into words, or keep an address whole, so it is done here.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from approvals.policy.unicode import normalized

UNSPACED = (
    r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
)
LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
WORD = regex.compile(rf"(?V1)({LETTER}+)|([[\p{{L}}\p{{N}}\p{{M}}]&&[{UNSPACED}]]+)")
# It may be cut short, as it is while it is typed.
ADDRESS = regex.compile(
    rf"(?V1){LETTER}[{LETTER}._+'\-]*+(*SKIP)@(?:{LETTER}(?:[.\-]*+{LETTER})*+)?"
)
WHOLE_ADDRESS = regex.compile(r".+@.+\.[^.]{2,}")
ACCENT = regex.compile("[\u0300-\u036f]")
# Where a script has no spaces, a term of this length starts at every letter.
SPAN = 3
LONGEST_TERM = 254
# PostgreSQL refuses a tsvector over 1 MB.
MOST_BYTES = 700_000


@dataclass(frozen=True)
class Term:
    text: str
    is_whole: bool
    """Otherwise it may be only the start of one."""
    is_a_word: bool = False
    """So that its other forms will do too."""


def terms_in(text: str) -> str:
    """Each once, with spaces between them. If there are too many, the first are kept."""
    pieces = dict.fromkeys(folded(text).split())
    found = dict.fromkeys(term[:LONGEST_TERM] for piece in pieces for term in _terms_in(piece))
    return " ".join(found).encode()[:MOST_BYTES].decode(errors="ignore").rstrip()


def terms_asked(query: str) -> list[Term]:
    """A number or a full address is meant as it stands."""
    query = folded(query)
    addresses = (each[:LONGEST_TERM] for each in ADDRESS.findall(query))
    terms = [Term(each, bool(WHOLE_ADDRESS.fullmatch(each))) for each in addresses]
    for word, unspaced in WORD.findall(ADDRESS.sub(" ", query)):
        if word:
            terms.append(Term(word[:LONGEST_TERM], word.isdecimal(), is_a_word=word.isalpha()))
        else:
            spans = _spans(unspaced)[: max(1, len(unspaced) - SPAN + 1)]
            terms += [Term(each, len(each) == SPAN) for each in spans]
    return list(dict.fromkeys(terms))


def unaccented(text: str) -> str:
    """SQLite's index finds Müller by “muller”. PostgreSQL's would need an extension to."""
    return normalized("NFC", ACCENT.sub("", normalized("NFD", text)))


def _terms_in(piece: str) -> Iterator[str]:
    if piece.isascii() and piece.isalnum():
        yield piece
        return
    if "@" in piece:
        yield from ADDRESS.findall(piece)
    for word, unspaced in WORD.findall(piece):
        yield from [word] if word else _spans(unspaced)


def _spans(letters: str) -> list[str]:
    return [letters[start : start + SPAN] for start in range(len(letters))]


def folded(text: str) -> str:
    return unaccented(normalized("NFKC", text).casefold())
