"""The runs, and the actions by hand, that hold a person's words or address."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db.models import Min, Model, Q, QuerySet

from approvals.models import Decision, FollowUp, Incident, Mandate, Proposal
from kitebase.desk.erasure.belongings import Belongings
from kitebase.desk.models import FormerKey, Message, Ticket
from kitebase.desk.scopes import has_read, names_of
from kitebase.desk.tools.reads import SearchTickets

ON_A_CARD = (
    *("proposed_arguments", "arguments", "shown", "facts", "basis", "findings", "first_case"),
    *("result", "verdict_reason", "status_reason"),
)
WORDS: dict[type[Model], tuple[str, tuple[str, ...]]] = {
    Mandate: ("pk", ("request", "contacts", "seen")),
    FollowUp: ("mandate", ("request",)),
    Proposal: ("mandate", ON_A_CARD),
    Decision: ("proposal__mandate", ("reason", "shown", "arguments")),
    Incident: ("proposal__mandate", ("description",)),
}
"""For each table, the way to its mandate, and the columns in which an address may stand."""


@dataclass(frozen=True)
class Readers:
    theirs: Belongings

    def first_hand(self) -> set[int]:
        """Those that worked for them or read their words, and so may have repeated any."""
        theirs = self.theirs
        if theirs.is_a_relay:
            return set()
        scopes = [name for each in theirs.customers for name in names_of(each)[:2]]
        found = _ids(Q(customer__in=scopes) | Q(subject__in=keys_of(theirs.tickets)))
        for customer in theirs.customers:
            found |= _ids(has_read("customer", customer.pk))
        # When such a mail was read, it may still have stood under its relay's name.
        passed_on = Q(mail__relay__gt="") | ~Q(writer__in=theirs.customers)
        found |= who_read(Message.objects.filter(passed_on, pk__in=theirs.written))
        return found | who_listed(theirs.tickets | theirs.titled)

    def naming(self) -> Iterator[int]:
        address = self.theirs.address
        for model, (mandate, columns) in WORDS.items():
            rows = model._default_manager.filter(address.may_be_in(*columns))
            for pk, *words in rows.values_list(mandate, *columns).iterator(100):
                if address.is_in(words):
                    yield pk


def who_read(messages: QuerySet[Message]) -> set[int]:
    found: set[int] = set()
    for ticket, since in messages.order_by().values_list("ticket").annotate(Min("created_at")):
        for number in _numbers_of([ticket]):
            found |= _ids(has_read("ticket", number) & Q(proposals__started_at__gte=since))
    return found


def who_listed(tickets: Collection[int]) -> set[int]:
    """A search shows their subjects."""
    keys = keys_of(tickets)
    searches = Proposal.objects.filter(tool=SearchTickets.name, result__contains='"key"')
    results = searches.values_list("mandate", "result").iterator(100) if keys else ()
    return {pk for pk, result in results if any(row["key"] in keys for row in result["tickets"])}


def who_showed(tickets: Collection[int]) -> set[int]:
    """Their subjects, which the card of each reply repeats."""
    found = _ids(Q(subject__in=keys_of(tickets))) | who_listed(tickets)
    return found.union(*(_ids(has_read("ticket", number)) for number in _numbers_of(tickets)))


def keys_of(tickets: Collection[int]) -> set[str]:
    """With those of the tickets that were merged into them."""
    own = Ticket.objects.filter(pk__in=tickets).only(*Ticket.KEY_COLUMNS)
    return set(map(str, [*own, *FormerKey.objects.filter(ticket__in=tickets)]))


def _numbers_of(tickets: Collection[int]) -> list[int]:
    return [*tickets, *FormerKey.objects.filter(ticket__in=tickets).values_list("pk", flat=True)]


def _ids(found: Q) -> set[int]:
    return set(Mandate.objects.filter(found).values_list("pk", flat=True))
