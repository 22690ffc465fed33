"""Who is told of a missed target, an urgent ticket and a mention."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from kitebase.desk import corrections, fields, mentions, tickets
from kitebase.desk.models import WEEKDAYS, Message, Practice, Ticket
from kitebase.notifications import digests
from kitebase.notifications.models import Recipient
from tests.support.gate import at_once

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
SOON = timedelta(seconds=20)
MANAGERS = ["admin", "lena", "priya"]


@pytest.fixture(autouse=True)
def no_one_waits(desk, public_url):
    Ticket.objects.update(waiting_since=None)


def ask(email="eve@a.example", *, urgent=False, **more):
    ticket = tickets.open_ticket(subject="Secret", body="Secret.", customer_email=email, **more)
    if urgent:
        Ticket.objects.filter(pk=ticket.pk).update(priority=Ticket.Priority.URGENT)
    return ticket


def set_target(**more):
    Practice(pk=1, target=HOUR, **more).save()


def mailed(smtp):
    return sorted(to.partition("@")[0] for [to] in smtp.recipients)


def test_a_miss_is_told_once_for_each_wait(hook, sam, later):
    set_target()
    ticket = ask()
    later(59 * MINUTE)
    assert hook.posts == []
    later(2 * MINUTE)
    assert hook.posts[0]["message"] == (
        f"{ticket} has missed its target for a reply.\nhttps://desk.example/tickets/{ticket}/"
    )
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Hello?")
    later(2 * HOUR)
    assert len(hook.posts) == 1
    tickets.add_message(ticket, Message.Kind.REPLY, "Sorry.", by=sam)
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "And another thing.")
    later(2 * HOUR)
    assert len(hook.posts) == 2


@pytest.mark.parametrize(("is_lenas", "told"), [(True, MANAGERS), (False, [*MANAGERS, "sam"])])
def test_a_miss_goes_to_managers_and_to_whoever_may_answer(smtp, lena, later, is_lenas, told):
    set_target()
    ask(assignee=lena if is_lenas else None)
    later(2 * HOUR)
    assert mailed(smtp) == told


def test_no_target_is_missed_while_the_desk_is_closed(hook, later):
    day_after_next = WEEKDAYS[(timezone.localdate().weekday() + 2) % 7]
    set_target(hours={day_after_next: [[0, 1_440]]})
    ask()
    later(23 * HOUR)
    assert hook.posts == []
    later(26 * HOUR)
    assert len(hook.posts) == 1


def test_a_backlog_and_a_new_target_make_one_message_of_the_last_day(hook, later):
    for hours in range(2, 300, 2):
        ask(f"c{hours}@a.example", at=timezone.now() - hours * HOUR, urgent=hours > 30)
    set_target()
    for _ in range(3):
        later()
    assert hook.titles == ["12 things need attention"]
    assert hook.posts[0]["message"].endswith("https://desk.example/tickets/?view=needs_reply")


def test_an_urgent_ticket_breaks_the_quiet_and_nothing_else_does(hook, priya, later):
    set_target()
    ask(at=timezone.now() - 2 * HOUR)
    later(SOON)
    old, late = (ask(f"c{n}@a.example", at=timezone.now() - n * HOUR) for n in (99, 2))
    fields.set_priority(old, Ticket.Priority.URGENT, by=priya)
    later(SOON)
    later(SOON)
    assert hook.titles[1:] == [f"{old} is urgent, and needs a reply"]
    later(4 * MINUTE + SOON)
    assert hook.titles[2:] == [f"{late} has missed its target for a reply"]
    assert "Secret" not in str(hook.posts)


def test_one_customer_raises_one_alarm_however_often_they_write(hook, later):
    for _ in range(8):
        tickets.add_message(ask(urgent=True), Message.Kind.CUSTOMER, "Really urgent.")
        later(2 * MINUTE)
    assert len(hook.posts) == 1


def test_a_crowd_raises_three_alarms_and_the_rest_come_in_a_digest(hook, later):
    for number in range(8):
        ask(f"c{number}@a.example", urgent=True)
        later(SOON)
    assert len(hook.posts) == 3
    later(5 * MINUTE)
    assert hook.titles[3:] == ["5 things need attention"]


def test_an_alarm_is_raised_once_in_a_race_and_again_if_it_was_refused(hook, later):
    ask(urgent=True)
    later(SOON)
    ask("other@a.example", urgent=True)
    at_once(*[partial(digests.tell, Recipient.objects.get().pk)] * 3)
    assert len(hook.posts) == 2
    hook.status, third = 503, ask("third@a.example", urgent=True)
    later(SOON)
    hook.status = 200
    later(5 * MINUTE)
    assert hook.titles[2:] == [f"{third} is urgent, and needs a reply"]


def test_a_mention_goes_to_that_person_alone_unless_they_have_looked(
    hook, smtp, ticket, priya, lena, later
):
    tickets.add_message(ticket, Message.Kind.NOTE, "@sam @lena a secret.", by=priya)
    mentions.have_been_read(ticket, lena)
    later(SOON)
    later()
    assert (mailed(smtp), hook.posts) == (["sam"], [])
    assert smtp.mails[0]["Subject"] == "Kitebase: priya's note on KITE-142 mentions you"
    assert "secret" not in smtp.texts[0]


def test_spam_and_answered_tickets_trouble_no_one(hook, smtp, priya, later):
    set_target()
    spam, answered = ask(urgent=True), ask("other@a.example", urgent=True)
    tickets.add_message(spam, Message.Kind.NOTE, "@sam look.", by=priya)
    corrections.set_spam(spam, True, by=priya)
    tickets.add_message(answered, Message.Kind.REPLY, "Done.", by=priya)
    later(2 * HOUR)
    assert (smtp.mails, hook.posts) == ([], [])
