"""The tool that refunds part or all of an order."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Annotated

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.functional import cached_property
from pydantic import Field, WithJsonSchema, field_validator

from approvals.models.cards import Card
from approvals.policy.terms import Finding, Risk, Severity
from approvals.tools import ActionKind, Arguments, Outcome, OutOfScope, OutsideTool, register
from kitebase.desk import billing, money, refunds
from kitebase.desk.models import Order, Ticket
from kitebase.desk.scopes import readable_orders, ticket_to_change
from kitebase.desk.tools.orders import order_basis
from kitebase.desk.tools.ticket_tool import Labels, Verified

MONTHLY = "amount + refunded_last_30_days"
PAID = "Sent to the billing system"
RECORDED = "Recorded on the order only"


class RefundArguments(Arguments):
    order_id: str = Field(min_length=1, max_length=100)
    amount: Annotated[Decimal, WithJsonSchema({"type": "number"})] = Field(
        gt=0,
        le=money.LARGEST,
        decimal_places=3,
        description="In the order's currency, such as 12.50.",
    )
    reason: str = Field(min_length=1, max_length=500, description="For the team's books.")

    @field_validator("amount")
    @classmethod
    def _spelled_one_way(cls, amount: Decimal) -> Decimal:
        cents = amount.quantize(Decimal("0.01"))
        return cents if cents == amount else amount.normalize()


class RefundFacts(Labels):
    currency: str = Field(description="The order's, such as USD.")
    order_total: Decimal
    order_refunded: Decimal = Field(description="Of this order, before this call.")
    refunded_last_30_days: Decimal = Field(description="To this customer or their company.")
    refunds_last_30_days: int = Field(description="How many they have had.")
    customer_email: str = Field(description="On the order.")
    authentication: Verified = "none"


@register
class IssueRefund(OutsideTool[RefundArguments]):
    name = refunds.TOOL
    description = (
        "Refund part or all of one of this customer's orders. It moves money and can't be undone. "
        "It doesn't tell the customer."
    )
    risk = Risk.CRITICAL
    arguments = RefundArguments
    facts_model = RefundFacts
    # By a month's total, so that no rule earned on small sums can pay a large one in parts.
    kinds = (
        ActionKind("to-20", "Refund, up to 20 a month", f"{MONTHLY} <= 20"),
        ActionKind("to-50", "Refund, 20 to 50 a month", f"{MONTHLY} > 20 and {MONTHLY} <= 50"),
        ActionKind("to-200", "Refund, 50 to 200 a month", f"{MONTHLY} > 50 and {MONTHLY} <= 200"),
    )
    identifiers = ("order_id",)
    idempotent = True
    common_reasons = (*OutsideTool.common_reasons, "We need a photo first")

    @cached_property
    def ticket(self) -> Ticket:
        return ticket_to_change(self.scope, self.scope.subject)

    @cached_property
    def order(self) -> Order:
        # The ticket is locked first, as every other write of a run does it, so none can deadlock.
        refunds.lock_account(self.ticket.known_customer())
        orders = readable_orders(self.scope).select_related("customer__company")
        if order := orders.filter(key=self.args.order_id).first():
            return order
        raise OutOfScope(f"{self.args.order_id} is not one of this customer's orders.")

    @cached_property
    def earlier(self) -> list[refunds.Counted]:
        orders = refunds.orders_of_account(self.order.customer)
        return refunds.by_then(refunds.counted(orders, before=self.proposal), self.scope)

    @property
    def left(self) -> Decimal:
        return self.order.total - refunds.total(self.earlier, self.order)

    def check_scope(self) -> None:
        _ = self.order

    def basis(self) -> Mapping[str, str]:
        return order_basis(self.order, self.earlier, self.mandate)

    def facts(self) -> RefundFacts:
        order, since = self.order, (self.scope.as_of or timezone.now()) - timedelta(days=30)
        recent = [refund for refund in self.earlier if refund.at >= since]
        comparable = [each.amount for each in recent if each.order.currency == order.currency]
        return RefundFacts(
            currency=order.currency,
            order_total=order.total,
            order_refunded=order.total - self.left,
            refunded_last_30_days=sum(comparable, Decimal(0)),
            refunds_last_30_days=len(recent),
            customer_email=order.customer.email,
            authentication=self.ticket.authentication,
            **Labels.of(self.ticket, self.mandate),
        )

    def gist(self) -> Mapping[str, object]:
        return {"order_id": self.args.order_id, "amount": self.args.amount}

    def check(self) -> Sequence[Finding]:
        return [Finding("refund", Severity.BLOCK, fault) for fault in self._faults()]

    def card(self) -> Card:
        order, amount = self.order, self._show(self.args.amount)
        return Card(
            f"Refund {amount}",
            lines={
                "Amount": amount,
                "Order": f"{order.key}, of {self._show(order.total)}",
                "Customer": order.customer.email,
                "Reason given": self.args.reason,
                "Payment": self._payment,
            },
            before=f"{self._show(self.left)} left to refund",
            after=f"{self._show(self.left - self.args.amount)} left to refund",
            consequence=(
                "The money is paid back, which can't be undone. The customer is not told."
                if settings.BILLING_URL
                else "No billing system is set up, so no money moves."
            ),
        )

    def editor(self) -> Mapping[str, forms.Field]:
        return {
            "amount": forms.DecimalField(label="Amount"),
            "reason": forms.CharField(label="For the books"),
        }

    def act(self) -> Outcome:
        self.order.refunds.create(amount=self.args.amount, proposal=self.proposal)
        refunds.order_changed(self.order)
        return Outcome(self._payable() | {"money_moved": bool(settings.BILLING_URL)}, private=False)

    def deliver(self) -> None:
        if self.proposal.card.lines["Payment"] == PAID:
            refund = self._payable() | {
                "customer_email": self.proposal.card.lines["Customer"],
                "reason": self.args.reason,
                "ticket": self.scope.subject,
            }
            billing.request_refund(self.key, self.proposal.started_at or timezone.now(), refund)

    @property
    def _payment(self) -> str:
        return PAID if settings.BILLING_URL else RECORDED

    def _faults(self) -> Iterator[str]:
        amount, currency = self.args.amount, self.order.currency
        if money.rounded(amount, currency) != amount:
            yield f"{amount} is finer than {currency} can be paid."
        if amount > self.left:
            yield f"Only {self._show(self.left)} of this order is left to refund."
        shown = self.proposal.card.lines
        if shown.get("Payment", self._payment) != self._payment:
            yield "The billing system has been set up or removed since this card was drawn."
        if shown.get("Customer", self.order.customer.email) != self.order.customer.email:
            yield "The order's customer has changed since this card was drawn."

    def _payable(self) -> dict[str, str]:
        currency = self.order.currency
        amount = money.rounded(self.args.amount, currency)
        return {"order_id": self.order.key, "amount": str(amount), "currency": currency}

    def _show(self, amount: Decimal) -> str:
        return money.show(amount, self.order.currency)
