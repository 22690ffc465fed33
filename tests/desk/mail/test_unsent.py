"""A reply that has not gone is shown with its cause, and one that failed can be sent again."""

import pytest

from approvals.gate import decisions, review_queue
from approvals.plumbing.errors import Conflict
from kitebase.desk import tickets, work
from kitebase.desk.mail import unsent
from kitebase.desk.models import Message, Ticket
from tests.support.gate import Proposer, approve, at_once, fresh
from tests.support.smtp import HANG_UP

WORDS = "We are on it."


@pytest.fixture
def fail(sam, smtp, queue, client, settings):
    settings.MAIL_SIGNATURE = "The Kite Team"
    client.force_login(sam)

    def fail(ticket, answer="550 Sender not allowed"):
        smtp.answers.append(answer)
        reply = approve(Proposer(ticket, sam).reply(WORDS), sam)
        queue.work()
        return fresh(reply)

    return fail


def send_again(client, *replies):
    return client.post("/mail/send-again/", {"again": [r.pk for r in replies]}, follow=True).text


def test_a_held_reply_shows_its_cause_wherever_it_is_shown(fail, ticket, client):
    held = fail(ticket, "451 Out of spoons")
    for page in (ticket.get_absolute_url(), held.get_absolute_url(), "/mail/"):
        # Once in the banner, and once beside the reply.
        assert client.get(page).text.count("451 Out of spoons") >= 2


def test_many_are_sent_again_together_once_each_and_leave_the_queue(fail, client, queue, smtp, sam):
    failed = [fail(ticket) for ticket in Ticket.objects.order_by("pk")[:3]]
    assert "Send again" in client.get(failed[0].get_absolute_url()).text
    assert "You sent 3 of 3 again." in send_again(client, *failed)
    assert "You sent 0 of 3 again." in send_again(client, *failed)
    queue.work()
    assert smtp.texts == [f"{WORDS}\n\nThe Kite Team"] * 3
    assert not review_queue.waiting().exists()
    assert Message.objects.filter(proposal__mandate__by_hand=True, author=sam).count() == 3


def test_two_that_failed_on_one_ticket_both_go_in_order(fail, ticket, sam, smtp, queue, client):
    texts = ["We are on it.", "Your new key is ready."]
    smtp.answers += ["550 Sender not allowed"] * 2
    failed = [work.reply_by_hand(ticket, text, by=sam) for text in texts]
    queue.work()
    assert "You sent 2 of 2 again." in send_again(client, *failed)
    queue.work()
    assert [text.partition("\n")[0] for text in smtp.texts] == texts


def test_two_people_who_send_it_again_at_once_send_one_mail(fail, ticket, sam, priya, queue, smtp):
    failed = fail(ticket)
    at_once(lambda: unsent.send_again(failed, by=sam), lambda: unsent.send_again(failed, by=priya))
    queue.work()
    assert len(smtp.mails) == 1


def test_it_is_not_sent_again_once_the_customer_has_written(fail, ticket, client, queue, smtp):
    failed = fail(ticket)
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Never mind.")
    assert "The customer has written since" in send_again(client, failed)
    queue.work()
    assert (smtp.mails, fresh(failed).in_queue) == ([], True)


def test_sending_again_meets_todays_checks(fail, ticket, client, queue, smtp, sam):
    failed = fail(ticket)
    ticket.customer.email = "someone.else@northwind.example"
    ticket.customer.save()
    assert "address has changed" in send_again(client, failed)
    queue.work()
    assert smtp.mails == []


def test_a_reply_that_is_pasted_back_is_signed_once_and_ends_the_notice(
    fail, ticket, client, queue, smtp
):
    failed = fail(ticket)
    client.post(f"{ticket.get_absolute_url()}reply/", {"reply": failed.card.text})
    queue.work()
    assert smtp.texts == [failed.card.text]
    assert not fresh(failed).in_queue


def test_the_same_words_after_an_unknown_fate_are_refused_until_it_is_settled(
    ticket, sam, smtp, queue
):
    smtp.answers.append(HANG_UP)
    first = work.reply_by_hand(ticket, WORDS, by=sam)
    queue.work()
    with pytest.raises(Conflict, match="may have been sent already"):
        work.reply_by_hand(ticket, WORDS, by=sam)
    with pytest.raises(Conflict):
        unsent.send_again(first, by=sam)

    decisions.settle(first, by=sam, happened=False)
    again = unsent.send_again(first, by=sam)
    queue.work()
    assert fresh(again).status == "done"
