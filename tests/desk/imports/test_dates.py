"""The spellings of a date, and the ones that are not guessed at."""

import pytest

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.readers.dates import Order, order_of, read_date


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("2024-02-01 14:30", Order.DAY_FIRST, "2024-02-01T14:30:00"),
        ("2024/02/01", Order.DAY_FIRST, "2024-02-01T00:00:00"),
        ("2024-02-01T14:30:00Z", None, "2024-02-01T14:30:00+00:00"),
        ("01.02.24 14:30", Order.DAY_FIRST, "2024-02-01T14:30:00"),
        ("2/1/2024 2:30 PM", Order.MONTH_FIRST, "2024-02-01T14:30:00"),
        ("25-03-2024", None, "2024-03-25T00:00:00"),
        ("Thu, 1 Feb 2024 14:30 GMT+2", None, "2024-02-01T14:30:00+02:00"),
        ("February 1, 2024", Order.DAY_FIRST, "2024-02-01T00:00:00"),
        ("45323.5", None, "2024-02-01T12:00:00"),
        ("1706797800", None, "2024-02-01T14:30:00+00:00"),
    ],
)
def test_usual_spellings_are_read(text, order, expected):
    assert read_date(text, order).isoformat() == expected


@pytest.mark.parametrize("text", ["soon", "5", "March 2024", "2024-02-30", "0001-01-01", "9" * 99])
def test_a_partial_or_impossible_date_is_refused(text):
    with pytest.raises(Invalid, match="is not a whole date"):
        read_date(text, None)


def test_a_time_zone_name_is_not_guessed():
    with pytest.raises(Invalid, match="several time zones"):
        read_date("2024-02-01 14:30 IST", None)


def test_a_date_against_the_given_order_is_refused():
    with pytest.raises(Invalid, match="does not have the day first"):
        read_date("03/25/2024", Order.DAY_FIRST)


def test_one_plain_date_settles_the_order_for_the_file():
    assert order_of(enumerate(["01/02/2024", "25/03/2024"])) is Order.DAY_FIRST
    assert order_of(enumerate(["01/02/2024", "03/25/2024"])) is Order.MONTH_FIRST
    assert order_of(enumerate(["02/02/2024", "2024-01-02", ""])) is None


def test_dates_that_disagree_settle_nothing():
    with pytest.raises(Invalid, match="on line 2"):
        order_of(enumerate(["25/03/2024", "03/25/2024", "01/02/2024"]))
