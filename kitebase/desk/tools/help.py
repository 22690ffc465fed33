"""The tool that searches the help articles."""

from typing import Any

from pydantic import Field

from approvals.models.cards import Card
from approvals.policy.terms import Risk
from approvals.tools import Arguments, Outcome, Source, Tool, register
from kitebase.desk.articles import versions
from kitebase.desk.help.finding import SHOWN, Item, find
from kitebase.desk.help.questions import MAX_QUERY
from kitebase.desk.models import Rehearsal
from kitebase.desk.teaching import gaps

# In characters. A passage comes with what stands round it, since a step may rest on the one before.
ARTICLE_ROOM = 4_000


class SearchHelpArguments(Arguments):
    query: str = Field(
        min_length=1, max_length=MAX_QUERY, description="A few words on the problem."
    )


@register
class SearchHelp(Tool[SearchHelpArguments]):
    name = "search_help"
    description = (
        "Search the help articles, best match first. Ask about one thing at a time, in the "
        "articles' language and the terms that they would use. Give an error code or a product's "
        "name as it is written, and leave out order and ticket numbers. Of a long article you get "
        "the passage that fits best, under `heading`, and what stands round it. If `answered` is "
        "false, these are only the nearest articles: try other words, and if none answers, say so "
        "and invent nothing. An article that is not public is for staff only: never quote it to a "
        "customer."
    )
    risk = Risk.READ
    arguments = SearchHelpArguments
    keeps_to_the_past = True

    def check_scope(self) -> None:
        """Articles belong to no customer."""

    def card(self) -> Card:
        return Card(f"Search help for “{self.args.query}”")

    def act(self) -> Outcome:
        draft = Rehearsal.article_for(self.mandate)
        found = find(self.args.query, limit=SHOWN, public_only=self.hides_notes, draft=draft)
        gaps.searched(self.proposal, self.args.query, answered=found.answered)
        articles = [item.article for item in found.items]
        return Outcome(
            {"answered": found.answered, "articles": [_describe(item) for item in found.items]},
            seen=versions(articles),
            sources=[Source("article", article.pk) for article in articles],
            private=not all(article.public for article in articles),
            published=[article.text for article in articles if article.public],
        )


def _describe(item: Item) -> dict[str, Any]:
    article = item.article
    return {
        "id": article.pk,
        "title": article.title,
        "public": article.public,
        "url": article.url,
        "heading": item.heading,
        "body": _excerpt(article.body, item.start, item.end),
    }


def _excerpt(body: str, start: int, end: int) -> str:
    """The passage, with whole paragraphs on either side while there is room."""
    spare = max(0, ARTICLE_ROOM - (end - start))
    before = min(start, max(spare // 3, spare - (len(body) - end)))
    first, last = start - before, end + spare - before
    if first > 0:
        gap = body.find("\n\n", first, start)
        first = start if gap < 0 else gap + 2
    if last < len(body):
        last = max(end, body.rfind("\n\n", end, last))
    parts = [_left_out(body[:first]), body[first:last], _left_out(body[last:])]
    return "\n".join(filter(None, parts))


def _left_out(text: str) -> str:
    return f"[{len(text):,} more characters are left out]" if text.strip() else ""
