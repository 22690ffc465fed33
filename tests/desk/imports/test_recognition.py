"""Which rows of a CSV file are tickets that are here already, and which only look like them."""

import hashlib
import json

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from approvals.models import User
from kitebase.desk import tickets
from kitebase.desk.models import Customer, Message, Ticket
from tests.support.damage import EXAMPLES

HEADER = "Id,Email,Subject,Description,Created\n"
ROW = "007002,bo@bakery.example,Refund reqest,The parcel came brokn,2024-03-01 14:30:17\n"


@pytest.fixture
def load(command, write):
    def load(text, *options, encoding="utf-8"):
        return command("import_tickets", write("a.csv", text, encoding), *options)

    return load


def bodies():
    return list(Message.objects.values_list("body", flat=True))


def test_rows_with_no_id_that_differ_only_in_status_both_arrive_once(load):
    text = "Email,Subject,Status\nbo@b.example,Refund request,Solved\n"
    load(text)
    text += "bo@b.example,Refund request,Open\n"
    assert load(text).summary == "Tickets: 1 added, 1 already here."
    assert load(text).summary == "Tickets: 2 already here."
    assert sorted(Ticket.objects.values_list("status", flat=True)) == ["open", "solved"]


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize(
    ("was", "now", "remark"),
    [
        ("reqest", "request", "has another subject"),
        ("brokn", "broken", "has another text"),
        ("bakery", "bakerie", "has another address"),
        ("007002", "7002", ""),
        ("007002", '"7,002.00"', ""),
        ("14:30:17", "14:30", ""),
    ],
)
def test_a_row_that_was_mended_or_resaved_is_the_same_ticket(load, was, now, remark, dated):
    header = HEADER if dated else HEADER.replace("Created", "Other")
    load(header + ROW)
    outcome = load(header + ROW.replace(was, now))
    assert (outcome.summary, bodies()) == ("Tickets: 1 already here.", ["The parcel came brokn"])
    assert remark in outcome.remarks if remark else not outcome.remarks


def test_a_row_with_no_id_is_known_without_its_seconds(load):
    text = (HEADER + ROW).replace("Id,", "Row,")
    load(text)
    assert load(text.replace(":17", "")).summary == "Tickets: 1 already here."


@pytest.mark.parametrize("address", ["al@bakery.example", "bo@garage.example"])
def test_someone_elses_row_with_the_same_id_and_words_is_their_own(load, address):
    load(HEADER + ROW)
    assert load(HEADER + ROW.replace("bo@bakery.example", address)).summary == "Tickets: 1 added."


@pytest.mark.parametrize("first", ["Id", "Row"])
def test_naming_columns_later_adds_their_text_and_doubles_nothing(load, first):
    text = f"{first},Email,Subject,Problem,Raised\n{ROW}"
    load(text)
    for summary in ["Tickets: 1 updated.", "Tickets: 1 already here."]:
        outcome = load(text, "--column=body=Problem", "--column=created=Raised")
        assert outcome.summary == summary
    assert "undo the earlier import" in outcome.remarks
    assert bodies() == ["Refund reqest", "The parcel came brokn"]


@pytest.mark.parametrize(
    ("text", "encoding", "known_by"),
    [
        (HEADER + ROW, "utf-8", "007002\n{}\nrefundreqest\ntheparcelcamebrokn"),
        (
            HEADER.replace("Id", "Row") + ROW,
            "utf-8",
            "2024-03-01 14:30:17\n{}\nrefundreqest\ntheparcelcamebrokn",
        ),
        (
            f"Issue key,Email,Subject,Issue description,Date opened\n{ROW}",
            "utf-8",
            "None\n{}\nrefundreqest\nrefundreqest",
        ),
        (
            "Email,Subject,Body\nbo@bakery.example,Где мой заказ,Посылка не пришла\n",
            "cp1251",
            "None\n{}\nãäåìîéçàêàç\nïîñûëêàíåïðèøëà",
        ),
    ],
    ids=["id", "seconds", "headings that it didn't know", "an encoding that it didn't know"],
)
def test_a_ticket_that_the_first_release_imported_is_known(load, text, encoding, known_by):
    address = "bo@bakery.example"
    origin = f"csv:{hashlib.sha256(known_by.format(address).encode()).hexdigest()}"
    tickets.open_ticket(subject="Old", body="Old", customer_email=address, imported_as=origin)
    assert "added" not in load(text, encoding=encoding).summary
    assert Ticket.objects.count() == 1


ROWS = st.lists(
    st.tuples(
        st.sampled_from(["a@b.example", "c@d.example"]),
        st.sampled_from(["Refund", "Seats"]),
        st.sampled_from(["", "It broke", "It brok"]),
        st.sampled_from(["", "2024-03-01 14:30:17", "2024-03-01 14:30:45"]),
        st.sampled_from(["", "A note"]),
    ),
    min_size=1,
    max_size=8,
)


@settings(
    max_examples=EXAMPLES,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(rows=ROWS, has_ids=st.booleans())
def test_fuzzed_rows_each_arrive_once_and_all_go_when_undone(load, command, rows, has_ids):
    lines = [",".join([str(n) if has_ids else "", *row]) for n, row in enumerate(rows)]
    text = "\n".join(["Id,Email,Subject,Body,Created,Note", *lines])
    with transaction.atomic():
        outcome = load(text)
        assert outcome.summary == f"Tickets: {len(rows)} added."
        assert load(text).summary == f"Tickets: {len(rows)} already here."
        command("undo_import", outcome.account.split()[-1])
        assert (Ticket.objects.count(), Customer.objects.count()) == (0, 0)
        transaction.set_rollback(True)


def test_a_teammate_is_known_in_another_letter_case(command, write, sam):
    messages = [{"kind": "customer", "body": "Hello."}]
    ticket = {"key": "KITE-900", "subject": "Hello", "assignee": "Sam", "messages": messages}
    exported = json.dumps(ticket | {"customer_email": "ann@fern.example"})
    accounts = User.objects.count()
    command("import_tickets", write("a.jsonl", exported))
    assert (Ticket.objects.get(subject="Hello").assignee, User.objects.count()) == (sam, accounts)
