"""Finds the passages that answer a question, and says when none does."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

from django.db.models import Q
from django.utils.functional import cached_property

from kitebase.desk.help import keywords, meaning, questions, words
from kitebase.desk.help.keywords import Matches
from kitebase.desk.help.passages import Passage, passages_of
from kitebase.desk.models import Article

SHOWN = 3
"""To the agent, and by the API."""

WEIGHED = 30
# What the keywords' score counts for beside the cosine.
KEYWORDS_COUNT = 0.4
# To the model, a name that it doesn't know is like any that is spelled nearly the same.
GIST_COUNTS = 0.5
# An article that isn't embedded yet is given the cosine that usually goes with its keywords' score.
LEAST_COSINE, COSINE_PER_SCORE = 0.3, 0.55
ENOUGH_BY_KEYWORDS, ENOUGH_BY_BOTH = 0.23, 0.61
# Some article is always the next nearest. A staff-only one would make the run's reply ask.
UNRELATED = 0.25


@dataclass(frozen=True)
class Item:
    article: Article
    matches: Matches = field(repr=False, compare=False)
    cosines: Mapping[int, float] = field(repr=False, compare=False)

    @property
    def heading(self) -> str:
        """After those that it stands under. An article's opening has none."""
        return self._best.heading

    @property
    def passage(self) -> str:
        """Exactly as it stands in the article's body, from `start` to `end`."""
        return self.article.body[self.start : self.end]

    @property
    def start(self) -> int:
        return self._best.start

    @property
    def end(self) -> int:
        return self._best.end

    @cached_property
    def _best(self) -> Passage:
        return max(passages_of(self.article.body), key=self._fit)

    def _fit(self, passage: Passage) -> float:
        score = self.matches.score(words.weights_in(passage, self.article.body))
        within = (each for at, each in self.cosines.items() if passage.start <= at < passage.end)
        return max(within, default=0) + KEYWORDS_COUNT * score


@dataclass(frozen=True)
class Found:
    items: list[Item]
    """One for each article, best first. The nearest are given even if none answers."""

    answered: bool


class Rank(NamedTuple):
    codes: int
    """How many of the question's error codes the article holds. Nothing makes up for one."""

    score: float


def find(
    query: str,
    *,
    limit: int,
    public_only: bool = False,
    by_meaning: bool = True,
    draft: Article | None = None,
) -> Found:
    """With `public_only`, all is as if the staff-only articles weren't there.

    A `draft` is found by its keywords, in place of the article with its id.
    In a transaction, it goes by meaning only if `slow_work` can begin that transaction again.
    """
    question = questions.read(query, public_only=public_only)
    terms, codes = question.terms, question.codes
    if not terms:
        return Found([], answered=False)
    sense = meaning.of(question.text, public_only=public_only) if by_meaning else None
    matches = keywords.matches(terms, codes, public_only=public_only)
    weighed = sorted({*matches.likeliest(max(limit, WEIGHED)), *(sense.nearest if sense else ())})
    cosines = sense.likeness(weighed) if sense else {}
    held = keywords.weights(terms, weighed)
    drafts = {draft.pk: draft} if draft and (draft.public or not public_only) else {}
    for pk, article in drafts.items():
        weights = words.weights_of(article.title, article.body)
        held[pk] = {term: weights[term] for term in terms if term in weights}
        weighed = sorted({*weighed, pk}) if held[pk] else weighed
        cosines.pop(pk, None)

    def rank(pk: int) -> Rank:
        score = matches.score(held[pk])
        if cosines:
            guess = LEAST_COSINE + COSINE_PER_SCORE * score
            cosine = max(cosines.get(pk, {}).values(), default=guess)
            score = cosine + KEYWORDS_COUNT * score + GIST_COUNTS * matches.gist(held[pk])
        return Rank(len(codes & held[pk].keys()), score)

    best = nlargest(limit, weighed, key=rank)
    best[1:] = [pk for pk in best[1:] if held[pk] or rank(pk).score > UNRELATED]
    articles = Article.objects.filter(Q(public=True) if public_only else Q()).in_bulk(best) | drafts
    items = [Item(articles[pk], matches, cosines.get(pk, {})) for pk in best if pk in articles]
    if not items:
        return Found([], answered=False)
    first = rank(items[0].article.pk)
    enough = ENOUGH_BY_BOTH if cosines else ENOUGH_BY_KEYWORDS
    return Found(items, answered=first.codes > 0 if codes else first.score >= enough)


def articles_as_typed(query: str, limit: int) -> list[Article]:
    """Those whose titles hold all that has been typed so far, and then the best of the rest."""
    typed = [Q(title__icontains=word) for word in query.split()[: questions.MOST_ASKED]]
    titled = Article.objects.filter(*typed).order_by("title")[: limit if typed else 0]
    found = find(query, limit=limit, by_meaning=False)
    return list(dict.fromkeys([*titled, *(item.article for item in found.items)]))[:limit]
