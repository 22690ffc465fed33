"""Finds words in a text, whatever their case, spacing, punctuation and Markdown."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate

from approvals.policy.outgoing.text import UNSPACED, Span, Text
from approvals.policy.outgoing.words import FUNCTION_WORDS, weight

# The first choice is a link's target in Markdown, which is no word of its sentence.
TOKEN = re.compile(
    rf"\]\([^\s()]{{1,500}}+\)|(\d++(?:[.,]\d++)*+|[{UNSPACED}$€£¥%]|[^\W\d_{UNSPACED}]++)"
)
ELLIPSIS = re.compile(r"\.\.\.|…|\. \. \.")
SENTENCE = re.compile(r"\S(?:[^.!?。\n]++|[.!?](?=\S))*+[.!?。]?")
CLOSING = re.compile(r"[\"'”’)`*]{0,3}[.!?。]?")
FEWEST_WORDS = 3
# In characters: what an ellipsis may leave out.
LONGEST_GAP = 600
MOST_TRIES = 20
NEARLY = 0.6


class Words:
    def __init__(self, text: Text) -> None:
        self.text = text

    def find(self, quotation: str) -> Span | None:
        """The slice of the original that holds it. An ellipsis stands for any few words."""
        parts = [f" {' '.join(words)} " for words in _parts(quotation)]
        start = -1
        for _ in range(MOST_TRIES if parts else 0):
            if (start := self._joined.find(parts[0], start + 1)) < 0:
                break
            if end := self._follow(parts[1:], start + len(parts[0]) - 1):
                first, last = bisect_left(self._starts, start), bisect_left(self._starts, end) - 1
                return self.text.span((self._tokens[first].start(), self._tokens[last].end()))
        return None

    def sentence_like(self, sentence: str) -> Span | None:
        """Where it stands, or else the sentence that has most of its words."""
        if span := self.find(sentence):
            closing = CLOSING.match(self.text.original, span[1])
            return span[0], closing.end() if closing else span[1]
        wanted = set(words_of(sentence))
        shares = {span: len(wanted & has) / len(wanted | has) for span, has in self._sentences}
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] >= NEARLY else None

    def _follow(self, parts: list[str], end: int) -> int | None:
        for part in parts:
            if (at := self._joined.find(part, end, end + LONGEST_GAP + len(part))) < 0:
                return None
            end = at + len(part) - 1
        return end

    @cached_property
    def _tokens(self) -> list[re.Match[str]]:
        return [token for token in TOKEN.finditer(self.text.folded) if token[1]]

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(token[1] for token in self._tokens)} "

    @cached_property
    def _starts(self) -> list[int]:
        """Of the space before each word."""
        return list(accumulate((len(token[1]) + 1 for token in self._tokens), initial=0))

    @cached_property
    def _sentences(self) -> list[tuple[Span, set[str]]]:
        found = SENTENCE.finditer(self.text.original)
        return [(each.span(), words) for each in found if (words := set(words_of(each[0])))]


def words_of(text: str) -> list[str]:
    return [word for word in TOKEN.findall(Text(text).folded) if word]


def says_something(quotation: str) -> bool:
    """A few words in a row, which are not all such as any text has. A figure counts double."""
    return any(
        sum(2 if word[0].isdigit() else weight(word) for word in words) >= FEWEST_WORDS
        and not FUNCTION_WORDS.issuperset(words)
        for words in _parts(quotation)
    )


def _parts(quotation: str) -> list[list[str]]:
    # A model reads its results as JSON, and may copy the escapes.
    plain = quotation.replace("\\n", " ").replace("\\u003c", "<")
    return [words for part in ELLIPSIS.split(plain) if (words := words_of(part))]
