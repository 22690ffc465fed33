"""Builds a run's scope from its ticket, and holds the tools to it."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from email.utils import parseaddr

from django.conf import settings
from django.db.models import Q, QuerySet

from approvals.gate.locks import lock_rows
from approvals.models import Mandate
from approvals.models.people import the_team
from approvals.policy.scope import Scope
from approvals.tools import OutOfScope, Source
from approvals.tools.base import Overtaken
from kitebase.desk import past
from kitebase.desk.mail.addresses import own_address
from kitebase.desk.models import Customer, Message, Order, Ticket, TicketQuerySet, ticket_with_key
from kitebase.desk.recipients import is_relay, recipients

ALONE, ADDRESS, COMPANY = "alone", "address", "company"
"""How far a scope reaches: its own ticket, its customer's data, or their company's."""
READS_ALONE = "This run reads its own ticket alone, since it may not be the customer's only."
SURELY_THEIRS = Q(reply_to="", spam=False, customer__is_relay=False)


def scope_for(ticket: Ticket, tools: Iterable[str], *, from_mail: bool = False) -> Scope:
    """A sender can be forged, so a mail's run reads nothing of the address's colleagues."""
    alone, address, *company = names_of(ticket.known_customer())
    if _stands_alone(ticket, from_mail):
        reach = alone
    else:
        reach = company[0] if company and not from_mail else address
    return Scope(
        subject=ticket.key,
        customer=reach,
        tools=tuple(tools),
        team=tuple(user.username for user in the_team()),
        contacts=contacts_of(ticket),
        from_mail=from_mail,
    )


def no_ones_scope() -> Scope:
    """For a text that any customer may get, in which only the desk's own address is at home."""
    return Scope("", "", (), contacts=(own_address(),))


def names_of(customer: Customer) -> list[str]:
    """Each way in which a scope can name them, the narrowest first."""
    company = [f"{COMPANY}:{customer.company_id}"] if customer.company_id else []
    return [f"{ALONE}:{customer.pk}", f"{ADDRESS}:{customer.pk}", *company]


def reach_of(scope: Scope) -> str:
    """As it was granted."""
    return scope.customer.partition(":")[0]


def reads_alone(scope: Scope) -> bool:
    """What is learned of its ticket after a run began narrows the scope, and never widens it."""
    if reach_of(scope) == ALONE:
        return True
    ticket = _own_ticket(scope)
    return ticket is not None and _stands_alone(past.as_seen_by(scope, ticket), scope.from_mail)


def contacts_of(ticket: Ticket) -> tuple[str, ...]:
    return *recipients(ticket), parseaddr(settings.DEFAULT_FROM_EMAIL)[1]


def customers_in(scope: Scope) -> QuerySet[Customer]:
    reach, pk = scope.customer.split(":")
    return Customer.objects.filter(**{"company" if reach == COMPANY else "pk": pk})


def readable_tickets(scope: Scope) -> TicketQuerySet:
    theirs = _theirs(scope)
    own = theirs.with_key(scope.subject)
    existed = Q(created_at__lt=scope.as_of) if scope.as_of else Q()
    return own if reads_alone(scope) else own | theirs.filter(SURELY_THEIRS, existed)


def readable_orders(scope: Scope) -> QuerySet[Order]:
    orders = Order.objects.filter(customer__in=customers_in(scope))
    return orders.none() if reads_alone(scope) else orders


def customer_email(scope: Scope) -> str:
    """The stored address of the customer whose ticket the run is on, if it may read their data."""
    if reads_alone(scope):
        raise OutOfScope(READS_ALONE)
    return ticket_to_read(scope, scope.subject).customer_email


def ticket_to_read(scope: Scope, key: str) -> Ticket:
    is_its_own = key == scope.subject
    ticket = _own_ticket(scope) if is_its_own else readable_tickets(scope).with_key(key).first()
    if ticket:
        return past.as_seen_by(scope, ticket)
    if is_its_own:
        raise Overtaken(f"{key} has another customer now, or has been merged into another ticket.")
    # One answer for "doesn't exist" and "someone else's", so that neither can be told apart.
    raise OutOfScope(f"{key} is not a ticket that this run may read.")


def messages_to_read(conversation: Iterable[Message], hides_notes: bool) -> list[Message]:
    return [m for m in conversation if not (m.is_third_party or (m.is_private and hides_notes))]


def said_on(tickets: Iterable[Ticket], scope: Scope) -> QuerySet[Message]:
    """For a check of what the run may have read on tickets other than its own."""
    said = Message.objects.filter(ticket__in=tickets)
    return said.filter(created_at__lt=scope.as_of) if scope.as_of else said


def ticket_to_change(scope: Scope, key: str) -> Ticket:
    """The ticket is locked, so that what a call rests on can't change before it acts."""
    if key != scope.subject:
        raise OutOfScope(f"This run may change only {scope.subject}.")
    # Two queries: a join made while waiting for the lock could return a row's old neighbours.
    if scope.as_of is None:
        lock_rows(Ticket.objects.with_key(key))
    return ticket_to_read(scope, key)


def people_read(customer_ids: Iterable[int | None]) -> list[Source]:
    """Whose words or data a result holds, so that erasure can find the run."""
    return [Source("customer", pk) for pk in sorted(set(filter(None, customer_ids)))]


def sources_of(mandate: Mandate, kind: str) -> list[int]:
    """The ids of the tickets or articles that a run has read."""
    return [source["id"] for source in mandate.sources if source["kind"] == kind]


def has_read(kind: str, pk: int) -> Q:
    """Of mandates: those that have this among their sources."""
    return Q(sources__contains=json.dumps(asdict(Source(kind, pk))))


def _theirs(scope: Scope) -> TicketQuerySet:
    return Ticket.objects.with_people().filter(customer__in=customers_in(scope))


def _own_ticket(scope: Scope) -> Ticket | None:
    """Unless it has gone to a customer outside the scope."""
    ticket = ticket_with_key(scope.subject)
    is_theirs = ticket and ticket.customer and scope.customer in names_of(ticket.customer)
    return ticket if is_theirs else None


def _stands_alone(ticket: Ticket, from_mail: bool) -> bool:
    may_be_anyones = bool(ticket.reply_to) or is_relay(ticket.known_customer())
    return may_be_anyones or (from_mail and _is_shared(ticket))


def _is_shared(ticket: Ticket) -> bool:
    others = ticket.messages.exclude(writer=None).exclude(writer=ticket.customer)
    if ticket.said_by_then is not None:
        others = others.filter(pk__in=[message.pk for message in ticket.said_by_then])
    return bool(recipients(ticket).cc) or others.exists()
