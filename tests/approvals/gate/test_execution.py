"""Delivery to a real mail server, with everything that can go wrong on the way."""

import pytest

from approvals.gate import decisions
from approvals.plumbing.errors import Conflict
from approvals.plumbing.leases import LEASE
from kitebase.desk import tickets
from kitebase.desk.mail import outbound
from kitebase.desk.models import Message
from tests.support.gate import approve, fresh, told_of
from tests.support.smtp import HANG_UP


@pytest.fixture
def approved(proposer, sam, smtp):
    return approve(proposer.reply("Héllo, 世界.\n.\nFrom us."), sam)


def test_the_approved_text_arrives_whole_and_once(approved, queue, smtp):
    queue.deliver(queue.take() * 3)
    assert smtp.texts == ["Héllo, 世界.\n.\nFrom us."]
    assert fresh(approved).status == "done"


def test_the_sweep_delivers_what_a_lost_message_left(approved, queue, smtp, later):
    queue.lose_all()
    later()
    assert len(smtp.mails) == 1


def test_a_temporary_refusal_is_tried_again_after_a_wait(approved, queue, smtp, later):
    smtp.answers = ["451 Try later"]
    queue.deliver(queue.take() * 2)
    assert (fresh(approved).status, smtp.mails) == ("approved", [])
    later()
    assert (fresh(approved).status, len(smtp.mails)) == ("done", 1)


def test_a_permanent_refusal_fails_with_the_servers_words(approved, queue, smtp, ticket):
    smtp.answers = ["550 No such user"]
    queue.work()
    assert fresh(approved).status == "failed"
    assert "550 No such user" in told_of(approved)[0].summary
    assert ticket.conversation()[-1].delivery == "failed"


def test_a_mail_with_no_answer_is_unknown_and_never_sent_again(approved, smtp, later):
    smtp.answers = [HANG_UP]
    later()
    later()
    assert (fresh(approved).status, len(smtp.mails)) == ("unknown", 1)
    assert "Do not repeat it" in told_of(approved)[0].summary


def test_a_worker_that_dies_after_sending_leaves_it_unknown(
    approved, queue, smtp, later, monkeypatch
):
    send = outbound.send

    def send_and_die(*message):
        send(*message)
        raise SystemExit

    monkeypatch.setattr(outbound, "send", send_and_die)
    with pytest.raises(SystemExit):
        queue.work()
    later(LEASE / 2)
    assert fresh(approved).status == "approved"
    later(LEASE)
    assert (fresh(approved).status, len(smtp.mails)) == ("unknown", 1)


@pytest.mark.parametrize(("happened", "status"), [(True, "done"), (False, "failed")])
def test_a_person_settles_an_unknown_fate_once(approved, smtp, sam, later, happened, status):
    smtp.answers = [HANG_UP]
    later()
    assert decisions.settle(approved, by=sam, happened=happened).status == status
    with pytest.raises(Conflict):
        decisions.settle(approved, by=sam, happened=not happened)
    later()
    assert len(smtp.mails) == 1


def test_a_reply_after_one_of_unknown_fate_is_flagged(approved, proposer, smtp, queue):
    smtp.answers = [HANG_UP]
    queue.work()
    assert "may already have gone" in proposer.reply("Again.").found[0].message


def test_the_basis_is_checked_again_at_delivery(approved, ticket, queue, smtp):
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Never mind.")
    queue.work()
    assert (fresh(approved).status, smtp.mails) == ("stale", [])


def test_the_outgoing_check_runs_again_at_delivery(proposer, sam, queue, smtp):
    notes = Message.objects.filter(ticket=142, kind=Message.Kind.NOTE)
    notes.update(shareable=True)
    card = approve(proposer.reply("It was the SAML certificate we rotated on 9 September."), sam)
    notes.update(shareable=False)
    queue.work()
    assert (fresh(card).status, smtp.mails) == ("blocked", [])


def test_with_no_mail_server_it_is_saved_to_a_folder(proposer, sam, queue, settings, tmp_path):
    settings.EMAIL_BACKEND, settings.MAIL_FOLDER = (
        "kitebase.desk.mail.outbound.FolderBackend",
        tmp_path / "m",
    )
    card = approve(proposer.reply("Saved."), sam)
    queue.work()
    [saved] = settings.MAIL_FOLDER.glob("*.eml")
    assert "Saved." in saved.read_text()
    assert fresh(card).status == "done"
