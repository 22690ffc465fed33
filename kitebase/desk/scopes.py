"""Builds a run's scope from its ticket, and holds the tools to it."""

from collections.abc import Iterable
from email.utils import parseaddr

from django.conf import settings
from django.db.models import QuerySet

from approvals.gate.locks import lock_rows
from approvals.models import Mandate, User
from approvals.policy.scope import Scope
from approvals.tools import OutOfScope, Source
from kitebase.desk.models import Customer, Order, Ticket, TicketQuerySet


def scope_for(ticket: Ticket, tools: Iterable[str], *, company: bool = True) -> Scope:
    customer = ticket.known_customer()
    return Scope(
        subject=ticket.key,
        customer=names_of(customer)[-1 if company else 0],
        tools=tuple(tools),
        team=tuple(User.objects.team().values_list("username", flat=True)),
        contacts=contacts_of(customer),
    )


def names_of(customer: Customer) -> list[str]:
    """Each way in which a scope can name them, the widest last."""
    company = [f"company:{customer.company_id}"] if customer.company_id else []
    return [f"address:{customer.pk}", *company]


def contacts_of(customer: Customer) -> tuple[str, ...]:
    return customer.email, parseaddr(settings.DEFAULT_FROM_EMAIL)[1]


def customers_in(scope: Scope) -> Iterable[Customer]:
    kind, pk = scope.customer.split(":")
    return Customer.objects.filter(**{{"company": "company", "address": "pk"}[kind]: pk})


def readable_tickets(scope: Scope) -> TicketQuerySet:
    tickets = Ticket.objects.filter(customer__in=customers_in(scope))
    return tickets.select_related("customer__company", "assignee")


def readable_orders(scope: Scope) -> QuerySet[Order]:
    return Order.objects.filter(customer__in=customers_in(scope))


def customer_email(scope: Scope) -> str:
    """The stored address of the customer whose ticket the run is on."""
    return ticket_to_read(scope, scope.subject).customer_email


def ticket_to_read(scope: Scope, key: str) -> Ticket:
    return _found(readable_tickets(scope).with_key(key).first(), key)


def ticket_to_change(scope: Scope, key: str) -> Ticket:
    """The ticket is locked, so that what a call rests on can't change before it acts."""
    if key != scope.subject:
        raise OutOfScope(f"This run may change only {scope.subject}.")
    ticket = readable_tickets(scope).with_key(key)
    # Two queries: a join made while waiting for the lock could return a row's old neighbours.
    lock_rows(ticket)
    return _found(ticket.first(), key)


def customers_read(rows: Iterable[Ticket | Order]) -> list[Source]:
    """Whose data a result holds, so that erasure can find the run."""
    return [Source("customer", pk) for pk in sorted({row.customer_id or 0 for row in rows})]


def sources_of(mandate: Mandate, kind: str) -> list[int]:
    """The ids of the tickets or articles that a run has read."""
    return [source["id"] for source in mandate.sources if source["kind"] == kind]


def _found(ticket: Ticket | None, key: str) -> Ticket:
    # One answer for "doesn't exist" and "someone else's", so that neither can be told apart.
    if ticket is None:
        raise OutOfScope(f"{key} is not a ticket that this run may read.")
    return ticket
