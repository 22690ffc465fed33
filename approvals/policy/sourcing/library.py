"""Looks a reply's quotations and claims up in what its run read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from approvals.policy.outgoing.text import Span, Text
from approvals.policy.outgoing.words import stem
from approvals.policy.sourcing.claims import Claim, Key
from approvals.policy.sourcing.commands import Manual
from approvals.policy.sourcing.dates import dates
from approvals.policy.sourcing.quantities import is_worked_out, quantities
from approvals.policy.sourcing.quotations import SENTENCE, Words
from approvals.policy.sourcing.reading import Kind, Passage, Read, Reading, Standing
from approvals.policy.sourcing.references import codes, links, own_links

LONGEST_EXCERPT = 240
MOST_HOSTS = 10
# In shared words: what it is worth that a sentence states a thing of the same kind.
SAME_KIND = 2


@dataclass(frozen=True)
class Sentence:
    source: Read
    words: str
    stems: frozenset[str]
    kinds: frozenset[str]


class Library:
    """Each index is made when it is first needed, in one pass."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        ranked = sorted(reading.texts, key=_rank)
        self.texts = {read: Text(read.text) for read in ranked}
        self._words = {read: Words(text) for read, text in self.texts.items()}

    def find(self, quotation: str) -> Passage | None:
        for read, words in self._words.items():
            if span := words.find(quotation):
                return read.passage(span)
        return None

    def stated_in(self, reply: Text) -> list[Claim]:
        """Those of its claims that need a source, commands first."""
        commands = [
            Claim("command", each.place, frozenset({each.words}))
            for each in self._manual.commands(reply)
        ]
        return [*commands, *(claim for claim in _claims(reply) if claim.needs)]

    def unsourced(self, reply: Text) -> set[frozenset[Key]]:
        """The `needs` of each claim that nothing bears out."""
        unknown = self._manual.unknown(list(self._manual.commands(reply)))
        claims = [self._loosened(claim) for claim in _claims(reply) if claim.needs]
        linked = self._own_links(claims)
        wanting = {
            claim
            for claim in claims
            if self._known.isdisjoint(claim.needs | claim.gives) and linked.isdisjoint(claim.needs)
        }
        sourced: dict[Span, list[Claim]] = defaultdict(list)
        for claim in (each for each in claims if each not in wanting):
            sourced[reply.sentence(claim.place[0])].append(claim)
        return {frozenset({each.words}) for each in unknown} | {
            claim.needs
            for claim in wanting
            if not claim.may_be_own or stem(claim.counts) in self._counted
            if not is_worked_out(claim, sourced[reply.sentence(claim.place[0])], self._known)
        }

    def nearest(self, words: str, kind: str = "") -> Sentence | None:
        wanted, common = _stems(words), self._how_common

        def nearness(sentence: Sentence) -> float:
            shared = sum(common[each] ** -0.25 for each in wanted & sentence.stems)
            return shared + SAME_KIND * (_family(kind) in sentence.kinds)

        best = max(self._sentences, key=nearness, default=None)
        return best if best and nearness(best) >= 1 else None

    def _loosened(self, claim: Claim) -> Claim:
        """With `gives` for what else will do: a word that was never read may be any unit."""
        is_foreign = bool(claim.counts) and stem(claim.counts) not in self._stems
        others = {("any", key[1]) for key in claim.needs} if is_foreign else set()
        return replace(claim, gives=frozenset(others))

    def _own_links(self, claims: Iterable[Claim]) -> set[Key]:
        named = {str(key[1]) for claim in claims if claim.kind == "link" for key in claim.needs}
        hosts = sorted(host for host in named if ("link", host, "") in self._known)[:MOST_HOSTS]
        return {key for text in self.texts.values() for key in own_links(text, set(hosts))}

    @cached_property
    def _stated(self) -> dict[Read, list[Claim]]:
        return {read: list(_claims(text)) for read, text in self.texts.items()}

    @cached_property
    def _known(self) -> set[Key]:
        everything = [_claims(Text(self.reading.given)), *self._stated.values()]
        return {key for claims in everything for claim in claims for key in claim.gives}

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {word for text in self.texts.values() for word in text.words}

    @cached_property
    def _stems(self) -> set[str]:
        return set(map(stem, self._vocabulary)) - {""}

    @cached_property
    def _manual(self) -> Manual:
        asking = (text for read, text in self.texts.items() if read.standing != Standing.PUBLIC)
        named = {word for text in asking for word in re.findall("[a-z]+", text.folded)}
        return Manual(list(self.texts.values()), named, self._vocabulary)

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return [each for read in self.texts for each in self._sentences_of(read)]

    def _sentences_of(self, read: Read) -> Iterator[Sentence]:
        text = self.texts[read]
        kinds: dict[int, set[str]] = defaultdict(set)
        for claim in self._stated[read]:
            kinds[text.span(claim.place)[0]].add(_family(claim.kind) if claim.needs else "-")
        for match in SENTENCE.finditer(read.text):
            for start in range(match.start(), match.end(), LONGEST_EXCERPT):
                end = min(start + LONGEST_EXCERPT, match.end())
                within = {kind for at in range(start, end) if at in kinds for kind in kinds[at]}
                words = "…" * (start > match.start()) + read.text[start:end]
                words += "…" * (end < match.end())
                yield Sentence(read, words, _stems(words), frozenset(within))

    @cached_property
    def _counted(self) -> set[str]:
        """The words of each sentence that counts something."""
        return {word for each in self._sentences if "count" in each.kinds for word in each.stems}

    @cached_property
    def _how_common(self) -> Counter[str]:
        return Counter(each for sentence in self._sentences for each in sentence.stems)


def _claims(text: Text) -> Iterator[Claim]:
    """The figures of a link, a date or a code are no numbers of their own."""
    rest = list(text.folded)
    for claim in (*links(text), *dates(text.folded), *codes(text.folded)):
        if "\0" not in rest[slice(*claim.place)]:
            rest[slice(*claim.place)] = "\0" * _length(claim.place)
            yield claim
    yield from quantities("".join(rest))


def _rank(read: Read) -> tuple[int, int]:
    return list(Standing).index(read.standing), list(Kind).index(read.kind)


def _length(place: Span) -> int:
    return place[1] - place[0]


def _family(kind: str) -> str:
    return kind.partition(" ")[0]


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, Text(words).words)) - {""}
