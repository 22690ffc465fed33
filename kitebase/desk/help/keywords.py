"""The index of keywords: keeps it in step with the articles, and scores them against a question.

It is a table of our own, read from each term's heaviest row down. The databases' full-text indexes
score every article that has a word, and would let staff-only articles sway the public ones' order.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from heapq import nlargest
from math import log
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

    shares: dict[str, float]
    """Each term's part in the question. A rare one has more, and together they make 1."""

    rough_scores: dict[int, float]
    """By article, with 1 more for each code. One may lack what its commonest terms would add."""

    def likeliest(self, count: int) -> list[int]:
        return nlargest(count, sorted(self.rough_scores), key=self.rough_scores.__getitem__)

    def score(self, weights: Mapping[str, int]) -> float:
        return sum(share * weights.get(t, 0) for t, share in self.shares.items()) / FULL_WEIGHT

    def gist(self, weights: Mapping[str, int]) -> float:
        """Near 1 if it holds a term that is most of the question, as a product's name may be."""
        return sum(share**GIST_POWER for term, share in self.shares.items() if term in weights)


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
    counted = [*terms, EVERY_ARTICLE]
    holding = {n: count for n, _, count in _for_each(COUNT, counted, public_only)}
    total = holding[len(terms)]
    rarity = [log((total + 1) / (holding[n] + 0.5)) for n in range(len(terms))]
    shares = [each / sum(rarity) for each in rarity]
    scores: dict[int, float] = defaultdict(float)
    for n, article, weight in _for_each(BEST, terms, public_only):
        scores[article] += shares[n] * weight / FULL_WEIGHT + (terms[n] in codes)
    return Matches(dict(zip(terms, shares, strict=True)), scores)


def weights(terms: list[str], articles: Collection[int]) -> dict[int, dict[str, int]]:
    """Those of the terms that each article holds."""
    held: dict[int, dict[str, int]] = {pk: {} for pk in articles}
    rows = Keyword.objects.filter(article__in=articles, term__in=terms)
    for pk, term, weight in rows.values_list("article", "term", "weight"):
        held[pk][term] = weight
    return held


def _for_each(select: str, terms: list[str], public_only: bool) -> list[tuple[int, int, int]]:
    """In one statement. Each row starts with its term's place."""
    if not terms:
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            " UNION ALL ".join(select.format(n=n) for n in range(len(terms))),
            [each for term in terms for each in (term, public_only)],
        )
        return list(cursor.fetchall())
