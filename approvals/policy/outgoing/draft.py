"""A text under check, with the texts that it is compared against."""

import re
from dataclasses import dataclass
from functools import cached_property

from approvals.policy.outgoing.allowed import BETWEEN
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.numbers import Number, PhoneBook, find_numbers, find_numbers_like
from approvals.policy.outgoing.text import Span, Text
from approvals.policy.outgoing.words import EVERYDAY_WORDS, GERMAN, stem
from approvals.policy.terms import Severity


class Prose(Text):
    @cached_property
    def stems(self) -> list[str]:
        """One for each word."""
        return list(map(stem, self.words))

    @cached_property
    def content(self) -> list[str]:
        """The stems that carry meaning."""
        return list(filter(None, self.stems))

    @cached_property
    def content_indexes(self) -> list[int]:
        """Which word each of `content` is."""
        return [index for index, each in enumerate(self.stems) if each]

    @cached_property
    def uncommon(self) -> dict[str, list[int]]:
        """The words that could be names, each with its indexes."""
        indexes: dict[str, list[int]] = {}
        for index in self.content_indexes:
            word = self.words[index].removesuffix("'s")
            if len(word) > 1 and word.isalpha() and word not in EVERYDAY_WORDS:
                indexes.setdefault(word, []).append(index)
        return indexes

    @cached_property
    def is_german(self) -> bool:
        return 10 * sum(word in GERMAN for word in self.words) > len(self.words)


class Note(Prose):
    def __init__(self, name: str, original: str) -> None:
        super().__init__(original)
        self.name = name


class Draft(Prose):
    def __init__(self, original: str, audience: Audience) -> None:
        super().__init__(original)
        self.audience = audience
        self.notes = [Note(name, body) for name, body in sorted(audience.private.items())]
        self.case_notes = [note for note in self.notes if note.name not in audience.standing]
        self._looked_up: dict[str, bool] = {}

    def is_known(self, start: str, then: str = "") -> bool:
        """Whether a word that the recipient knows starts so, and goes on as that pattern does."""
        # With the letters first, the search skips to them.
        pattern = rf"{re.escape(start)}(?<![a-z]{re.escape(start)}){then}"
        if pattern not in self._looked_up:
            self._looked_up[pattern] = bool(re.search(pattern, self.known.folded))
        return self._looked_up[pattern]

    @cached_property
    def written(self) -> Text:
        return Text(BETWEEN.join(self.audience.written))

    @cached_property
    def known(self) -> Prose:
        """All that the recipient knows or may know."""
        to = self.audience
        texts = [*to.written, *to.public, *to.articles, *to.addresses, *to.phones, *to.domains]
        return Prose(BETWEEN.join(texts))

    @cached_property
    def numbers(self) -> list[Number]:
        return list(find_numbers(self))

    @cached_property
    def known_numbers(self) -> PhoneBook:
        """Good only for looking up the draft's own numbers."""
        return PhoneBook(find_numbers_like(self.numbers, self.known))

    @cached_property
    def known_stems(self) -> set[str]:
        return set(self.known.content)


@dataclass(frozen=True)
class Hit:
    """A finding that is still in the places of folded text."""

    kind: str
    severity: Severity
    message: str
    place: Span
    origin: tuple[Note, Span] | None = None
    quoted: bool = True
    """Whether the message goes on to quote the place."""
