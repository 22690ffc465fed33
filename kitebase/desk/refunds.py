"""What has been refunded, counting every call that has moved money or still may."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from django.db.models import QuerySet

from approvals.gate.locks import lock_rows
from approvals.gate.sweep import look_again
from approvals.models import Proposal
from approvals.models.proposals import MAY_HAVE_HAPPENED, Status
from approvals.plumbing import pushes
from approvals.policy.scope import Scope
from kitebase.desk import money
from kitebase.desk.models import Company, Customer, Order, Refund
from kitebase.desk.scopes import names_of

TOOL = "issue_refund"


@dataclass(frozen=True)
class Counted:
    order: Order
    amount: Decimal
    mandate_id: int
    at: datetime


def orders_of_account(customer: Customer) -> QuerySet[Order]:
    if customer.company_id:
        return Order.objects.filter(customer__company=customer.company_id)
    return Order.objects.filter(customer=customer)


def lock_account(customer: Customer) -> None:
    """One refund at a time is weighed for a customer, or for a whole company."""
    model, pk = (Company, customer.company_id) if customer.company_id else (Customer, customer.pk)
    lock_rows(model._default_manager.filter(pk=pk))


def counted(
    orders: QuerySet[Order] | Sequence[Order], before: Proposal | None = None
) -> list[Counted]:
    """With `before`, only those ahead of that call, so a later refund can't undo a cleared one."""
    started = Refund.objects.filter(order__in=orders, proposal__status__in=MAY_HAVE_HAPPENED)
    # These are cleared too, but wait for their turn or for the end of a stop.
    waiting = Proposal.objects.filter(tool=TOOL, status=Status.APPROVED, started_at=None)
    if before and before.started_at:
        started, waiting = (
            started.filter(pk__lt=Refund.objects.get(proposal=before).pk),
            waiting.none(),
        )
    elif before and before.status == Status.APPROVED:
        waiting = waiting.filter(pk__lt=before.pk)
    # Read first: one that starts between the two queries is then in both, and never in neither.
    calls = list(waiting)
    by_key = {order.key: order for order in orders} if calls else {}
    found = {
        call.pk: Counted(order, Decimal(call.arguments["amount"]), call.mandate_id, call.created_at)
        for call in calls
        if (order := by_key.get(call.arguments["order_id"]))
    }
    for refund in started.select_related("order", "proposal"):
        call = refund.proposal
        found[call.pk] = Counted(refund.order, refund.amount, call.mandate_id, refund.created_at)
    return list(found.values())


def by_then(refunds: list[Counted], scope: Scope) -> list[Counted]:
    """A rehearsal knows of no later one."""
    return [each for each in refunds if scope.as_of is None or each.at < scope.as_of]


def total(refunds: Sequence[Counted], order: Order, *, but_not_by: int | None = None) -> Decimal:
    return sum(
        (each.amount for each in refunds if each.order == order and each.mandate_id != but_not_by),
        Decimal(0),
    )


def order_changed(order: Order) -> None:
    look_again(Proposal.objects.filter(mandate__customer__in=names_of(order.customer), tool=TOOL))
    pushes.refresh_pages(pushes.tool(TOOL))


def recent_orders(customer: Customer | None) -> list[dict[str, str]]:
    """For showing beside a ticket."""
    orders = list(orders_of_account(customer).order_by("-pk")[:10]) if customer else []
    refunds = counted(orders) if orders else []
    return [
        {
            "key": order.key,
            "total": money.show(order.total, order.currency),
            "refunded": money.show(paid, order.currency) if (paid := total(refunds, order)) else "",
        }
        for order in orders
    ]
