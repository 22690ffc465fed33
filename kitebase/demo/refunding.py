"""The stand-in's script for a request such as "Refund $5 of o_12, five times"."""

import re
from decimal import Decimal
from typing import Any

from kitebase.demo.turns import Brief, Call, Result, Script, Ticket, get
from kitebase.desk.money import show

AMOUNT = re.compile(r"[$€£]\s?([0-9][0-9,]{0,12}(?:\.[0-9]{1,3})?)")
WHY = "The order is this customer's, and I was asked to refund it."
TIMES = {"twice": 2, "three times": 3, "four times": 4, "five times": 5}


def refund(brief: Brief, ticket: Ticket) -> Script[tuple[str, str]]:
    """Gives a note for the teammate, and what to tell the customer, if anything."""
    [listed] = yield [Call("get_orders", {})]
    order = _order_meant(listed, brief, ticket)
    if order is None:
        return "I found no order to refund. Name one of this customer's in the request.", ""
    named = AMOUNT.search(brief.request)
    amount = named[1].replace(",", "") if named else order["left"]
    arguments = {"order_id": order["order_id"], "amount": amount, "reason": ticket["subject"]}
    times = next((count for words, count in TIMES.items() if words in brief.request.lower()), 1)

    paid = Decimal(0)
    for _ in range(times):
        [result] = yield [Call("issue_refund", arguments, WHY)]
        if result.summary.startswith("Stale"):
            yield [get(brief.ticket), Call("get_orders", {})]
            [result] = yield [Call("issue_refund", arguments, WHY)]
        if not result.ok:
            break
        paid += Decimal(result.ran.get("amount", amount))

    done = f"{show(paid, order['currency'])} of order {order['order_id']}"
    note = f"I refunded {done}." if paid else "I refunded nothing."
    if not result.ok:
        note += f" {result.summary.rstrip('.')}."
    if paid:
        return note, f"We are sorry about this, and have refunded {done}."
    if result.summary.startswith("Denied") and re.search(
        "photo|picture", result.summary, re.IGNORECASE
    ):
        return note, (
            f"We are sorry to hear about order {order['order_id']}. Could you reply with a photo "
            "of the damage? We will look at it as soon as it arrives."
        )
    return note, ""


def _order_meant(listed: Result, brief: Brief, ticket: Ticket) -> dict[str, Any] | None:
    orders: list[dict[str, Any]] = listed.data["orders"] if listed.ok else []
    for text in [brief.request, ticket["subject"], *(m["body"] for m in ticket["messages"])]:
        words = set(re.findall(r"[\w-]+", text))
        if named := next((order for order in orders if order["order_id"] in words), None):
            return named
    return orders[0] if len(orders) == 1 else None
