"""Who gets a ticket's replies. The card, the basis, the scope, sending and erasure all ask here."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from approvals.plumbing.errors import Invalid
from kitebase.desk.mail.addresses import is_no_reply, is_the_desks
from kitebase.desk.models import Customer, Standing, Ticket, in_ascii, spellings, validate_address

MOST_COPIED = 10
MOST_PARTICIPANTS = 50
TOO_MANY = f"A reply can have {MOST_COPIED} people in copy, and no more."


@dataclass(frozen=True)
class Recipients:
    to: str
    cc: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[str]:
        return filter(None, [self.to, *self.cc])

    def __contains__(self, address: str) -> bool:
        return in_ascii(address) in map(in_ascii, self)

    def __str__(self) -> str:
        return f"{self.to}, with {', '.join(self.cc)} in copy" if self.cc else self.to


def recipients(
    ticket: Ticket, *, without: Collection[str] = (), also: Collection[str] = ()
) -> Recipients:
    left_out = set(map(in_ascii, [ticket.customer_email, *without]))
    copied = _each_once([*ticket.addresses(Standing.COPIED), *also])
    cc = (each for each in copied if in_ascii(each) not in left_out and not is_the_desks(each))
    return Recipients(ticket.customer_email, tuple(cc))


def is_relay(customer: Customer) -> bool:
    """An address that passes on the mail of many people, or that no one reads."""
    return customer.is_relay or is_no_reply(customer.email) or is_the_desks(customer.email)


def relays_among(addresses: Collection[str]) -> set[str]:
    every_spelling = {spelling for each in addresses for spelling in spellings(each)}
    named = Customer.objects.filter(is_relay=True, email__in=every_spelling)
    known = {in_ascii(relay.email) for relay in named}
    return {each for each in addresses if is_relay(Customer(email=each)) or in_ascii(each) in known}


def to_copy(addresses: Iterable[str]) -> list[str]:
    """What a person has typed, checked."""
    wanted = _each_once(each.strip().lower() for each in addresses)
    if len(wanted) > MOST_COPIED:
        raise Invalid(TOO_MANY)
    if unfit := [each for each in wanted if not can_be_listed(each)]:
        raise Invalid(f"“{unfit[0]:.254}” is not an e-mail address.")
    if relays := relays_among(wanted):
        raise Invalid(f"{min(relays)} is a relay or the desk itself, and is never copied.")
    return wanted


def can_be_listed(address: str) -> bool:
    """A quoted name may hold a comma, and would then be read as two addresses."""
    try:
        validate_address(address)
    except ValidationError:
        return False
    return len(address) <= 254 and '"' not in address


def standing_of(ticket: Ticket, address: str) -> Standing | None:
    known = spellings(address) & ticket.participants.keys()
    return Standing(ticket.participants[min(known)]) if known else None


def place(ticket: Ticket, address: str, standing: Standing | None) -> None:
    """None takes it off the ticket. The caller holds the ticket's lock, and saves it."""
    address = min(spellings(address) & ticket.participants.keys(), default=address)
    if standing is None or in_ascii(address) == in_ascii(ticket.customer_email):
        ticket.participants.pop(address, None)
    else:
        ticket.participants[address] = standing.value


def take_in(ticket: Ticket, addresses: Iterable[str], standing: Standing) -> None:
    """No mail undoes what a person has decided. Those past the limit are only suggested."""
    for address in addresses:
        was = standing_of(ticket, address)
        if was == Standing.SUGGESTED or (not was and len(ticket.participants) < MOST_PARTICIPANTS):
            has_room = len(ticket.addresses(Standing.COPIED)) < MOST_COPIED
            place(ticket, address, standing if has_room else Standing.SUGGESTED)


def _each_once(addresses: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for address in addresses:
        first.setdefault(in_ascii(address), address)
    return list(first.values())
