"""Finds the passages that answer a question, and says when none does."""

from dataclasses import dataclass

from kitebase.desk import search
from kitebase.desk.help.passages import passages_of
from kitebase.desk.models import Article


@dataclass(frozen=True)
class Item:
    article: Article
    heading: str
    """With those that it stands under, as “Billing › Refunds”. An article's opening has none."""

    start: int
    end: int

    @property
    def passage(self) -> str:
        """Exactly as it stands in the article's body."""
        return self.article.body[self.start : self.end]


@dataclass(frozen=True)
class Found:
    items: list[Item]
    """One for each article, best first. The nearest are given even if none answers."""

    answered: bool


def find(query: str, *, limit: int, public_only: bool = False) -> Found:
    best = search.best_articles(query, limit * 4)
    words = search.words_of(query)
    items = [_item(each, words) for each in best if each.public or not public_only][:limit]
    held = max((_held(words, each.article.text) for each in items), default=0)
    return Found(items, answered=held * 2 > len(words))


def _item(article: Article, words: list[str]) -> Item:
    best = max(passages_of(article.body), key=lambda p: _held(words, article.body[p.start : p.end]))
    return Item(article, best.heading, best.start, best.end)


def _held(words: list[str], text: str) -> int:
    return sum(map(text.lower().__contains__, words))
