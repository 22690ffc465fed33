"""The forms and lists that an admin names, and the tickets that one has come to own."""

import json
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from functools import reduce
from itertools import islice
from operator import or_

from django.db import transaction
from django.db.models import BinaryField, Count, Q, QuerySet
from django.db.models.functions import Substr

from agent import runs
from approvals import audit
from approvals.audit import AuditAction
from approvals.models import Mandate, User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Invalid, NoAuthority
from approvals.tools import Source
from kitebase.desk import corrections, recipients, tickets, waiting
from kitebase.desk.mail import senders
from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.mime import MAX_HEADERS
from kitebase.desk.mail.reader import read_heading
from kitebase.desk.models import Customer, Mail, Message, Ticket, in_ascii, spellings
from kitebase.desk.scopes import has_read
from kitebase.desk.search import index_ticket

MOST_SENDERS = 50
MOST_AT_ONCE = 100


@dataclass(frozen=True)
class Handover:
    """A ticket that a relay owns, and those who wrote on it, in the order in which they did."""

    ticket: Ticket
    people: list[Person]


def named() -> QuerySet[Customer]:
    return Customer.objects.filter(is_relay=True).order_by("email")


@transaction.atomic
def name(address: str, *, by: User) -> Customer:
    _require_an_admin(by)
    relay = tickets.customer_for(address)
    if teammate := senders.teammate(relay.email):
        raise Invalid(f"{relay.email} is {teammate}'s own address.")
    listing = (Q(participants__contains=json.dumps(each)) for each in spellings(relay.email))
    # Tickets are locked in order, and before a customer, as a merge and a refund lock them.
    for ticket in Ticket.objects.filter(reduce(or_, listing)).order_by("pk"):
        with tickets.changing(ticket) as current:
            recipients.place(current, relay.email, None)
    if Customer.objects.filter(pk=relay.pk, is_relay=False).update(is_relay=True):
        audit.record(AuditAction.RELAY_NAMED, None, by=by, detail=f"customer {relay.pk}")
    pushes.refresh_pages(pushes.Topic.MAIL)
    return relay


@transaction.atomic
def drop(address: str, *, by: User) -> None:
    _require_an_admin(by)
    for relay in named().filter(email=address):
        Customer.objects.filter(pk=relay.pk).update(is_relay=False)
        audit.record(AuditAction.RELAY_DROPPED, None, by=by, detail=f"customer {relay.pk}")
    pushes.refresh_pages(pushes.Topic.MAIL)


def owners() -> tuple[list[Customer], list[Customer]]:
    """Of those whose tickets name someone else: the relays, and those that are likely to be."""
    naming = Customer.objects.filter(tickets__reply_to__gt="").annotate(
        owned=Count("tickets"), people=Count("tickets__reply_to", distinct=True)
    )
    relays, likely = [], []
    for sender in naming.order_by("-is_relay", "-people", "-pk")[:MOST_SENDERS]:
        if _behind(_naming().filter(message__writer=sender)[:1]):
            relays.append(sender)
        elif sender.people > 1:  # type: ignore[attr-defined]
            likely.append(sender)
    return relays, likely


def handovers(only: Collection[int] | None = None) -> list[Handover]:
    """The next that can be made."""
    owned = Ticket.objects.filter(customer__in=owners()[0]).exclude(reply_to="")
    chosen = owned if only is None else owned.filter(pk__in=only)
    found = (
        Handover(ticket, _behind(_naming().filter(message__ticket=ticket)))
        for ticket in chosen.select_related("customer").order_by("-pk").iterator()
    )
    return list(islice((each for each in found if each.people), MOST_AT_ONCE))


def hand_over(ticket_ids: Collection[int], *, by: User) -> int:
    """Only a ticket whose draft this ends gets another, so an old desk starts no flood of runs."""
    _require_an_admin(by)
    chosen = handovers(ticket_ids)
    for each in chosen:
        first, *others = each.people
        had_a_run = runs.under_way().filter(mandate__subject=each.ticket.key).exists()
        with tickets.locked(each.ticket.pk) as ticket:
            if ticket.customer != each.ticket.customer:
                continue
            for person in others:
                _split_off(ticket, tickets.person_for(person.address, person.name), by)
            corrections.change_customer(ticket, first.address, first.name, by=by, redraft=had_a_run)
    pushes.refresh_pages(pushes.Topic.MAIL)
    return len(chosen)


def _split_off(ticket: Ticket, person: Customer, by: User) -> None:
    """Their mail had joined a stranger's ticket, by the relay's address and subject."""
    if not (theirs := list(_part_of(ticket.conversation(), person))):
        return
    since = waiting.since_in(theirs)
    corrections.give_words(ticket, person, were_a_relays=False)
    owed = since if ticket.status == Ticket.Status.OPEN else None
    at = theirs[0].created_at
    own = tickets.start(ticket.subject, person, at=at, status=ticket.status, waiting_since=owed)
    Message.objects.filter(pk__in=[message.pk for message in theirs]).update(ticket=own)
    index_ticket(own)
    corrections.record(
        AuditAction.CUSTOMER_CHANGED, own, by, f"from {ticket}, customer {person.pk}"
    )
    # Erasure finds a run by whom it has read.
    writer = asdict(Source("customer", person.pk))
    for mandate in Mandate.objects.filter(has_read("ticket", ticket.pk)).only("sources"):
        Mandate.objects.filter(pk=mandate.pk).update(sources=[*mandate.sources, writer])


def _part_of(conversation: list[Message], person: Customer) -> Iterator[Message]:
    """Their mails, and what the team said to each before anyone else wrote."""
    is_theirs = False
    for message in conversation:
        if message.kind == Message.Kind.CUSTOMER:
            named = message.source.reply_to if message.source else ""
            is_theirs = named in spellings(person.email)
        if is_theirs:
            yield message


def _naming() -> QuerySet[Mail]:
    return Mail.objects.exclude(reply_to="").filter(from_customer=True).order_by("pk")


def _behind(mails: QuerySet[Mail]) -> list[Person]:
    """Whose these mails would be if they came today, as far as that is someone behind a relay."""
    start = Substr("raw", 1, MAX_HEADERS, output_field=BinaryField())
    origins = (
        senders.origin_of(read_heading(bytes(raw))) for raw in mails.values_list(start, flat=True)
    )
    people = [origin.author for origin in origins if origin.relay and origin.author]
    first = {in_ascii(person.address): person for person in reversed(people)}
    return [person for person in people if first[in_ascii(person.address)] is person]


def _require_an_admin(by: User) -> None:
    if not by.is_admin:
        raise NoAuthority("Only an admin can say which addresses are relays.")
