from decimal import Decimal

import pytest

from kitebase.desk.models import Order, Ticket
from tests.support.gate import Proposer, approve, fresh

HEADER = "order_id;customer_email;total;currency\n"


@pytest.fixture
def load(command, write):
    def load(*totals, options=(), currency="USD"):
        rows = "".join(f"o{n};kim@kestrel.example;{t};{currency}\n" for n, t in enumerate(totals))
        return command("import_orders", write("orders.csv", HEADER + rows), *options)

    return load


def totals():
    return list(Order.objects.order_by("pk").values_list("total", flat=True))


def test_a_file_as_a_spreadsheet_saves_it_comes_in_once(command, write):
    text = "May\r\n\r\nOrder ID\tEmail\tTotal\tCurrency\r\n#7\tKim@Kestrel.example\t84\teur\r\n"
    file = write("orders.csv", text, "utf-16")
    assert command("import_orders", file).summary == "Orders: 1 added."
    assert command("import_orders", file).summary == "Orders: 1 already here."
    assert list(Order.objects.values_list("key", "customer__email", "total", "currency")) == [
        ("#7", "kim@kestrel.example", 84, "EUR")
    ]


@pytest.mark.parametrize(
    "written",
    [
        *("1234.5", "1,234.50", "1.234,50", "1234,50", "1 234,50", "1\u202f234,50", "1'234.50"),
        *("$1,234.50", "1.234,50 €", "USD 1234.50", "1234.500", "1234.5000000000002"),
    ],
)
def test_an_amount_is_read_however_it_is_spelled(load, written):
    assert not load(written).failed
    assert totals() == [Decimal("1234.50")]


def test_an_ambiguous_amount_is_settled_by_the_file_or_an_option_and_never_guessed(load):
    outcome = load("5", "1.200")
    assert "“1.200” on line 3" in outcome.remarks
    assert "--decimal-comma" in outcome.remarks
    assert totals() == []
    load("5,50", "1.200")
    assert totals() == [Decimal("5.50"), 1200]
    load("5", "1.200", options=["--decimal-point"])
    assert totals() == [5, Decimal("1.20")]


@pytest.mark.parametrize(
    "written", ["", "-5", "−5", "(5.00)", "5-", "NaN", "1e9", "9" * 30, "1234.567", "1,23,4"]
)
def test_a_bad_total_is_listed_and_the_rest_come_in(load, written):
    outcome = load(written, "7.25")
    assert outcome.failed
    assert "orders.csv, line 2: " in outcome.remarks
    assert totals() == [Decimal("7.25")]


def test_an_unknown_currency_and_a_missing_column_are_named(load, command, write):
    assert "“DOLLARS” is not a currency code" in load("5", currency="dollars").remarks
    outcome = command("import_orders", write("orders.csv", "order_id,total\n1,5\n"))
    assert "as the customer's address, or as the currency" in outcome.remarks


def test_an_order_listed_twice_with_two_totals_keeps_the_first(command, write):
    rows = "o1;kim@kestrel.example;5;USD\no1;kim@kestrel.example;9;USD\n"
    assert (
        "on an earlier line too" in command("import_orders", write("o.csv", HEADER + rows)).remarks
    )
    assert totals() == [5]


def test_a_new_total_makes_a_card_stale_and_a_refunded_order_keeps_its_customer(
    sam, priya, command, write
):
    def load(row):
        return command("import_orders", write("orders.csv", HEADER + row))

    run = Proposer(Ticket.objects.get(pk=138), sam)
    run.call("get_orders")
    card = run.call("issue_refund", order_id="o_12", amount=10, reason="Damaged")
    assert load("o_12;marta@harbourpine.example;80;USD").summary == "Orders: 1 updated."
    assert fresh(card).status == "stale"

    run.call("get_orders")
    approve(run.call("issue_refund", order_id="o_12", amount=10, reason="Damaged"), priya)
    assert "has refunds" in load("o_12;kim@kestrel.example;80;USD").remarks
