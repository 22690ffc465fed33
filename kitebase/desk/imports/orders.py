"""Turns the rows of a shop's CSV export into orders."""

from collections.abc import Sequence
from decimal import Decimal
from enum import Enum

from django.core.exceptions import ValidationError

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import accept
from kitebase.desk import money, refunds, tickets
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.ledger import Ledger, order_state
from kitebase.desk.imports.models import Entry
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.readers.amounts import Mark, mark_of, read_amount
from kitebase.desk.imports.readers.layout import Layout
from kitebase.desk.imports.readers.table import Row, Table
from kitebase.desk.imports.report import Change, Report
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
    labels={
        Column.ID: "Order id",
        Column.EMAIL: "Customer's address",
        Column.TOTAL: "Total",
        Column.CURRENCY: "Currency",
    },
    needs=[[column] for column in Column],
)


def import_orders(
    sources: Sequence[Source], options: Options, report: Report, ledger: Ledger
) -> None:
    for source in sources:
        with report.refusing(source):
            table = Table.find(source, ORDERS, options, report)
            report.opened(source)
            mark = options.mark or mark_of(table.column(Column.TOTAL))
            in_this_file: dict[str, int] = {}
            for row in table.rows(report):
                with report.refusing(table.place(row)), ledger.transaction():
                    order = _read(row, mark, in_this_file)
                    report.count(_store(order, ledger))
                    total = f"{order.total} {order.currency}"
                    report.show({"Order": order, "Customer": order.customer.email, "Total": total})


def _read(row: Row, mark: Mark | None, in_this_file: dict[str, int]) -> Order:
    key = accept(row[Column.ID], name="order id", limit=100)
    currency = _currency(row[Column.CURRENCY])
    total = _total(read_amount(row[Column.TOTAL], mark), currency)
    customer = tickets.customer_for(row[Column.EMAIL])
    digest = hash((customer.email, total, currency))
    if in_this_file.setdefault(key, digest) != digest:
        raise Invalid(f"{key} is on an earlier line too, with other values. That line stands.")
    return Order(key=key, customer=customer, total=total, currency=currency)


def _store(new: Order, ledger: Ledger) -> Change:
    after = order_state(new)
    order, added = Order.objects.get_or_create(key=new.key, defaults=after)
    if added:
        ledger.write([Entry(order=order, after=after)])
        return Change.ADDED
    if (before := order_state(order)) == after:
        return Change.UNCHANGED
    refunds.lock_account(order.customer)
    moves = (order.customer, order.currency) != (new.customer, new.currency)
    if moves and refunds.counted([order]):
        raise Invalid(f"{order} has refunds, so its customer and currency can't change.")
    refunds.order_changed(order)
    Order.objects.filter(pk=order.pk).update(**after)
    ledger.write([Entry(order=order, before=before, after=after)])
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
