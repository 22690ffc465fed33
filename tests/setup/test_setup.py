"""The set-up page's tests, against servers on loopback."""

from datetime import timedelta

import pytest
from django.utils import timezone

from kitebase.desk.mail.account import Account
from kitebase.desk.models import Article
from kitebase.process import workers
from tests.support.claude import MODEL, FakeClaude, fails, says
from tests.support.dovecot import PROGRAM, Dovecot
from tests.support.ports import free_port


@pytest.fixture
def shown(admins_client):
    def shown(part):
        [health] = [h for h in admins_client.get("/setup/").context["parts"] if h.part == part]
        return f"{health.state}: {health.words}"

    return shown


@pytest.fixture
def press(admins_client, queue, shown):
    def press(part):
        for _ in range(2):
            admins_client.post("/setup/test/", {"part": part})
        assert shown(part).startswith("testing")
        queue.deliver(queue.take() * 2)
        return shown(part)

    return press


def test_what_is_not_set_up_names_its_setting(shown):
    for part, setting in {
        "model": "ANTHROPIC_API_KEY",
        "mailbox": "IMAP_URL",
        "sending": "EMAIL_URL",
        "notifications": "NOTIFY_URLS",
    }.items():
        assert shown(part).startswith("not set up")
        assert setting in shown(part)


def test_the_model_is_asked_once(press, settings):
    with FakeClaude() as claude:
        settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = claude.key, claude.url
        settings.AGENT_MODEL = MODEL
        claude.script(fails(401), says("OK"))
        assert press("model").startswith("failing: Anthropic refused the API key.")
        assert press("model") == f"working: {MODEL} answered."


def test_sending_mails_the_admin_once(press, smtp, admin):
    smtp.answers.append("535 Wrong password")
    assert press("sending").startswith("failing: The mail server answered 535 Wrong password")
    assert press("sending").startswith("working")
    assert smtp.recipients == [[admin.email]]


def test_a_mailbox_that_cannot_be_reached_says_so(press, settings):
    settings.IMAP_ACCOUNT = Account.from_url(f"imaps://a:b@127.0.0.1:{free_port()}")
    assert press("mailbox").startswith("failing: The server could not be reached")


def test_a_real_mailbox_is_read(press, settings, program, monkeypatch):
    with Dovecot(program(*PROGRAM)) as server:
        monkeypatch.setenv("SSL_CERT_FILE", server.ca_file)
        settings.IMAP_ACCOUNT = Account.from_url(server.url)
        assert press("mailbox") == f"working: {settings.IMAP_ACCOUNT.name} was read."


def test_a_channel_that_fails_in_use_shows_until_a_test_passes(press, shown, hook, proposer, later):
    hook.status = 500
    assert press("notifications").startswith("failing: URL 1 in NOTIFY_URLS")
    proposer.reply()
    later(timedelta(minutes=11))
    hook.status = 200
    assert shown("notifications").startswith("failing")
    assert press("notifications").startswith("working")
    assert hook.titles == ["a test"]


@pytest.mark.parametrize("part", ["runs", "effects"])
def test_workers_answer_or_are_missed(press, shown, admins_client, time_machine, part):
    assert press(part) == "working: A worker answered."
    admins_client.post("/setup/test/", {"part": part})
    time_machine.move_to(timezone.now() + timedelta(seconds=20))
    assert shown(part).startswith("failing: The test got no answer.")


def test_the_sweep_shows_by_itself(press, shown, time_machine):
    assert shown("sweep").startswith("failing")
    assert press("sweep").startswith("testing")
    workers.sweep()
    assert shown("sweep").startswith("working")
    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    assert shown("sweep").startswith("failing: It is not running.")


def test_a_step_is_ticked_by_doing_it(admins_client):
    def to_do():
        return {
            step.title for step in admins_client.get("/setup/").context["steps"] if not step.done
        }

    before = to_do()
    Article.objects.all().delete()
    assert to_do() - before == {"Import your help articles"}


def test_get_or_an_unknown_part_starts_nothing(admins_client, queue):
    assert admins_client.get("/setup/test/", {"part": "runs"}).status_code == 405
    assert admins_client.post("/setup/test/", {"part": "kettle"}).status_code == 404
    assert queue.take() == []
