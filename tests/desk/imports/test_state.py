"""An imported ticket's priority, dates and old id, and whether its customer is owed an answer."""

import json
from datetime import UTC, datetime

import pytest

from kitebase.desk import fields, search, tickets
from kitebase.desk.imports import undo
from kitebase.desk.imports.models import Import
from kitebase.desk.models import Message, Ticket, TicketText
from tests.support.gate import fresh

CUSTOMER, AGENT = 1, 2


def day(number):
    return datetime(2024, 3, number, tzinfo=UTC)


def comment(number, author):
    at = day(number).isoformat()
    return {"author_id": author, "public": True, "body": f"Day {number}", "created_at": at}


def found(query):
    return [*search.filter_tickets(Ticket.objects.all(), query)]


@pytest.fixture
def bring(command, write):
    def bring(record):
        outcome = command("import_tickets", write("old.json", json.dumps(record)))
        assert not outcome.failed, outcome.remarks
        return Ticket.objects.exclude(imported_as="").get()

    return bring


@pytest.fixture
def zendesk(bring):
    def zendesk(*comments, **more):
        requester = {"id": CUSTOMER, "email": "bo@b.example"}
        dates = {"created_at": comments[0]["created_at"], "updated_at": comments[-1]["created_at"]}
        ticket = {"id": 90210, "subject": "Seats", "status": "open", "requester": requester}
        return bring(ticket | dates | {"comments": comments} | more)

    return zendesk


def undo_the_last():
    undo.carry_out(Import.objects.latest("pk"))


def test_zendesks_state_comes_along(zendesk):
    solved = {"status": "solved", "dates": {"solved_at": day(2).isoformat()}}
    ticket = zendesk(comment(1, CUSTOMER), comment(3, CUSTOMER), priority="urgent", **solved)
    assert (ticket.priority, ticket.chosen, ticket.solved_at) == ("urgent", ["priority"], day(2))
    assert (ticket.waiting_since, found("#90210")) == (None, [ticket])


@pytest.mark.parametrize(("number", "priority"), [(1, "low"), (2, "normal"), (4, "urgent")])
def test_freshdesks_state_comes_along(bring, number, priority):
    dates = {"created_at": day(1).isoformat(), "updated_at": day(4).isoformat(), "stats": None}
    record = {"id": 90210, "subject": "Seats", "email": "bo@b.example", "status": 5}
    ticket = bring(record | dates | {"priority": number})
    assert (ticket.priority, ticket.solved_at, found("90210")) == (priority, day(4), [ticket])


def test_a_rows_state_comes_along(command, write):
    rows = """id,email,subject,status,priority,created,solved at
ZD-7001,bo@b.example,A,Closed,Critical,2024-03-01T00:00Z,2024-03-02T00:00Z
007002,bo@b.example,B,Closed,Spicy,2024-03-01T00:00Z,lately
7003,bo@b.example,C,Open,,2024-03-01T00:00Z,2024-03-02T00:00Z
"""
    remarks = command("import_tickets", write("a.csv", rows)).remarks
    a, b, c = Ticket.objects.order_by("subject")
    states = [(each.priority, each.solved_at) for each in (a, b, c)]
    assert states == [("urgent", day(2)), ("normal", day(1)), ("normal", None)]
    assert "“Spicy” is unknown" in remarks
    assert "dates of solving" in remarks
    assert (found("zd-7001"), found("007002"), found("7002")) == ([a], [b], [b])


def test_later_messages_move_the_wait_and_undoing_moves_it_back(zendesk):
    thread = [comment(1, CUSTOMER), comment(2, AGENT), comment(3, CUSTOMER), comment(4, CUSTOMER)]
    waits = [zendesk(*thread[:end]).waiting_since for end in (1, 2, 3, 4)]
    assert waits == [day(1), None, day(3), day(3)]
    for record, wait in zip(Import.objects.order_by("-pk"), waits[-2::-1], strict=False):
        undo.carry_out(record)
        assert Ticket.objects.get().waiting_since == wait


def test_an_old_reply_does_not_answer_what_was_written_here_since(zendesk):
    ticket = zendesk(comment(1, CUSTOMER))
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "And now?", at=day(9))
    assert zendesk(comment(1, CUSTOMER), comment(2, AGENT)).waiting_since == day(9)


def test_an_old_message_does_not_undo_a_persons_word(zendesk, sam):
    fields.set_needs_reply(zendesk(comment(1, CUSTOMER)), False, by=sam)
    assert zendesk(comment(1, CUSTOMER), comment(2, CUSTOMER)).waiting_since is None


@pytest.mark.parametrize(("status", "wait"), [("solved", None), ("open", day(3))])
def test_a_solved_ticket_waits_again_only_if_it_was_reopened_there(zendesk, status, wait):
    thread = [comment(1, CUSTOMER), comment(2, AGENT)]
    zendesk(*thread, status="solved")
    assert zendesk(*thread, comment(3, CUSTOMER), status=status).waiting_since == wait


def test_undoing_an_archives_reply_leaves_the_customer_waiting(command, write, settings):
    ticket = tickets.open_ticket(subject="Hi", body="Hi", customer_email="bo@b.example", at=day(1))
    ticket.messages.update(mail_id="<1@b.example>")
    mail = (
        f"From: {settings.DEFAULT_FROM_EMAIL}\nTo: bo@b.example\nSubject: Re: Hi\n"
        "Date: Sat, 02 Mar 2024 00:00:00 +0000\nMessage-ID: <2@a.example>\n"
        "In-Reply-To: <1@b.example>\n\nDone.\n"
    )
    command("import_mail", write("reply.eml", mail))
    assert fresh(ticket).waiting_since is None
    undo_the_last()
    assert (ticket.messages.count(), fresh(ticket).waiting_since) == (1, day(1))


@pytest.mark.parametrize("status", ["pending", "solved"])
def test_an_export_carries_the_state_and_the_key(command, write, settings, sam, status):
    state = {"priority": "high", "topic": "Billing", "language": "pt-BR", "chosen": ["topic"]}
    state |= {"old_id": "77", "prefix": "ACME", "status": status, "waiting_since": day(2)}
    state |= (
        {"wait_until": day(9)} if status == "pending" else {"solved_at": day(3), "solved_by": sam}
    )
    ticket = tickets.open_ticket(subject="Hi", body="Hi", customer_email="bo@b.example", at=day(1))
    Ticket.objects.filter(pk=ticket.pk).update(**state)
    export = command("export_tickets").summary
    for model in (Ticket, TicketText):
        model.objects.all().delete()

    command("import_tickets", write("desk.jsonl", export))
    assert {name: getattr(fresh(ticket), name) for name in state} == state


def test_a_file_made_by_hand_brings_no_prefix(bring):
    ticket = bring(
        {"key": "INV-9151", "subject": "Hi", "customer_email": "bo@b.example", "messages": []}
    )
    assert (ticket.prefix, found("INV-9151")) == ("KITE", [ticket])
