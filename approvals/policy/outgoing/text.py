"""Folds text so that spellings compare equal, and finds the way back to the original."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate

from approvals.policy.unicode import normalized

Span = tuple[int, int]

# Ranges for character classes.
HAN = "\u3005\u3007\u3400-\u9fff"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc"
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
UNSPACED = HAN + HIRAGANA + KATAKANA + SOUTHEAST_ASIAN
# Characters that draw nothing, although Unicode doesn't class them as formatting.
BLANKS = "\u115f\u1160\u2800\u3164\uffa0"

LETTER = rf"[^\W_{UNSPACED}]"
WORD = re.compile(
    rf"\d++(?:[.,:/-]\d++)++|{LETTER}++(?:'(?:s|t|d|m|re|ve|ll)\b)?"
    rf"|[{KATAKANA}]++|[{HIRAGANA}]++|[{HAN}{SOUTHEAST_ASIAN}]"
)
SENTENCE_END = re.compile(r"[.!?](?=\s)|[。\n]")
NOT_ASCII = re.compile(r"[^\x00-\x7f]")
LOOKALIKES = str.maketrans(
    "авекмнорстухіјѕԁαβεικνορτυχıøłđ‘’ʼ“”„«»‐‒–—―−",
    'abekmhopctyxijsdabeikvoptuxiold\'\'\'"""""------',
)
EXCERPT_MARGIN = 30
MAX_EXCERPT = 200


class Text:
    """A text in three spellings. Positions are those of `cased` and `folded`, which are as long."""

    def __init__(self, original: str) -> None:
        self.original = original
        self.cased = NOT_ASCII.sub(lambda match: _plain(match[0]), original)
        self.folded = self.cased.casefold()

    @cached_property
    def words(self) -> list[str]:
        return WORD.findall(self.folded)

    @cached_property
    def places(self) -> list[Span]:
        return [match.span() for match in WORD.finditer(self.folded)]

    def between(self, first: int, last: int) -> Span:
        """The place of a run of words, given by their indexes."""
        return self.places[first][0], self.places[last][1]

    def sentence(self, position: int) -> Span:
        index = bisect_right(self._breaks, position, hi=len(self._breaks) - 1)
        return self._breaks[index - 1], self._breaks[index]

    def span(self, place: Span) -> Span:
        """The slice of the original that a place was folded from."""
        if self.original.isascii():
            return place
        start, end = bisect_right(self._ends, place[0]), bisect_right(self._ends, place[1] - 1) + 1
        while end < len(self.original) and unicodedata.category(self.original[end])[0] == "M":
            end += 1
        return start, end

    def literal(self, place: Span) -> str:
        """A place with its accents and alphabet kept: a host that only looks like ours isn't."""
        written = self.original[slice(*self.span(place))]
        visible = "".join(char for char in written if unicodedata.category(char) != "Cf")
        return normalized("NFKC", visible).lower()

    def excerpt(self, place: Span) -> str:
        first, last = self.sentence(place[0])[0], self.sentence(place[1] - 1)[1]
        start, end = max(first, place[0] - EXCERPT_MARGIN), min(last, place[1] + EXCERPT_MARGIN)
        if start > first:
            start = self.folded.find(" ", start, place[0]) + 1 or start
        if end < last:
            end = max(self.folded.rfind(" ", place[1], end), 0) or end
        end = min(end, start + MAX_EXCERPT)
        passage = " ".join(self.original[slice(*self.span((start, end)))].split())
        return "…" * (start > first) + passage + "…" * (end < last)

    @cached_property
    def _breaks(self) -> list[int]:
        return [0, *(match.end() for match in SENTENCE_END.finditer(self.folded)), len(self.folded)]

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, map(_plain, self.original))))


@lru_cache(maxsize=8192)
def _plain(char: str) -> str:
    if char.isascii():
        return char
    plain = ""
    for part in unicodedata.normalize("NFKD", char):
        category = unicodedata.category(part)
        if category == "Nd":
            plain += str(unicodedata.decimal(part))
        elif category[0] != "M" and category != "Cf" and part not in BLANKS:
            lower = part.casefold().translate(LOOKALIKES)
            plain += lower.upper() if part.isupper() else lower
    return plain
