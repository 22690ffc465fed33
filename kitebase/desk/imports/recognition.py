"""Knows a ticket again, though its file has changed a little, and works out what it lacks."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from difflib import SequenceMatcher

from django.db.models import Max, Q, QuerySet

from kitebase.desk.imports.models import Entry
from kitebase.desk.imports.readers.history import OldMessage, OldTicket
from kitebase.desk.imports.readers.origins import origin_of
from kitebase.desk.imports.readers.words import folded
from kitebase.desk.models import FormerKey, Message, Ticket, in_ascii

NEARLY = 0.8
# Comparing takes time by the square of the length.
COMPARED = 300
# Only a column that isn't the id at all gives so many tickets the same one.
MAX_NAMESAKES = 5


class Recognition:
    """One for each import, since no two of its rows may be taken for the same ticket."""

    def __init__(self) -> None:
        self._last_before = Ticket.objects.aggregate(last=Max("pk"))["last"] or 0
        self._taken: dict[int, str] = {}

    def find(self, batch: Sequence[OldTicket]) -> dict[str, Ticket]:
        """Those that are here, by their origin."""
        here = _by_origin(batch)
        rows = [old for old in batch if old.row and old.origin not in here]
        if not (rows and self._last_before):
            return here
        self._taken |= {ticket.pk: origin for origin, ticket in here.items()}
        others = {old.origin: old.row.other_origins() for old in rows if old.row}
        wanted = {origin for origins in others.values() for origin in origins}
        known = {
            origin: ticket
            for origin, ticket in imported(Q(imported_as__in=wanted)).items()
            if ticket.pk <= self._last_before
        }
        namesakes = self._namesakes({old.row.id for old in rows if old.row} - {""})
        for old in rows:
            assert old.row
            found = [known[origin] for origin in others[old.origin] if origin in known]
            found += [each for each in namesakes[old.row.id] if _is_mended_by(each, old)]
            for ticket in found:
                if self._taken.setdefault(ticket.pk, old.origin) == old.origin:
                    here[old.origin] = ticket
                    break
        return here

    def _namesakes(self, ids: set[str]) -> defaultdict[str, list[Ticket]]:
        entries = Entry.objects.filter(key__in=ids, ticket__lte=self._last_before).order_by("-pk")
        entries = entries.select_related("ticket__customer").prefetch_related("ticket__messages")
        found: defaultdict[str, list[Ticket]] = defaultdict(list)
        for entry in entries[: MAX_NAMESAKES * len(ids)]:
            if entry.ticket and len(found[entry.key]) < MAX_NAMESAKES:
                found[entry.key].append(entry.ticket)
        return found


def imported(origins: Q) -> dict[str, Ticket]:
    """By their origin. That of a merged ticket leads to the one that remains."""
    # Without the exclusion, SQLite would not use the partial index.
    found = _with_messages(Ticket.objects.exclude(imported_as="").filter(origins))
    merged = dict(FormerKey.objects.filter(origins).values_list("imported_as", "ticket"))
    remaining = _with_messages(Ticket.objects.all()).in_bulk(merged.values())
    former = {origin: remaining[pk] for origin, pk in merged.items() if pk in remaining}
    return former | {ticket.imported_as: ticket for ticket in found}


def _with_messages(tickets: QuerySet[Ticket]) -> QuerySet[Ticket]:
    return tickets.select_related("customer").prefetch_related("messages")


def differences(ticket: Ticket, old: OldTicket) -> list[str]:
    """What a row says otherwise than the ticket that it is known as."""
    bodies = {folded(each.body) for each in ticket.messages.all()}
    opening, at = old.messages[0], old.created_at or ticket.created_at
    agrees = {
        "address": _is_the_customers(ticket, old),
        "subject": folded(ticket.subject) == folded(old.subject),
        "text": opening.stands_in or folded(opening.body) in bodies,
        "date": abs(ticket.created_at - at) < timedelta(minutes=1),
    }
    return [name for name, is_same in agrees.items() if not is_same]


def missing_from(ticket: Ticket, messages: Sequence[OldMessage]) -> list[OldMessage]:
    """With no date, a message can't be told from one that is there."""
    there = {_mark(each.created_at, each.body) for each in ticket.messages.all()}
    missing = []
    for each in messages:
        marks = {_mark(each.at, text) for text in {each.body, each.text}} if each.at else set()
        if marks and not each.stands_in and there.isdisjoint(marks):
            missing.append(each)
            there |= marks
    return missing


