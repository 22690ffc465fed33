"""What someone who is writing a reply can put into it from the public articles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.db.models.functions import Length

from kitebase.desk.help.finding import Item, find
from kitebase.desk.help.passages import passages_of
from kitebase.desk.markdown import as_text
from kitebase.desk.models import Article

LONGEST_ANSWER = 2_000
MOST_ARTICLES = 4
MOST_ANSWERS = 8
MOST_WORDS = 8


@dataclass(frozen=True)
class Insert:
    kind: str
    title: str
    text: str


def is_a_saved_answer(article: Article) -> bool:
    return article.public and not article.url and len(article.body) <= LONGEST_ANSWER


def inserts(query: str) -> list[Insert]:
    """For what has been typed so far, or with nothing typed, the saved answers."""
    if not query:
        short = _public().alias(length=Length("body")).filter(url="", length__lte=LONGEST_ANSWER)
        return [each for article in short[:MOST_ANSWERS] for each in _offers(article)]
    typed = [Q(title__icontains=word) for word in query.split()[:MOST_WORDS]]
    titled = list(_public().filter(*typed)[:MOST_ARTICLES])
    found = find(query, limit=MOST_ARTICLES, public_only=True)
    answers = found.items if found.answered else _while_typing(query)
    passages = {item.article: (item.heading, item.passage) for item in [*found.items, *answers]}
    best = list(dict.fromkeys([*titled, *(item.article for item in answers)]))[:MOST_ARTICLES]
    return [each for article in best for each in _offers(article, *passages.get(article, ()))]


def _while_typing(query: str) -> list[Item]:
    """What answers all but the last word, and has a word that starts as that one does."""
    whole, _, half = query.rpartition(" ")
    found = find(whole, limit=MOST_ARTICLES, public_only=True)
    begun = re.compile(rf"\b{re.escape(half)}", re.IGNORECASE)
    return [item for item in found.items if found.answered and begun.search(item.article.text)]


def _public() -> QuerySet[Article]:
    return Article.objects.filter(public=True).order_by(Length("title"), "title")


def _offers(article: Article, heading: str = "", passage: str = "") -> Iterator[Insert]:
    if is_a_saved_answer(article):
        kind, heading, passage = "Saved answer", "", article.body
    else:
        kind, passage = "Passage", passage or _opening(article.body)
    if text := as_text(passage):
        yield Insert(kind, " › ".join(filter(None, [article.title, heading])), text)
    if article.url:
        yield Insert("Link", article.title, article.url)


def _opening(body: str) -> str:
    first = passages_of(body)[0]
    return body[first.start : first.end]
