"""Full-text search on the database's own index: FTS5 on SQLite, tsvector on PostgreSQL."""

import re
from collections.abc import Iterable

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from approvals.policy.unicode import normalized
from kitebase.desk.models import KEY, Article, Ticket, TicketText

MAX_WORDS = 32
# PostgreSQL refuses a tsvector over 1 MB.
MAX_INDEXED = 150_000

TICKETS_WITH_EVERY_WORD = {
    "sqlite": "SELECT rowid FROM desk_tickettext_fts WHERE desk_tickettext_fts MATCH %s",
    "postgresql": "SELECT id FROM desk_tickettext WHERE vector @@ plainto_tsquery('english', %s)",
}
BEST_ARTICLES = {
    # Scored apart, since a word's score levels off and the body alone would take it there.
    "sqlite": """
        SELECT rowid FROM desk_article_fts WHERE desk_article_fts MATCH %s
        ORDER BY bm25(desk_article_fts, 4, 0) + bm25(desk_article_fts, 0, 1), rowid LIMIT %s
    """,
    # ts_rank knows nothing of how rare a word is, so each word's score is weighted as BM25 does it.
    "postgresql": """
        SELECT id FROM (
            SELECT id, ts_rank(vector, query) AS score, count(*) OVER (PARTITION BY query) AS hits
            FROM (SELECT DISTINCT plainto_tsquery('english', unnest(%s::text[])) AS query) AS words
            JOIN desk_article ON vector @@ query
        ) AS scores, (SELECT count(*) AS total FROM desk_article) AS articles
        GROUP BY id
        ORDER BY sum(sqrt(score) * ln(1 + (total - hits + 0.5) / (hits + 0.5))) DESC, id LIMIT %s
    """,
}


def index_ticket(ticket: Ticket) -> None:
    text_of(ticket, ticket.messages.values_list("body", flat=True)).save()


def text_of(ticket: Ticket, bodies: Iterable[str]) -> TicketText:
    title = f"{ticket.subject} {ticket.customer_name} {ticket.customer_email} {ticket.company}"
    body = "\n".join(bodies)
    if len(body) > MAX_INDEXED:
        body = f"{body[: MAX_INDEXED // 2]}\n{body[-MAX_INDEXED // 2 :]}"
    return TicketText(ticket.pk, _unaccented(title), _unaccented(body))


def filter_tickets(tickets: QuerySet[Ticket], query: str) -> QuerySet[Ticket]:
    """Those with every word of the query, or with the key or number that it is."""
    words = words_of(_unaccented(query))
    if not words:
        return tickets
    terms = " ".join(_quoted(words) if connection.vendor == "sqlite" else words)
    found = Q(pk__in=RawSQL(TICKETS_WITH_EVERY_WORD[connection.vendor], [terms]))
    if key := KEY.fullmatch(query.strip()) or KEY.fullmatch(f"KITE-{query.strip()}"):
        found |= Q(pk__in=Ticket.objects.led_to_by(key[0]))
    return tickets.filter(found)


def best_articles(query: str, limit: int) -> list[Article]:
    """Those with any word of the query, best first."""
    words = words_of(query)
    if not words:
        return []
    terms = " OR ".join(_quoted(words)) if connection.vendor == "sqlite" else words
    with connection.cursor() as cursor:
        cursor.execute(BEST_ARTICLES[connection.vendor], [terms, limit])
        ids = [pk for (pk,) in cursor.fetchall()]
    articles = Article.objects.in_bulk(ids)
    return [articles[pk] for pk in ids if pk in articles]


def words_of(query: str) -> list[str]:
    """Only letters and digits reach the index, so no query is read as its syntax."""
    return list(dict.fromkeys(re.findall(r"[^\W_]+", query.lower())))[:MAX_WORDS]


def _unaccented(text: str) -> str:
    """SQLite's index finds Müller by “muller”. PostgreSQL's would need an extension to."""
    letters = re.sub("[\u0300-\u036f]", "", normalized("NFD", text))
    return normalized("NFC", letters)


def _quoted(words: list[str]) -> list[str]:
    return [f'"{word}"' for word in words]