def true_opening(ticket: Ticket, messages: Sequence[OldMessage]) -> OldMessage | None:
    """The first comment, if it shows that the description which stood in for it is another kind."""
    first, old = next(iter(ticket.messages.all()), None), next(iter(messages), None)
    if first is None or old is None or old.at is None or old.stands_in or old.kind == first.kind:
        return None
    return old if _mark(old.at, old.body) == _mark(first.created_at, first.body) else None


def _mark(at: datetime, body: str) -> tuple[int, str]:
    return int(at.timestamp()), folded(body)


def missing_of_row(ticket: Ticket, old: OldTicket) -> list[OldMessage]:
    """Its messages have no dates of their own, so only their words tell them apart."""
    if not _is_the_customers(ticket, old):
        return []
    there = {folded(each.body) for each in ticket.messages.all()}
    opening, *notes = old.messages
    is_there = opening.stands_in or _alike(opening.body, _opening(ticket).body)
    return [
        each for each in (notes if is_there else old.messages) if folded(each.body) not in there
    ]


def _by_origin(batch: Sequence[OldTicket]) -> dict[str, Ticket]:
    here = imported(Q(imported_as__in=[old.origin for old in batch]))
    # An export may come back to the desk that made it.
    numbers = {old.number for old in batch if old.number and old.origin not in here}
    merged = dict(FormerKey.objects.filter(pk__in=numbers).values_list("pk", "ticket"))
    own = _with_messages(Ticket.objects.all()).in_bulk({*numbers, *merged.values()})
    for old in batch:
        if old.number in numbers and (ticket := own.get(merged.get(old.number, old.number))):
            here |= {old.origin: ticket} if _was_once(ticket, old) else {}
    return here


def _was_once(ticket: Ticket, old: OldTicket) -> bool:
    """They have one key. A merge or a change of customer alters the origin, but no message."""
    if old.origin == origin_of(ticket, _opening(ticket).body):
        return True
    there = {(each.created_at, each.body) for each in ticket.messages.all()}
    if not old.messages:
        return old.created_at == ticket.created_at
    return any((each.at, each.body) in there for each in old.messages)


def _is_the_customers(ticket: Ticket, old: OldTicket) -> bool:
    return in_ascii(ticket.customer_email) == in_ascii(old.customer_email)


def _is_mended_by(ticket: Ticket, old: OldTicket) -> bool:
    """They have one id. But every helpdesk counts from 1, so more than that must agree."""
    differing = differences(ticket, old)
    if "address" in differing:
        return differing == ["address"] and _is_mistyped(ticket.customer_email, old.customer_email)
    return (
        bool(old.created_at and "date" not in differing)
        or _alike(ticket.subject, old.subject)
        or _alike(_opening(ticket).body, old.messages[0].body)
    )


def _is_mistyped(address: str, other: str) -> bool:
    """Two colleagues' addresses are alike as a whole."""
    return all(map(_alike, address.split("@", 1), other.split("@", 1)))


def _alike(one: str, other: str) -> bool:
    """The same but for a slip of the pen."""
    one, other = folded(one), folded(other)
    if abs(len(one) - len(other)) > COMPARED * (1 - NEARLY):
        return False
    start = SequenceMatcher(None, one[:COMPARED], other[:COMPARED], autojunk=False)
    return one == other or start.ratio() >= NEARLY


def _opening(ticket: Ticket) -> Message:
    return next(iter(ticket.messages.all()), Message())
