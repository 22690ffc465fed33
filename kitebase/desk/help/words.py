"""Cuts articles and questions into terms, and weighs them. It is the same on every database."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import regex
import snowballstemmer

from kitebase.desk.help.passages import Passage, passages_of
from kitebase.desk.terms import LETTER, WORD, folded

LONGEST = 60
MOST_ASKED = 32
FULL_WEIGHT = 1_000
EVERY_ARTICLE = ""
# BM25's constants. The usual length is fixed, so that no article's weights depend on another's.
LEVELS_OFF, LENGTH_COUNTS, USUAL_LENGTH = 1.5, 0.6, 200
TITLE_SHARE, HEADING_REPEATS, ONE_PASSAGE_COUNTS = 0.4, 1, 0.8

# Such as ERR_TOO_LARGE, KB-1042, 2.4.1 or package.json, which are terms beside their parts.
JOINED = regex.compile(rf"(?V1){LETTER}++(*SKIP)(?:[_.\-]{LETTER}++)++")
CODE = regex.compile(
    r"""(?x)
    \b[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++\b  # ERR_TOO_LARGE
    | \b(?:0x[\da-fA-F]{4,}|[A-Za-z]+-?\d{3,}[A-Za-z]?)\b  # 0x8007, E404, KB-1042
    | (?<=\b(?i:error|code|status)\W{1,3})(?:\d{3,}|[A-Z]{5,})\b  # error 1042, code ENOENT
    """
)
# E404 is found by 404 too.
NUMBERED = regex.compile(r"\b[a-z]++(\d{3,})\b")
COMMON = frozenset(
    regex.findall(
        r"\w+",
        """
        a about am an and any are as at be been but by can could did do does for from had has have
        how i if in into is it its me my of on or our s should so t than that the their them then
        there these they this to us was we were what when where which who why will with would you
        your
        """,
    )
)


def terms_of(text: str) -> Iterator[str]:
    text = folded(text)
    for word, unspaced in WORD.findall(text):
        if unspaced:
            yield from (unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1)))
        elif word not in COMMON:
            yield _term(word)
    for whole in [*JOINED.findall(text), *NUMBERED.findall(text)]:
        # A hyphenated word is as often written with a space.
        if not whole.replace("-", "").isalpha():
            yield _term(whole)


def terms_asked(query: str) -> list[str]:
    return list(dict.fromkeys([*codes_in(query), *terms_of(query)]))[:MOST_ASKED]


def codes_in(query: str) -> list[str]:
    """The terms that only the very same will do for, since E403 means nothing like E404."""
    return [_term(folded(code)) for code in CODE.findall(query)][:MOST_ASKED]


def weights_of(title: str, body: str) -> dict[str, int]:
    """A term counts as it does in the whole article or, for a little less, in its best passage."""
    counted = [_counts(body, passage) for passage in passages_of(body)]
    whole: Counter[str] = Counter()
    for counts in counted:
        whole.update(counts)
    strengths = _strengths(whole)
    for counts in counted:
        for term, strength in _strengths(counts).items():
            strengths[term] = max(strengths[term], ONE_PASSAGE_COUNTS * strength)
    return _with_title(title, strengths) | {EVERY_ARTICLE: 0}


def weights_in(passage: Passage, body: str) -> dict[str, int]:
    return _with_title(passage.heading, _strengths(_counts(body, passage)))


def _counts(body: str, passage: Passage) -> Counter[str]:
    headings = [passage.heading] * HEADING_REPEATS
    return Counter(terms_of("\n".join([*headings, body[passage.start : passage.end]])))


def _strengths(counts: Counter[str]) -> dict[str, float]:
    damping = LEVELS_OFF * (1 - LENGTH_COUNTS + LENGTH_COUNTS * counts.total() / USUAL_LENGTH)
    return {term: count / (count + damping) for term, count in counts.items()}


def _with_title(title: str, strengths: dict[str, float]) -> dict[str, int]:
    """The title is weighed apart, since repeats in the body alone would reach the full weight."""
    titled = set(terms_of(title))
    return {
        term: round(
            FULL_WEIGHT
            * (TITLE_SHARE * (term in titled) + (1 - TITLE_SHARE) * strengths.get(term, 0))
        )
        for term in (*titled, *strengths)
    }


def _term(word: str) -> str:
    return _stem(word[:LONGEST]) if word.isalpha() else word.replace("-", "")[:LONGEST]


@lru_cache(20_000)
def _stem(word: str) -> str:
    # A stemmer keeps its place in the word, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
