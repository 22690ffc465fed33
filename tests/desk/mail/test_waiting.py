"""G12: a customer who is owed an answer still is, until a person or a reply that left says not."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from approvals.plumbing.errors import Conflict, Invalid
from kitebase.desk import fields, tickets, work
from kitebase.desk.models import Message, Ticket
from tests.desk.mail.steps import card_on, runs_on
from tests.support.gate import Proposer, approve, deny, fresh
from tests.support.letters import ANN, compose, report

SOLVED = Ticket.Status.SOLVED


@pytest.fixture
def asked(desk, smtp):
    return tickets.open_ticket(subject="Hello", body="How?", customer_email=ANN)


def solve(ticket, by, mode):
    return Proposer(ticket, by, mode=mode).call("set_status", ticket_id=ticket.key, status="solved")


def test_only_a_person_or_a_reply_that_left_ends_a_wait(asked, sam, queue, smtp):
    deny(Proposer(asked, sam).reply(), sam)
    solve(asked, sam, "accept_writes")
    assert (fresh(asked).status, fresh(asked).needs_reply) == ("solved", True)
    smtp.answers = ["550 No."]
    work.reply_by_hand(asked, "One.", by=sam)
    queue.work()
    work.reply_by_hand(asked, "Two.", by=sam)
    assert fresh(asked).waiting_since == asked.created_at
    queue.work()
    assert not fresh(asked).needs_reply


def test_to_approve_a_status_is_a_persons_word(asked, sam):
    approve(solve(asked, sam, "ask"), sam)
    assert (fresh(asked).needs_reply, fresh(asked).solved_by) == (False, sam)


def test_a_reply_answers_nothing_that_came_after_it(asked, sam, queue):
    work.reply_by_hand(asked, "Like so.", by=sam, then="solve")
    again = tickets.add_message(asked, Message.Kind.CUSTOMER, "And this?")
    queue.work()
    assert (fresh(asked).status, fresh(asked).waiting_since) == ("open", again.created_at)


def test_an_old_reply_from_an_archive_answers_no_newer_mail(asked):
    tickets.add_message(
        asked, Message.Kind.REPLY, "Long ago.", at=timezone.now() - timedelta(days=9)
    )
    assert asked.needs_reply


def test_a_bounce_brings_the_wait_back_from_its_start(asked, arrive, sam, queue, smtp):
    work.reply_by_hand(asked, "Like so.", by=sam, then="solve")
    queue.work()
    arrive(report(smtp.mails[0]))
    assert (fresh(asked).status, fresh(asked).waiting_since) == ("open", asked.created_at)


def test_no_reply_needed_solves_the_ticket_and_ends_its_draft(arrive, sam):
    ticket = arrive(compose()).message.ticket
    card = card_on(ticket)
    fields.set_needs_reply(ticket, False, by=sam)
    assert (ticket.status, ticket.needs_reply) == ("solved", False)
    assert fresh(card).reason == "sam said that no reply is needed."
    assert [run.status for run in runs_on(ticket)] == ["cancelled"]
    fields.set_needs_reply(ticket, True, by=sam)
    assert (ticket.status, ticket.waiting_since) == ("open", ticket.messages.get().created_at)


def test_no_one_ends_a_wait_over_a_message_that_they_have_not_seen(asked, sam):
    seen = asked.messages.get().pk
    tickets.add_message(asked, Message.Kind.CUSTOMER, "It is worse now.")
    with pytest.raises(Conflict, match="written since"):
        fields.set_status(asked, SOLVED, by=sam, seen=seen)
    with pytest.raises(Conflict, match="written since"):
        fields.set_needs_reply(asked, False, by=sam, seen=seen)
    assert (fresh(asked).needs_reply, asked.changes.count()) == (True, 0)


def test_each_change_is_shown_once_and_a_topic_is_one_of_the_managers(asked, sam):
    for _ in range(2):
        fields.assign(asked, sam, by=sam)
        fields.set_topic(asked, " billing ", by=sam)
        fields.set_status(asked, SOLVED, by=sam)
    assert [each.value for each in asked.changes.filter(by=sam)] == ["sam", "Billing", "solved"]
    with pytest.raises(Invalid, match="not a topic"):
        fields.set_topic(asked, "Cats", by=sam)


def test_an_upgrade_finds_who_is_waiting(sam, queue, smtp):
    names = ["unanswered", "answered", "again", "failed", "queued", "by agent", "by person"]
    made = {n: tickets.open_ticket(subject=n, body="How?", customer_email=ANN) for n in names}
    smtp.answers = ["250 OK", "250 OK", "550 No."]
    for name in ("answered", "again", "failed", "queued"):
        queue.work()
        work.reply_by_hand(made[name], "Like so.", by=sam)
    again = tickets.add_message(made["again"], Message.Kind.CUSTOMER, "And this?")
    solve(made["by agent"], sam, "accept_writes")
    approve(solve(made["by person"], sam, "ask"), sam)
    Ticket.objects.update(waiting_since=None, solved_at=None)

    import_module("kitebase.desk.migrations.0004_upgrade").find_who_is_waiting(apps, None)

    since = {name: at for name, each in made.items() if (at := fresh(each).waiting_since)}
    from_the_start = ("unanswered", "failed", "queued", "by agent")
    assert since == {name: made[name].created_at for name in from_the_start} | {
        "again": again.created_at
    }
    assert fresh(made["by person"]).solved_at is not None
