"""Finds or adds the people of imported tickets, and puts them in copy."""

from collections.abc import Iterable

from kitebase.desk import recipients
from kitebase.desk.imports.readers.history import OldCustomer, OldTicket
from kitebase.desk.models import Company, Customer, Standing, Ticket, in_ascii, spellings


def find_or_add(wanted: Iterable[OldCustomer | None]) -> dict[str, Customer]:
    """By their address in ASCII. One who is here already is left as they are."""
    first_seen: dict[str, OldCustomer] = {}
    for each in filter(None, wanted):
        first_seen.setdefault(in_ascii(each.email), each)
    every_spelling = {name for each in first_seen.values() for name in spellings(each.email)}
    known = Customer.objects.filter(email__in=every_spelling).select_related("company")
    here = set(map(in_ascii, known.values_list("email", flat=True)))
    new = [first_seen[address] for address in sorted(first_seen.keys() - here)]
    names = {each.company for each in new} - {""}
    companies = {name: Company.objects.get_or_create(name=name)[0] for name in names}
    Customer.objects.bulk_create(
        (
            Customer(
                email=each.email,
                name=each.name,
                company=companies.get(each.company),
                is_relay=each.is_relay,
            )
            for each in new
        ),
        ignore_conflicts=True,
    )
    return {in_ascii(customer.email): customer for customer in known.order_by("-pk")}


def place_participants(ticket: Ticket, old: OldTicket) -> None:
    """Under the same limits as those whom a mail brings."""
    copied = [each for each, standing in old.participants.items() if standing == Standing.COPIED]
    relays = recipients.relays_among(copied) if copied else set()
    recipients.take_in(ticket, (each for each in copied if each not in relays), Standing.COPIED)
    for address, standing in old.participants.items():
        if standing != Standing.COPIED:
            recipients.place(ticket, address, standing)


def among(customers: dict[str, Customer], old: OldCustomer | None) -> Customer | None:
    return customers[in_ascii(old.email)] if old else None
