"""Turns the rows of a shop's CSV export into orders."""

from collections.abc import Sequence
from decimal import Decimal
from enum import Enum

from django.core.exceptions import ValidationError

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import accept
from kitebase.desk import money, refunds, tickets
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.readers.amounts import Mark, mark_of, read_amount
from kitebase.desk.imports.readers.table import Layout, Table
from kitebase.desk.imports.report import Change, Report
from kitebase.desk.models import Customer, Order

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


def import_orders(sources: Sequence[Source], options: Options, report: Report) -> None:
    for source in sources:
        with report.refusing(source):
            table = Table.find(source, ORDERS, options.columns)
            mark = options.mark or mark_of(table.column(Column.TOTAL))
            in_this_file: dict[str, int] = {}
            for row in table.rows(report):
                with report.refusing(table.place(row)), options.transaction():
                    _add(row.cells, mark, in_this_file, report)


def _add(
    cells: dict[Enum, str], mark: Mark | None, in_this_file: dict[str, int], report: Report
) -> None:
    key = accept(cells[Column.ID], name="order id", limit=100)
    currency = _currency(cells[Column.CURRENCY])
    total = _total(read_amount(cells[Column.TOTAL], mark), currency)
    customer = tickets.customer_for(cells[Column.EMAIL])
    digest = hash((customer.email, total, currency))
    if in_this_file.setdefault(key, digest) != digest:
        raise Invalid(f"{key} is on an earlier line too, with other values. That line stands.")
    report.count(_store(key, customer, total, currency))
    report.show({"Order": key, "Customer": customer.email, "Total": f"{total} {currency}"})


def _store(key: str, customer: Customer, total: Decimal, currency: str) -> Change:
    values = {"customer": customer, "total": total, "currency": currency}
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
