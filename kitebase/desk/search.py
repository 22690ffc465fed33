"""Full-text search of tickets, on the database's own index: FTS5 on SQLite, tsvector on PostgreSQL.

A ticket is indexed twice: by the stems of its words, and by its terms as they were written.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from kitebase.desk.models import (
    Attachment,
    Customer,
    FormerKey,
    Message,
    Standing,
    Ticket,
    TicketText,
    spellings,
)
from kitebase.desk.terms import Term, terms_asked, terms_in, unaccented

MAX_WORDS = 32
# PostgreSQL refuses a tsvector over 1 MB.
MAX_INDEXED = 150_000

WITH_STEMS = {
    "sqlite": "SELECT rowid FROM desk_tickettext_fts WHERE desk_tickettext_fts MATCH %s",
    "postgresql": "vector @@ plainto_tsquery('english', %s)",
}
WITH_TERM = {
    "sqlite": "SELECT rowid FROM desk_tickettext_terms WHERE desk_tickettext_terms MATCH %s",
    "postgresql": "lexemes @@ %s::tsquery",
}


def index_ticket(ticket: Ticket) -> None:
    index_tickets([ticket])


def index_tickets(tickets: Collection[Ticket]) -> None:
    bodies, labels = defaultdict(list), _labels(tickets)
    said = Message.objects.filter(ticket__in=tickets)
    for pk, body, *writer in said.values_list("ticket", "body", "writer__name", "writer__email"):
        bodies[pk].append(body)
        labels[pk] += filter(None, writer)
    TicketText.objects.bulk_create(
        (_text_of(each, "\n".join(bodies[each.pk]), labels[each.pk]) for each in tickets),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["title", "body", "terms"],
    )


def _labels(tickets: Collection[Ticket]) -> dict[int, list[str]]:
    """What each is known by, apart from its words: old ids, its people, its files."""
    copied = {t.pk: t.addresses(Standing.COPIED) + t.addresses(Standing.SUGGESTED) for t in tickets}
    known = Customer.objects.filter(email__in={each for cc in copied.values() for each in cc})
    names = dict(known.values_list("email", "name"))
    labels = {each.pk: [each.old_id, each.old_id.lstrip("0")] for each in tickets}
    for ticket in tickets:
        for address in (ticket.customer_email, *copied[ticket.pk]):
            labels[ticket.pk] += [*sorted(spellings(address)), names.get(address, "")]
    merged = FormerKey.objects.filter(ticket__in=tickets).order_by().values_list("ticket", "old_id")
    files = Attachment.objects.filter(message__ticket__in=tickets).order_by()
    for pk, label in merged.union(files.values_list("message__ticket", "name")):
        labels[pk].append(label)
    return labels


def _text_of(ticket: Ticket, body: str, labels: Sequence[str]) -> TicketText:
    title = f"{ticket.subject} {ticket.customer_name} {ticket.customer_email} {ticket.company}"
    if len(body) > MAX_INDEXED:
        body = f"{body[: MAX_INDEXED // 2]}\n{body[-MAX_INDEXED // 2 :]}"
    terms = terms_in(" ".join([title, *labels, body]))
    return TicketText(ticket.pk, unaccented(title), unaccented(body), terms)


def filter_tickets(tickets: QuerySet[Ticket], query: str) -> QuerySet[Ticket]:
    """For a person: those with all that has been typed so far, or with the key that it is."""
    choices = [_ways_to_have(term) for term in terms_asked(query)[:MAX_WORDS]]
    return _having(tickets, choices, query)


def filter_by_whole_words(tickets: QuerySet[Ticket], query: str) -> QuerySet[Ticket]:
    """For the agent, which by the starts of words could spell out what is masked or private."""
    words = words_of(unaccented(query))
    stems = " ".join(_quoted(words) if connection.vendor == "sqlite" else words)
    return _having(tickets, [{WITH_STEMS[connection.vendor]: stems}] if words else [], query)


def _ways_to_have(term: Term) -> dict[str, str]:
    """Each is a test in SQL, and its parameter."""
    if connection.vendor == "sqlite":
        whole, any_ending = f'"{term.text}"', "*"
    else:
        whole, any_ending = "'{}'".format(term.text.replace("'", "''")), ":*"
    ways = {WITH_TERM[connection.vendor]: whole if term.is_whole else whole + any_ending}
    return ways | ({WITH_STEMS[connection.vendor]: whole} if term.is_a_word else {})


def _having(
    tickets: QuerySet[Ticket], choices: Sequence[dict[str, str]], query: str
) -> QuerySet[Ticket]:
    """Those that pass one test of every choice."""
    if not choices:
        return tickets
    parameters: list[object] = [each for ways in choices for each in ways.values()]
    if connection.vendor == "sqlite":
        sql = " INTERSECT ".join(f"SELECT * FROM ({' UNION '.join(ways)})" for ways in choices)
    else:
        tests = " AND ".join(f"({' OR '.join(ways)})" for ways in choices)
        sql = f"SELECT id FROM desk_tickettext WHERE {tests}"
    # In the one subquery, since PostgreSQL would answer an OR by reading every ticket.
    for pk in Ticket.objects.typed_as(query).values_list("pk", flat=True):
        sql, parameters = f"{sql} UNION SELECT %s", [*parameters, pk]
    return tickets.filter(pk__in=RawSQL(sql, parameters))


def words_of(query: str) -> list[str]:
    """Only letters and digits reach the index, so no query is read as its syntax."""
    return list(dict.fromkeys(re.findall(r"[^\W_]+", query.lower())))[:MAX_WORDS]


def _quoted(words: list[str]) -> list[str]:
    return [f'"{word}"' for word in words]
