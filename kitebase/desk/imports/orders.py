"""Turns the rows of a shop's CSV export into orders."""

from decimal import Decimal
from enum import Enum
from functools import partial
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import transaction

from approvals.errors import Invalid
from approvals.text import accept
from kitebase.desk import money, refunds, tickets
from kitebase.desk.imports.amounts import Mark, mark_of, read_amount
from kitebase.desk.imports.files import read_text
from kitebase.desk.imports.report import Change, Report
from kitebase.desk.imports.table import MAX_MEGABYTES, Layout, Table
from kitebase.desk.models import Order

# A spreadsheet's arithmetic leaves 19.99 as 19.990000000000002.
ROUNDING_NOISE = Decimal("1e-9")


class Column(Enum):
    ID = "order id, order number, order no, order, id"
    EMAIL = "customer email, email, email address, customer"
    TOTAL = "total, order total, grand total, total price, amount"
    CURRENCY = "currency, currency code"


ORDERS = Layout(
    Column,
    [{column} for column in Column],
    "the columns order_id, customer_email, total and currency",
)


def import_orders(path: Path, *, mark: Mark | None, report: Report) -> None:
    try:
        table = Table.find(read_text(path, megabytes=MAX_MEGABYTES), ORDERS)
        mark = mark or mark_of(table.column(Column.TOTAL))
    except Invalid as error:
        report.refuse(path, error)
        return
    table.import_rows(partial(_add, mark, {}), name=path, report=report)


@transaction.atomic
def _add(mark: Mark | None, in_this_file: dict[str, object], cells: dict[Enum, str]) -> Change:
    key = accept(cells[Column.ID], name="order id", limit=100)
    currency = _currency(cells[Column.CURRENCY])
    total = _total(read_amount(cells[Column.TOTAL], mark), currency)
    customer = tickets.customer_for(cells[Column.EMAIL])
    values = {"customer": customer, "total": total, "currency": currency}
    if in_this_file.setdefault(key, values) != values:
        raise Invalid(f"{key} is on an earlier line too, with other values. That line stands.")
    order, added = Order.objects.get_or_create(key=key, defaults=values)
    if added:
        return Change.ADDED
    if (order.customer, order.total, order.currency) == (customer, total, currency):
        return Change.UNCHANGED
    refunds.lock_account(order.customer)
    if (order.customer, order.currency) != (customer, currency) and refunds.counted([order]):
        raise Invalid(f"{key} has refunds, so its customer and currency can't change.")
    refunds.order_changed(order)
    Order.objects.filter(pk=order.pk).update(**values)
    return Change.UPDATED


def _currency(cell: str) -> str:
    try:
        money.validate_currency(code := cell[:40].upper())
    except ValidationError as error:
        raise Invalid(error.messages[0]) from None
    return code


def _total(amount: Decimal, currency: str) -> Decimal:
    if amount > money.LARGEST:
        raise Invalid(f"The total is over the limit of {money.LARGEST:,}.")
    total = money.rounded(amount, currency)
    if abs(total - amount) > ROUNDING_NOISE:
        raise Invalid(f"{amount} is finer than {currency} can be paid.")
    return total
