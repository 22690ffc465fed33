"""The tool that reads the customer's orders."""

from collections.abc import Sequence

from pydantic import Field

from approvals.models import Mandate
from approvals.models.cards import Card
from approvals.policy.terms import Risk
from approvals.tools import Arguments, Outcome, OutOfScope, Tool, register
from kitebase.desk import money, refunds
from kitebase.desk.models import Order
from kitebase.desk.scopes import (
    READS_ALONE,
    people_read,
    readable_orders,
    reads_alone,
    ticket_to_read,
)

ORDERS_FOUND = 50


def order_basis(
    order: Order, counted: Sequence[refunds.Counted], mandate: Mandate
) -> dict[str, str]:
    refunded = refunds.total(counted, order, but_not_by=mandate.pk)
    total, refunded_by_others = (
        money.show(amount, order.currency) for amount in (order.total, refunded)
    )
    return {f"Order {order.key}": f"{total} with {refunded_by_others} refunded"}


class GetOrdersArguments(Arguments):
    order_id: str | None = Field(None, max_length=100, description="Only this order.")


@register
class GetOrders(Tool[GetOrdersArguments]):
    name = "get_orders"
    description = (
        f"List this customer's newest {ORDERS_FOUND} orders, with what has been refunded of each. "
        "Read an order before you refund it."
    )
    risk = Risk.READ
    arguments = GetOrdersArguments
    identifiers = ("order_id",)
    # As far as it can: an order has no date, which a rehearsal's page says.
    keeps_to_the_past = True

    def check_scope(self) -> None:
        """An empty list would tell the model that the customer has no orders."""
        if reads_alone(self.scope):
            raise OutOfScope(READS_ALONE)

    def card(self) -> Card:
        return Card("List the customer's orders")

    def act(self) -> Outcome:
        orders = readable_orders(self.scope).order_by("-pk")
        if self.args.order_id:
            orders = orders.filter(key=self.args.order_id)
        found = list(orders[:ORDERS_FOUND])
        counted = refunds.by_then(refunds.counted(found), self.scope)
        listed = []
        seen: dict[str, str] = {}
        for order in found:
            refunded = refunds.total(counted, order)
            amounts = {"total": order.total, "refunded": refunded, "left": order.total - refunded}
            listed.append(
                {"order_id": order.key, "currency": order.currency}
                | {
                    name: str(money.rounded(value, order.currency))
                    for name, value in amounts.items()
                }
            )
            seen |= order_basis(order, counted, self.mandate)
        writer = ticket_to_read(self.scope, self.scope.subject).customer_id
        private = any(order.customer_id != writer for order in found)
        result = {"orders": listed, "total": orders.count()}
        return Outcome(result, seen, people_read(order.customer_id for order in found), private)
