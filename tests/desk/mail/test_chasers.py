"""A wait that ends in silence, and a draft that outlives a weekend."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.utils import timezone

from agent.models import DailySpend
from approvals.gate import stop_switch
from approvals.models import PolicyVersion
from approvals.models.active_policy import current_policy, current_version
from approvals.plumbing import days
from kitebase.desk import chasers, fields, tickets, work
from kitebase.desk.mail import drafts
from kitebase.desk.models import Message, Ticket
from tests.desk.mail.steps import UNASKED, approve_draft, card_on, runs_on
from tests.support.gate import at_once, fresh
from tests.support.letters import ANN, compose

DAY = timedelta(days=1)


@pytest.fixture
def awaited(sam, queue, smtp):
    ticket = tickets.open_ticket(subject="Hello", body="It fails.", customer_email=ANN)
    work.reply_by_hand(ticket, "Which page?", by=sam, then="wait")
    queue.work()
    return fresh(ticket)


def stands(ticket):
    return fresh(ticket).status, fresh(ticket).needs_reply, runs_on(ticket).count()


def test_a_ticket_comes_back_with_a_chaser_once(awaited, later, sam, queue):
    later(2 * DAY)
    assert stands(awaited) == ("pending", False, 0)
    later(DAY)
    assert (fresh(awaited).waiting_since, card_on(awaited).holder) == (awaited.wait_until, sam)
    assert "haven't heard back" in card_on(awaited).card.text
    later(5 * DAY)
    later()
    assert stands(awaited) == ("open", True, 1)


def test_two_sweeps_and_a_lost_message_make_one_chaser(awaited, later, queue, time_machine):
    time_machine.move_to(timezone.now() + 4 * DAY)
    at_once(chasers.sweep, chasers.sweep)
    drafts.sweep()
    queue.lose_all()
    later()
    drafts.start(awaited.pk)
    assert stands(awaited) == ("open", True, 1)
    assert awaited.changes.filter(value="open").count() == 1


def test_an_answer_ends_the_wait_and_an_auto_reply_does_not(awaited):
    tickets.add_message(awaited, Message.Kind.CUSTOMER, "I am away.", automatic=True)
    assert awaited.wait_until is not None
    tickets.add_message(awaited, Message.Kind.CUSTOMER, "This one.")
    assert awaited.wait_until is None


def test_a_chaser_waits_for_the_switch_and_for_the_days_budget(awaited, later, priya):
    stop_switch.stop(by=priya)
    later(4 * DAY)
    assert stands(awaited) == ("open", True, 0)
    DailySpend.objects.create(day=days.today(), micros=10**9)
    stop_switch.start(by=priya)
    later(timedelta())
    assert stands(awaited) == ("open", True, 0)
    later(DAY)
    assert stands(awaited) == ("open", True, 1)


def test_a_chaser_that_is_held_is_dropped_once_a_person_has_acted(awaited, later, priya):
    stop_switch.stop(by=priya)
    later(4 * DAY)
    fields.set_status(awaited, Ticket.Status.PENDING, by=priya)
    stop_switch.start(by=priya)
    later()
    assert stands(awaited) == ("pending", False, 0)


def test_a_desk_that_starts_no_runs_still_gets_the_ticket_back(awaited, later, policy):
    policy("[mail]\nstart_runs = false")
    later(4 * DAY)
    policy("")
    later()
    assert stands(awaited) == ("open", True, 0)


def test_an_unattended_desk_chases_twice_and_leaves_it_to_a_person(awaited, later, policy, smtp):
    policy('allow_unattended = true\n[mail]\nmode = "unattended"')
    for _ in range(4):
        later(4 * DAY)
    assert (stands(awaited), len(smtp.mails)) == (("open", True, 2), 3)


def test_the_stand_in_solves_with_an_article_unless_that_would_cost_a_card(
    arrive, policy, sam, queue, smtp
):
    question = {"text": "I lost my phone.", "subject": "Two-factor"}
    first = arrive(compose(**question)).message.ticket
    approve_draft(first, sam, queue)
    policy(UNASKED)
    second = arrive(compose(**question, sender="bo@fern.example")).message.ticket
    assert (fresh(first).status, fresh(second).status, len(smtp.mails)) == ("solved", "open", 2)


def test_a_new_desks_draft_outlives_a_weekend_and_its_other_cards_do_not(proposer, ticket, later):
    draft, assignment = proposer.turn(
        ("reply_to_customer", {"ticket_id": ticket.key, "message": "Hello."}),
        ("assign_ticket", {"ticket_id": ticket.key, "assignee": "sam"}),
    )
    later(3 * DAY)
    assert (fresh(draft).status, fresh(assignment).status) == ("pending", "expired")
    later(DAY)
    assert fresh(draft).status == "expired"


def test_an_upgraded_desk_keeps_its_default_until_an_admin_takes_the_offer(admins_client):
    import_module("kitebase.desk.migrations.0004_upgrade").keep_the_default_policy(apps, None)
    assert (current_version().number, current_policy().drafts_last) == (0, DAY)
    call_command("verify_audit")
    page = admins_client.get("/policy/")
    assert "Keep drafts for 4 days" in page.text
    offer = page.context["with_lasting_drafts"]
    form = {"source": offer, "reviewed": offer, "reason": "Weekends.", "apply": "0"}
    after = admins_client.post("/policy/edit/", form, follow=True)
    assert (current_version().number, current_policy().drafts_last) == (1, 4 * DAY)
    assert "Keep drafts" not in after.text


def test_no_other_policy_can_be_slipped_in_as_version_0(desk):
    PolicyVersion.objects.create(number=0, source="format = 1\nallow_unattended = true\n")
    with pytest.raises(CommandError):
        call_command("verify_audit")
