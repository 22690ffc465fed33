"""What a chat channel and a teammate's inbox are told, and when."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from approvals.gate.outages import report_working
from kitebase.desk.mail.account import Account
from kitebase.desk.mail.mailbox import MAILBOX
from kitebase.desk.models import Ticket
from kitebase.notifications import digests
from kitebase.notifications.channels import Channel, channels
from kitebase.notifications.models import Recipient
from tests.support.gate import Proposer, approve, assignment, at_once, deny
from tests.support.hooks import HookServer
from tests.support.ports import free_port
from tests.support.smtp import HANG_UP

MINUTE = timedelta(minutes=1)
REPLY = "reply_to_customer on KITE-142"

pytestmark = pytest.mark.usefixtures("public_url")


def test_a_card_is_told_once_when_it_has_waited_and_once_before_it_expires(hook, proposer, later):
    card = proposer.reply("Your designer can sign in again.")
    later(9 * MINUTE)
    assert hook.posts == []
    later(2 * MINUTE)
    assert hook.posts[0]["message"] == (
        f"{REPLY} is waiting for a decision.\nhttps://desk.example/review/{card.pk}/"
    )
    later(30 * MINUTE)
    assert len(hook.posts) == 1
    later(card.expires_at - timezone.now() - 30 * MINUTE)
    later(10 * MINUTE)
    later(60 * MINUTE)
    assert hook.titles[1:] == [f"{REPLY} is about to expire"]


def test_a_card_that_was_decided_in_time_troubles_no_one(hook, proposer, sam, later):
    deny(proposer.reply(), sam)
    later(60 * MINUTE)
    assert hook.posts == []


def test_a_refund_is_told_at_once_to_those_who_can_decide_it(smtp, billing, sam, later):
    run = Proposer(Ticket.objects.get(pk=138), sam)
    run.call("get_orders")
    run.call("issue_refund", order_id="o_12", amount=84, reason="Damaged.")
    later(MINUTE)
    assert sorted(to.partition("@")[0] for [to] in smtp.recipients) == ["admin", "lena", "priya"]
    assert smtp.mails[0]["Subject"] == "Kitebase: issue_refund on KITE-138 needs a manager"
    assert smtp.mails[0]["Auto-Submitted"] == "auto-generated"


def test_a_reviewer_is_mailed_until_they_say_stop(smtp, proposer, sam, later, client, ticket):
    proposer.reply()
    later(11 * MINUTE)
    assert smtp.recipients == [[sam.email]]
    client.force_login(sam)
    client.post("/accounts/me/mute/", {"mute": ""})
    Proposer(ticket, sam).assign()
    later(11 * MINUTE)
    assert len(smtp.mails) == 1
    client.post("/accounts/me/mute/", {"unmute": ""})
    later(MINUTE)
    assert len(smtp.mails) == 2


@pytest.mark.parametrize(
    ("answer", "words"),
    [("550 No dana@northwind.example", "did not go through"), (HANG_UP, "may or may not")],
)
def test_a_failed_or_unknown_effect_is_told(hook, smtp, proposer, sam, queue, later, answer, words):
    smtp.answers.append(answer)
    approve(proposer.reply(), sam)
    queue.work()
    later(MINUTE)
    assert hook.titles[0].startswith(f"{REPLY} {words}")
    assert "dana" not in str(hook.posts) + smtp.texts[-1]


def test_a_burst_is_one_digest_and_what_follows_waits(hook, ticket, sam, later, monkeypatch):
    monkeypatch.setattr(digests, "MAX_LINES", 2)
    Proposer(ticket, sam).turn(assignment("sam"), assignment("lena"))
    Proposer(ticket, sam).assign()
    later(2 * MINUTE)
    Proposer(ticket, sam).reply()
    later(9 * MINUTE)
    later(2 * MINUTE)
    assert hook.titles == ["3 things need attention"]
    assert hook.posts[0]["message"].endswith("And 1 more.\nhttps://desk.example/review/?show=all")
    later(4 * MINUTE)
    assert hook.titles[1:] == [f"{REPLY} is waiting for a decision"]


def test_workers_that_race_tell_it_once(hook, proposer, queue, time_machine):
    proposer.reply()
    time_machine.move_to(timezone.now() + 11 * MINUTE)
    at_once(digests.sweep, digests.sweep)
    assert len(queue.take()) == 1
    at_once(*[partial(digests.tell, Recipient.objects.get().pk)] * 3)
    assert len(hook.posts) == 1


def test_only_the_channel_that_failed_is_tried_again(hook, proposer, later, settings, caplog):
    with HookServer() as down:
        settings.NOTIFY_URLS = f"{hook.url}, {down.url} nonsense://secret-path"
        down.status = 503
        proposer.reply()
        later(11 * MINUTE)
        down.status = 200
        later(6 * MINUTE)
    assert (len(hook.posts), len(down.posts)) == (1, 1)
    assert "URL 3 in NOTIFY_URLS is not one that Apprise knows." in caplog.text
    assert "secret-path" not in caplog.text


def test_a_comma_inside_a_url_does_not_split_it(settings):
    settings.NOTIFY_URLS = "mailto://a.example?to=b@a.example,c@a.example,slack://a/b/c"
    assert [each.url[-11:] for each in channels().values()] == ["c@a.example", "ack://a/b/c"]


def test_each_outage_of_the_mailbox_is_told_once_after_five_minutes(hook, desk, later, settings):
    settings.IMAP_ACCOUNT = Account.from_url(f"imaps://a:b@127.0.0.1:{free_port()}")
    for outage in (1, 2):
        report_working(MAILBOX)
        later(10 * MINUTE)
        later(4 * MINUTE)
        assert len(hook.posts) == outage - 1
        later(2 * MINUTE)
        later(60 * MINUTE)
        assert hook.titles == ["The mailbox is failing"] * outage


def test_a_notification_whose_worker_died_is_sent_again(hook, proposer, later, monkeypatch):
    def die(*_):
        raise SystemExit

    proposer.reply()
    with monkeypatch.context() as dying:
        dying.setattr(Channel, "send", die)
        with pytest.raises(SystemExit):
            later(11 * MINUTE)
    for _ in range(2):
        later(6 * MINUTE)
    assert len(hook.posts) == 1
