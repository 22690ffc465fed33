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

    others: set[Phrase] = field(default_factory=set)
    """Someone else wrote these first."""

    def add(self, text: str) -> None:
        runs = set(_runs(_words(text), self.length))
        self.phrases.setdefault(self.length, set()).update(runs - self.others)

    def add_short(self, lines: Iterable[str], *, least: int = 1) -> None:
        """Each of these that is too short to hold a run counts as a whole."""
        for words in map(_words, lines):
            if least <= len(words) < self.length and tuple(words) not in self.others:
                self.phrases.setdefault(len(words), set()).add(tuple(words))

    def disown(self, text: str) -> None:
        """What is added from now on is not theirs if it only repeats this."""
        self.others.update(_runs(_words(text), self.length))
        lines = (tuple(_words(line)) for line in text.splitlines())
        self.others.update(line for line in lines if len(line) < self.length)

    def are_in(self, text: str, *, least: int) -> bool:
        words = _words(text)
        return any(
            not phrases.isdisjoint(_runs(words, length))
            for length, phrases in self.phrases.items()
            if length >= least
        )

    def cut_from(self, text: str, *, least: int = 1) -> str:
        places = [match.span() for match in WORD.finditer(text)]
        words = [text[start:end].casefold() for start, end in places]
        theirs = {
            index
            for length, phrases in self.phrases.items()
            if length >= least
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
