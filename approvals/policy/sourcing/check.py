"""Ties a reply's sentences to their passages, and flags what has no source. It never blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from approvals.policy.outgoing.masks import mask
from approvals.policy.outgoing.text import Span, Text
from approvals.policy.sourcing.library import Library
from approvals.policy.sourcing.quotations import Words, says_something
from approvals.policy.sourcing.reading import Citation, Passage, Reading, Standing
from approvals.policy.terms import Finding, Severity

UNSOURCED = "unsourced"
MOST_FLAGS = 10
LONGEST_QUOTE = 160
WHOSE = {Standing.PRIVATE: " (private)", Standing.CUSTOMERS: " (only the customer's words)"}


@dataclass(frozen=True)
class Reply:
    text: str
    first: str
    """As the model wrote it. What a person has written since needs no source."""

    sources: Sequence[tuple[str, str]] = ()
    """Each is a sentence and its quotation."""


@dataclass(frozen=True)
class Sourcing:
    citations: tuple[Citation, ...] = ()
    findings: tuple[Finding, ...] = ()


def check_sources(reply: Reply, reading: Reading) -> Sourcing:
    check = _Check(reply, Library(reading))
    flags = [*islice(check.quotations(), MOST_FLAGS), *islice(check.claims(), MOST_FLAGS)]
    return Sourcing(check.citations(), tuple(dict.fromkeys(flags)))


class _Check:
    def __init__(self, reply: Reply, library: Library) -> None:
        self.library, self.is_edited = library, reply.text != reply.first
        self.text, self.first = Words(Text(reply.text)), Words(Text(reply.first))
        self.sources = [
            (sentence, quote, library.find(quote))
            for sentence, quote in dict.fromkeys(reply.sources)
        ]

    def citations(self) -> tuple[Citation, ...]:
        """In the reply's order, with overlapping sentences as one. A word or two cite nothing."""
        found = [
            (self.text.sentence_like(sentence), passage)
            for sentence, quote, passage in self.sources
            if passage and says_something(quote)
        ]
        placed: list[tuple[Span, list[Passage]]] = []
        for span, passage in sorted(((s, p) for s, p in found if s), key=lambda each: each[0]):
            if placed and span[0] < placed[-1][0][1]:
                (start, end), passages = placed.pop()
                placed.append(((start, max(end, span[1])), [*passages, passage]))
            else:
                placed.append((span, [passage]))
        adrift = [(None, [p]) for span, p in found if span is None and not self.is_edited]
        return tuple(Citation(s, tuple(dict.fromkeys(each))) for s, each in [*placed, *adrift])

    def quotations(self) -> Iterator[Finding]:
        for sentence, quote, passage in self.sources:
            if passage:
                continue
            span = self.first.sentence_like(sentence)
            if self.is_edited:
                # Whoever changes a word of the sentence has made it their own.
                written = self.first.text.original[slice(*span)] if span else ""
                if not self.text.find(written):
                    continue
                span = self.text.sentence_like(written)
            words = f"The agent quotes “{_short(quote)}”, which is in nothing that it read."
            yield self._flag(words, span, quote or sentence)

    def claims(self) -> Iterator[Finding]:
        text, done = self.text.text, 0
        unsourced = self.library.unsourced(self.first.text)
        stated = self.library.stated_in(text) if unsourced else []
        for claim in sorted(stated, key=lambda each: each.place[0]):
            if claim.needs in unsourced and claim.place[0] >= done:
                (first, done), noun = claim.place, f" {claim.counts}".rstrip()
                if text.folded.startswith(noun, done):
                    done += len(noun)
                start, end = text.span((first, done))
                shown = text.original[start:end]
                sentence = text.folded[slice(*text.sentence(first))]
                words = f"Nothing that the agent read says “{_short(shown)}”."
                near = shown if claim.kind == "command" else sentence
                yield self._flag(words, (start, end), near, claim.kind)

    def _flag(self, message: str, span: Span | None, near: str, kind: str = "") -> Finding:
        if files := self.library.reading.unsearchable:
            message += f" It also looked at {', '.join(files)}, which can't be searched."
        flag = Finding(UNSOURCED, Severity.FLAG, message, span)
        if nearest := self.library.nearest(near, kind):
            read = nearest.source
            source = f"nearest, in {read.name}{WHOSE.get(read.standing, '')}"
            return replace(flag, source=source, excerpt=nearest.words)
        return flag


def _short(words: str) -> str:
    words = mask(" ".join(words.split()))
    return words if len(words) <= LONGEST_QUOTE else f"{words[:LONGEST_QUOTE]}…"
