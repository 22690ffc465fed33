"""Finds a customer's words in another text, however it has quoted or wrapped them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import regex

from approvals.audit.erasure import ERASED
from approvals.policy.outgoing.text import UNSPACED

# Where a script has no spaces, each character counts as a word.
WORD = regex.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
ENDS_A_LINE = regex.compile(r"[^\w\n]*+(?:\n|\Z)|[\x22 ]*+<")
PHRASE = 3
"""Fewer words than this could be anyone's, unless they end a line or stand before an address."""

Phrase = tuple[str, ...]


@dataclass
class Passages:
    length: int
    """So many of their words in a row are theirs."""

    phrases: dict[int, set[Phrase]] = field(default_factory=dict)
    """By their length."""

    def add(self, text: str, *, not_theirs: set[Phrase]) -> None:
        self.phrases.setdefault(self.length, set()).update(self.runs_in(text) - not_theirs)

    def add_short(self, lines: Iterable[str]) -> None:
        """Each of these that is too short to hold a run counts as a whole."""
        for words in map(_words, lines):
            if 0 < len(words) < self.length:
                self.phrases.setdefault(len(words), set()).add(tuple(words))

    def runs_in(self, text: str) -> set[Phrase]:
        return set(_runs(_words(text), self.length))

    def are_in(self, text: str) -> bool:
        return not self.phrases.get(self.length, set()).isdisjoint(_runs(_words(text), self.length))

    def cut_from(self, text: str) -> str:
        places = [match.span() for match in WORD.finditer(text)]
        words = [text[start:end].casefold() for start, end in places]
        theirs = {
            index
            for length, phrases in self.phrases.items()
            for first, run in enumerate(_runs(words, length))
            if run in phrases
            if length >= PHRASE or ENDS_A_LINE.match(text, places[first + length - 1][1])
            for index in range(first, first + length)
        }
        pieces, position = [], 0
        for index in sorted(theirs):
            if index - 1 not in theirs:
                pieces += [text[position : places[index][0]], ERASED]
            position = places[index][1]
        return "".join([*pieces, text[position:]])


def _words(text: str) -> list[str]:
    return [word.casefold() for word in WORD.findall(text)]


def _runs(words: Sequence[str], length: int) -> Iterator[Phrase]:
    return zip(*(words[offset:] for offset in range(length)), strict=False)
