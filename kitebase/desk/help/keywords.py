"""The index of keywords: keeps it in step with the articles, and scores them against a question.

It is a table of our own, read from each term's heaviest row down. The databases' full-text indexes
score every article that has a word, and would let staff-only articles sway the public ones' order.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from heapq import nlargest
from math import log, sqrt
from typing import Any

from django.db import connection
from django.dispatch import receiver

from kitebase.desk.help.words import EVERY_ARTICLE, FULL_WEIGHT, weights_of
from kitebase.desk.models import Article, Embedding, Keyword, article_written

# Of the articles that hold a term, only so many are put forward by it.
BEST_OF_A_TERM = 150
GIST_POWER = 3
HOLDING = "FROM desk_keyword WHERE term = %s AND (public OR NOT %s)"
COUNT = f"SELECT {{n}}, 0, count(*) {HOLDING}"
BEST = (
    f"SELECT * FROM (SELECT {{n}}, article_id, weight {HOLDING}"
    f" ORDER BY weight DESC, article_id LIMIT {BEST_OF_A_TERM}) AS best"
)


@dataclass(frozen=True)
class Matches:
    """Scores run from 0 to 1, which an article would get that was wholly about every term."""

    rarities: dict[str, float]
    """Of each term of the question."""

    rough_scores: dict[int, float]
    """By article, with 1 more for each code. One may lack what its commonest terms would add."""

    def likeliest(self, count: int) -> list[int]:
        return nlargest(count, sorted(self.rough_scores), key=self.rough_scores.__getitem__)

    def score(self, weights: Mapping[str, int]) -> float:
        shares = _shares(self.rarities)
        return sum(share * weights.get(term, 0) for term, share in shares.items()) / FULL_WEIGHT

    def gist(self, weights: Mapping[str, int]) -> float:
        """Near 1 if it holds a term that is most of the question, as a product's name may be."""
        whole = sum(self.rarities.values())
        return sum((r / whole) ** GIST_POWER for t, r in self.rarities.items() if t in weights)


@receiver(article_written)
def index(article: Article, **_: Any) -> None:
    """Its embedding goes, and the sweep has another made."""
    Embedding.objects.filter(article=article).delete()
    Keyword.objects.filter(article=article).delete()
    Keyword.objects.bulk_create(
        (
            Keyword(article_id=article.pk, term=term, weight=weight, public=article.public)
            for term, weight in weights_of(article.title, article.body).items()
        ),
        batch_size=2_000,
    )


def matches(terms: list[str], codes: Collection[str], *, public_only: bool) -> Matches:
    holding = _holding([*terms, EVERY_ARTICLE], public_only)
    rarities = {term: log((holding[EVERY_ARTICLE] + 1) / (holding[term] + 0.5)) for term in terms}
    shares = _shares(rarities)
    scores: dict[int, float] = defaultdict(float)
    for term, article, weight in _for_each(BEST, terms, public_only):
        scores[article] += shares[term] * weight / FULL_WEIGHT + (term in codes)
    return Matches(rarities, scores)


def held(terms: Collection[str], public_only: bool) -> set[str]:
    """Those of the terms that some article holds."""
    return {term for term, count in _holding(list(terms), public_only).items() if count}


def weights(terms: list[str], articles: Collection[int]) -> dict[int, dict[str, int]]:
    """Those of the terms that each article holds."""
    found: dict[int, dict[str, int]] = {pk: {} for pk in articles}
    rows = Keyword.objects.filter(article__in=articles, term__in=terms)
    for pk, term, weight in rows.values_list("article", "term", "weight"):
        found[pk][term] = weight
    return found


def _shares(rarities: Mapping[str, float]) -> dict[str, float]:
    """Each term's part in the question. The root keeps one odd word from outweighing the rest."""
    whole = sum(map(sqrt, rarities.values()))
    return {term: sqrt(rarity) / whole for term, rarity in rarities.items()}


def _holding(terms: list[str], public_only: bool) -> dict[str, int]:
    return {term: count for term, _, count in _for_each(COUNT, terms, public_only)}


def _for_each(select: str, terms: list[str], public_only: bool) -> list[tuple[str, int, int]]:
    """In one statement. Each row starts with its term."""
    if not terms:
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            " UNION ALL ".join(select.format(n=n) for n in range(len(terms))),
            [each for term in terms for each in (term, public_only)],
        )
        return [(terms[n], article, figure) for n, article, figure in cursor.fetchall()]
