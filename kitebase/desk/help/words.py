"""Cuts articles and questions into terms, and weighs them. It is the same on every database."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from math import sqrt

import regex
import snowballstemmer

from kitebase.desk.help.passages import Passage, passages_of
from kitebase.desk.terms import LETTER, WORD, folded

LONGEST = 60
FULL_WEIGHT = 1_000
EVERY_ARTICLE = ""
# BM25's constants. The usual length is fixed, so that no article's weights depend on another's.
LEVELS_OFF, LENGTH_COUNTS, USUAL_LENGTH = 1.5, 0.9, 200
ONE_PASSAGE_COUNTS = 0.5
# A word of a title that has more terms than this says less of what the article is about.
TITLE_SHARE, SHORT_TITLE = 0.4, 3

# Such as ERR_TOO_LARGE, KB-1042, 2.4.1 or package.json, which are terms beside their parts.
JOINED = regex.compile(rf"(?V1){LETTER}++(*SKIP)(?:[_.\-]{LETTER}++)++")
# Such as KB-1042, E404, 70012 or 112-4455667. Its series is the letters that it starts with.
NUMBER = regex.compile(r"(?i)(?<![\w.\-])(?P<series>[a-z]*+)-?(?:\d++-)*\d{3,}+(?:-?\w)*+(?!\.\w)")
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
# Words that mean the same in any help centre. Each counts as the first of its line.
SYNONYMS = [
    ("remove", "delete", "erase"),
    ("change", "edit", "modify"),
    ("enable", "activate"),
    ("disable", "deactivate"),
    ("fix", "resolve", "solve"),
    ("buy", "purchase"),
    ("price", "cost"),
    ("receipt", "invoice"),
]


def terms_of(text: str) -> Iterator[str]:
    text = folded(text)
    for word, unspaced in WORD.findall(text):
        if unspaced:
            yield from (unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1)))
        elif word not in COMMON:
            yield term_of(word)
    for whole in [*JOINED.findall(text), *NUMBERED.findall(text)]:
        # A hyphenated word is as often written with a space.
        if not whole.replace("-", "").isalpha():
            yield term_of(whole)


def term_of(word: str) -> str:
    """The word has been folded."""
    if not word.isalpha():
        return word.replace("-", "")[:LONGEST]
    stem = _stem(word[:LONGEST])
    return _synonyms().get(stem, stem)


def series_of(number: regex.Match[str]) -> str:
    """A term that every article has which holds a number with those letters."""
    return f"{number['series'].lower()[: LONGEST - 1]}#"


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
    series = map(series_of, NUMBER.finditer(f"{title}\n{body}"))
    return _with_title(title, strengths) | dict.fromkeys([EVERY_ARTICLE, *series], 0)


def weights_in(passage: Passage, body: str) -> dict[str, int]:
    return _with_title(passage.heading, _strengths(_counts(body, passage)))


def _counts(body: str, passage: Passage) -> Counter[str]:
    return Counter(terms_of(f"{passage.heading}\n{body[passage.start : passage.end]}"))


def _strengths(counts: Counter[str]) -> dict[str, float]:
    damping = LEVELS_OFF * (1 - LENGTH_COUNTS + LENGTH_COUNTS * counts.total() / USUAL_LENGTH)
    return {term: count / (count + damping) for term, count in counts.items()}


def _with_title(title: str, strengths: dict[str, float]) -> dict[str, int]:
    """The title is weighed apart, since repeats in the body alone would reach the full weight."""
    titled = set(terms_of(title))
    in_title = TITLE_SHARE * sqrt(SHORT_TITLE / max(SHORT_TITLE, len(titled)))
    weights = {term: (1 - TITLE_SHARE) * strength for term, strength in strengths.items()}
    weights |= {term: weights.get(term, 0) + in_title for term in titled}
    return {term: round(FULL_WEIGHT * weight) for term, weight in weights.items()}


@cache
def _synonyms() -> dict[str, str]:
    return {_stem(other): _stem(first) for first, *others in SYNONYMS for other in others}


@lru_cache(20_000)
def _stem(word: str) -> str:
    # A stemmer keeps its place in the word, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
