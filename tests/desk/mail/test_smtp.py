"""A reply outlasts whatever the mail server does, and leaves once."""

import asyncio
from datetime import timedelta
from uuid import uuid4

import environ
import pytest
import trustme

from approvals.models import Proposal
from approvals.plumbing.leases import RENEW_EVERY, lease_end
from kitebase import outages
from kitebase.desk import work
from kitebase.desk.mail import smtp as sending
from kitebase.desk.models import Ticket
from tests.support.gate import fresh
from tests.support.ports import free_port
from tests.support.smtp import GuardedMailServer, MailServer

SOON = timedelta(seconds=2)


@pytest.fixture
def reply(sam):
    tickets = iter(Ticket.objects.order_by("pk"))
    return lambda: work.reply_by_hand(next(tickets), "We are on it.", by=sam)


@pytest.fixture
def use(settings):
    def use(url):
        config = environ.Env.email_url_config(url, "kitebase.desk.mail.smtp.Backend")
        for name, value in config.items():
            setattr(settings, name, value)
        settings.MAIL_FOLDER = None

    return use


@pytest.fixture
def authority(monkeypatch):
    authority = trustme.CA()
    with authority.cert_pem.tempfile() as path:
        monkeypatch.setenv("SSL_CERT_FILE", path)
        yield authority


def trouble():
    return "".join(outage.words for outage in outages.current())


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS")
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_replies_wait_out_a_refused_login_and_one_tries_for_all(
    authority, scheme, use, reply, queue, later
):
    with GuardedMailServer(authority, scheme) as server:
        use(server.url)
        server.refuses_logins = True
        replies = [reply() for _ in range(3)]
        queue.work()
        for _ in range(2):
            later(timedelta(hours=12))
        assert server.logins_refused == 3 + 2
        assert "refused the login in EMAIL_URL: 535" in trouble()
        assert {fresh(each).status for each in replies} == {"approved"}

        server.refuses_logins = False
        later()
    assert {(each.status, each.status_reason) for each in map(fresh, replies)} == {("done", "")}
    assert (len(server.mails), trouble()) == (3, "")


def test_a_server_that_wants_a_login_is_an_outage(authority, use, reply, queue):
    with GuardedMailServer(authority) as server:
        use(f"smtp+tls://127.0.0.1:{server.port}")
        held = reply()
        queue.work()
    assert fresh(held).status == "approved"
    assert "answered 530" in trouble()


def test_a_server_that_is_not_trusted_is_given_no_password(use, reply, queue):
    with GuardedMailServer(trustme.CA()) as server:
        use(server.url)
        server.refuses_logins = True
        reply()
        queue.work()
    assert server.logins_refused == 0
    assert "certificate" in trouble()


def test_a_reply_fails_only_after_three_days(use, reply, later):
    use(f"smtp://127.0.0.1:{free_port()}")
    held = reply()
    for _ in range(8):
        later(timedelta(hours=8))
    assert fresh(held).status == "approved"
    later(timedelta(hours=8))
    assert (fresh(held).status, fresh(held).in_queue) == ("failed", True)
    assert "could not be reached" in fresh(held).reason


class Fickle(MailServer):
    """It does something else at the first recipient, or is slow to accept."""

    at_first, delay = None, 0

    async def handle_RCPT(self, server, session, envelope, address, options):
        act, self.at_first = self.at_first, None
        if act:
            return await act(server)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, *arguments):
        await asyncio.sleep(self.delay)
        return await super().handle_DATA(*arguments)


async def hang_up(server):
    server.transport.abort()
    return "250 OK"


async def never_finish(server):
    while server.transport:
        await server.push("250-Still here")
        await asyncio.sleep(0.05)


async def greylist(server):
    return "450 Come back later"


@pytest.mark.parametrize(
    ("act", "is_outage"), [(hang_up, True), (never_finish, True), (greylist, False)]
)
def test_what_goes_wrong_before_the_body_is_tried_again(
    use, reply, queue, later, settings, act, is_outage
):
    with Fickle() as server:
        use(server.url)
        server.at_first, settings.EMAIL_TIMEOUT = act, 1
        held = reply()
        queue.work()
        assert (fresh(held).status, bool(trouble())) == ("approved", is_outage)
        settings.EMAIL_TIMEOUT = 30
        later(SOON * 5)
    assert (fresh(held).status, len(server.mails)) == ("done", 1)


@pytest.mark.parametrize(("time_to_accept", "status"), [(600, "done"), (0.1, "unknown")])
def test_the_last_answer_has_a_deadline_of_its_own(
    use, reply, queue, settings, monkeypatch, time_to_accept, status
):
    monkeypatch.setattr(sending, "TIME_TO_ACCEPT", time_to_accept)
    with Fickle() as server:
        use(server.url)
        server.delay, settings.EMAIL_TIMEOUT = 1.5, 1
        slow = reply()
        queue.work()
    assert fresh(slow).status == status


def test_no_more_than_three_are_sent_at_once(smtp, reply, queue, later):
    *others, fourth = [reply() for _ in range(4)]
    with_other_workers = Proposal.objects.filter(pk__in=[each.pk for each in others])
    with_other_workers.update(lease=uuid4(), due_at=lease_end() + timedelta(hours=1))
    queue.work()
    assert (fresh(fourth).attempts, smtp.mails) == (0, [])

    with_other_workers.filter(pk=others[0].pk).update(status="done", lease=None, due_at=None)
    later(SOON)
    assert fresh(fourth).status == "done"


def test_a_reply_is_not_weighed_while_it_waits_its_turn(smtp, reply, queue, later, monkeypatch):
    *others, _ = [reply() for _ in range(4)]
    with_other_workers = Proposal.objects.filter(pk__in=[each.pk for each in others])
    with_other_workers.update(lease=uuid4(), due_at=lease_end() + timedelta(hours=1))
    weighed = []
    monkeypatch.setattr("approvals.gate.execution.reassess", weighed.append)
    queue.work()
    later(SOON)
    assert weighed == []


def test_a_dead_workers_replies_soon_hold_up_no_other(smtp, reply, queue, later):
    *others, fourth = [reply() for _ in range(4)]
    abandoned = Proposal.objects.filter(pk__in=[each.pk for each in others])
    abandoned.update(lease=uuid4(), due_at=lease_end())
    later(2 * RENEW_EVERY)
    assert fresh(fourth).status == "done"
