"""Polling, against a real Dovecot."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from kitebase import outages
from kitebase.desk.mail import inbound, mailbox
from kitebase.desk.mail.account import Account
from kitebase.desk.models import Mail, Mailbox, Ticket
from tests.support.dovecot import PROGRAM, Dovecot
from tests.support.letters import answer, compose
from tests.support.ports import free_port
from tests.support.services import SilentServer
from tests.support.stalling import StallingMailbox


@pytest.fixture(scope="module")
def server(program):
    with Dovecot(program(*PROGRAM)) as server:
        yield server


@pytest.fixture
def imap(server, settings, monkeypatch, policy):
    policy("[mail]\nstart_runs = false")
    monkeypatch.setenv("SSL_CERT_FILE", server.ca_file)
    settings.IMAP_ACCOUNT = Account.from_url(server.url)
    server.empty()
    return server


def trouble():
    return "".join(outage.words for outage in outages.current())


def bodies():
    return [mail.message.body for mail in Mail.objects.filter(state="filed")]


@pytest.mark.parametrize("url", ["url", "starttls_url"])
def test_a_broken_mail_holds_up_none_behind_it(imap, later, settings, url):
    settings.IMAP_ACCOUNT = Account.from_url(getattr(imap, url))
    good = compose("Good")
    imap.deliver(b"\xff broken", good)
    later()
    later()
    assert [mail.state for mail in Mail.objects.all()] == ["set_aside", "filed"]
    assert bytes(Mail.objects.last().raw) == bytes(good)
    assert imap.count("UNSEEN") == 0


def test_old_read_mail_is_left_and_new_mail_is_taken_though_someone_opened_it(imap, later):
    imap.deliver(compose("Old"), flags=r"\Seen")
    imap.deliver(compose("Binned"), flags=r"\Deleted")
    later()
    imap.deliver(compose("New"), flags=r"\Seen")
    later()
    assert (bodies(), imap.count("ALL")) == (["New"], 3)


def test_a_renumbered_mailbox_loses_and_doubles_nothing(imap, later):
    first = compose("One")
    imap.deliver(first)
    later()
    Mailbox.objects.update(uid_validity=1, next_uid=10**6)
    imap.deliver(first, compose("Two"))
    later()
    imap.deliver(compose("Three"), flags=r"\Seen")
    later()
    assert bodies() == ["One", "Two", "Three"]


@pytest.mark.parametrize("step", ["save", "file"])
@pytest.mark.parametrize("done", [False, True], ids=["before", "after"])
def test_a_poll_that_dies_at_any_step_loses_and_doubles_nothing(
    imap, later, monkeypatch, step, done
):
    first, take_step = compose("One"), getattr(inbound, step)
    imap.deliver(first, answer(first, "Two"))

    def die(*arguments, **options):
        if done:
            take_step(*arguments, **options)
        raise SystemExit

    with monkeypatch.context() as dying:
        dying.setattr(inbound, step, die)
        with pytest.raises(SystemExit):
            later()
    later()

    assert [message.body for message in Ticket.objects.get().conversation()] == ["One", "Two"]


def test_a_mail_that_the_server_withholds_holds_up_no_other(imap, later, monkeypatch):
    later()
    withheld, save = Mailbox.objects.get().next_uid, mailbox._save
    imap.deliver(compose("One"), compose("Two"), flags=r"\Seen")

    def refuse(server, uid, road):
        if uid == withheld:
            raise mailbox.Refused("It could not be converted.")
        return save(server, uid, road)

    with monkeypatch.context() as faulty:
        faulty.setattr(mailbox, "_save", refuse)
        later()
    assert (bodies(), bool(trouble())) == (["Two"], True)
    later()
    assert (bodies(), bool(trouble())) == (["Two", "One"], False)


def test_a_mail_over_the_limit_is_set_aside_unfetched(imap, later, settings):
    settings.MAX_MAIL_SIZE = 2_000
    imap.deliver(compose("Long\n" * 1_000, subject="Large"), compose("Small"))
    later()
    large = Mail.objects.get(state="set_aside")
    assert (large.subject, bodies()) == ("Large", ["Small"])
    assert "still in the mailbox" in large.problem
    assert inbound.retry(large).state == "set_aside"


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        ("password", "user name or password in IMAP_URL: [AUTHENTICATIONFAILED]"),
        ("certificate", "certificate is not trusted"),
        ("folder", "doesn't exist: Nowhere"),
        ("down", "could not be reached"),
        ("silent", "timed out"),
    ],
)
def test_a_failing_mailbox_is_shown_until_it_recovers(
    imap, later, settings, monkeypatch, client, sam, fault, problem
):
    imap.deliver(compose())
    client.force_login(sam)
    with SilentServer() as silent, monkeypatch.context() as faulty:
        ports = {"down": free_port(), "silent": silent.server_address[1]}
        url = imap.url.replace(f":{imap.port}", f":{ports.get(fault, imap.port)}")
        url = url.replace("kite%2F", "wrong") if fault == "password" else url
        settings.IMAP_ACCOUNT = Account.from_url(url + ("/Nowhere" if fault == "folder" else ""))
        if fault == "certificate":
            faulty.delenv("SSL_CERT_FILE")
        if fault == "silent":
            faulty.setattr("kitebase.desk.mail.imap.TIMEOUT", 0.1)
        later()
    assert problem in trouble()
    assert ">failing<" in client.get("/mail/").text
    assert bodies() == []

    settings.IMAP_ACCOUNT = Account.from_url(imap.url)
    later()
    assert (bool(trouble()), len(bodies())) == (False, 1)


def test_a_login_that_is_refused_for_another_reason_does_not_blame_the_password(
    program, settings, monkeypatch, later
):
    with Dovecot(program(*PROGRAM), "nologin=y reason=Moving_house") as server:
        monkeypatch.setenv("SSL_CERT_FILE", server.ca_file)
        settings.IMAP_ACCOUNT = Account.from_url(server.url)
        later()
    assert "Moving_house" in trouble()
    assert "password" not in trouble()


def test_a_mailbox_that_stalls_is_given_up_shown_and_read_later(imap, settings, monkeypatch, later):
    imap.deliver(compose("One"))
    with StallingMailbox(imap, every=0.05) as stalling:
        settings.IMAP_ACCOUNT, stalling.is_stalling = Account.from_url(stalling.url), True
        with monkeypatch.context() as impatient:
            impatient.setattr("kitebase.desk.mail.imap.TIMEOUT", 2)
            later()
        assert (stalling.stalls, bodies()) == (1, [])
        assert "timed out" in trouble()
        stalling.is_stalling = False
        later()
    assert (trouble(), bodies()) == ("", ["One"])


def test_no_poll_begins_while_one_is_under_way(imap, later, queue, monkeypatch, settings):
    imap.deliver(compose("One"))
    save, asked = mailbox._save, []

    def slowly(server, uid, road):
        asked.append(uid)
        mailbox.poll_now(settings.IMAP_ACCOUNT)
        mailbox.sweep()
        assert queue.take() == []
        return save(server, uid, road)

    monkeypatch.setattr(mailbox, "_save", slowly)
    later()
    assert (len(asked), bodies(), trouble()) == (1, ["One"], "")


def test_many_sweeps_ask_for_one_poll(settings, queue):
    settings.IMAP_ACCOUNT = Account.from_url("imaps://desk:secret@mail.example")
    for _ in range(3):
        mailbox.sweep()
    assert len(queue.take()) == 1


@pytest.mark.parametrize(
    "url",
    ["imaps://mail.example", "imaps://a:se/cret@mail.example", "imap://a:secret@b.example:993"],
)
def test_a_malformed_url_is_refused_without_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="IMAP_URL must") as refusal:
        Account.from_url(url)
    assert "cret" not in str(refusal.value)
