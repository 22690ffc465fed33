"""Each outage is one state, which the banner, `/readyz`, set-up page and notifications read."""

import re
import sqlite3
from contextlib import closing, contextmanager
from datetime import timedelta
from html import unescape
from types import SimpleNamespace

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.utils import timezone

from agent.models import Run
from approvals.models import AuditEvent, User
from kitebase import outages
from kitebase.desk import work
from kitebase.desk.mail import inbound
from kitebase.desk.models import Mail
from kitebase.notifications import digests
from kitebase.process import workers
from tests.support.claude import fails, says
from tests.support.letters import compose

MINUTE = timedelta(minutes=1)


@pytest.fixture
def told(admins_client):
    """Where each service's outage shows."""

    def told(service, words):
        [part] = [h for h in admins_client.get("/setup/").context["parts"] if h.part == service]
        banner = re.search(r'id="outages".*?</div>', admins_client.get("/help/").text, re.DOTALL)[0]
        return [
            words in unescape(banner),
            not admins_client.get("/readyz").json()[service],
            part.state == "failing" and words in part.words,
        ]

    return told


def test_an_outage_of_claude_is_told_everywhere_and_ends_by_itself(
    claude, ticket, sam, later, told, hook, client
):
    claude.otherwise = fails(529, "Overloaded for ann@fern.example")
    run = work.ask_agent(ticket, "Look.", by=sam)
    later(MINUTE)
    assert told("model", "(529). Overloaded for [address at fern.example]") == [True] * 3
    assert (client.get("/readyz").status_code, hook.posts) == (200, [])
    later(5 * MINUTE)
    assert hook.titles == ["Claude is failing"]

    claude.otherwise = says("Done.")
    later(5 * MINUTE)
    assert Run.objects.get(pk=run.pk).status == "done"
    assert told("model", "529") == [False] * 3
    assert AuditEvent.objects.get(action="outage.ended").detail.startswith("model, failing since")


def test_an_outage_of_the_mail_server_is_told_everywhere(smtp, ticket, sam, queue, later, told):
    smtp.answers.append("421 Closing for lunch")
    work.reply_by_hand(ticket, "We are on it.", by=sam)
    queue.work()
    assert told("sending", "421 Closing for lunch") == [True] * 3
    later()
    assert told("sending", "421") == [False] * 3


def test_runs_that_failed_are_told_and_can_be_retried_or_dismissed_together(
    claude, desk, queue, later, hook, admins_client
):
    claude.otherwise = fails(400, "Not like that.")
    for sender in ("ann", "bo", "cy"):
        inbound.receive(bytes(compose(sender=f"{sender}@fern.example")), Mail.Road.WEBHOOK)
    queue.work()
    later(MINUTE)
    first, *others = Run.objects.order_by("pk")
    assert hook.titles == ["3 things need attention"]
    assert "3 runs have failed" in admins_client.get("/review/").text
    assert admins_client.get("/runs/").text.count("Not like that.") == 3

    claude.otherwise = says("Done.")
    admins_client.post("/runs/failed/", {"action": "dismiss", "run": first.pk})
    for _ in range(2):
        admins_client.post("/runs/failed/", {"run": [first.pk, *(run.pk for run in others), "x"]})
    queue.work()
    assert [run.status for run in Run.objects.order_by("pk")] == ["failed", "done", "done"]
    assert "have failed" not in admins_client.get("/review/").text


def test_a_failed_run_needs_no_one_once_a_person_has_replied(claude, ticket, sam, queue, client):
    claude.script(fails(400))
    work.ask_agent(ticket, "Look.", by=sam)
    queue.work()
    client.force_login(sam)
    assert "1 run has failed" in client.get("/review/").text
    work.reply_by_hand(ticket, "We are on it.", by=sam)
    assert "has failed" not in client.get("/review/").text


def test_a_full_disk_is_named(desk, told, monkeypatch, client):
    workers.sweep()
    with monkeypatch.context() as full:
        full.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
        workers.sweep()
        assert told("disk", "disk is full") == [True] * 3
        ready = client.get("/readyz")
        assert (ready.status_code, ready.json()["workers"]) == (503, True)
    workers.sweep()
    assert told("disk", "disk is full") == [False] * 3


@pytest.mark.only_on("sqlite")
def test_a_session_that_a_full_disk_cannot_save_gives_503(admins_client, ticket):
    def no_room(execute, sql, *more):
        if sql.startswith(f'UPDATE "{Session._meta.db_table}"'):
            with closing(sqlite3.connect(":memory:")) as tiny, connection.wrap_database_errors:
                tiny.executescript("PRAGMA max_page_count = 1; CREATE TABLE anything (x)")
        return execute(sql, *more)

    admins_client.post("/runs/failed/")
    with connection.execute_wrapper(no_room):
        answer = admins_client.get("/review/")
    assert answer.status_code == 503
    assert "The disk is failing" in answer.text


@contextmanager
def sqlite_locked():
    connection.cursor().execute("PRAGMA busy_timeout = 0")
    try:
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as rival:
            rival.execute("BEGIN IMMEDIATE")
            yield
    finally:
        connection.close()


@pytest.mark.only_on("sqlite")
def test_a_locked_database_gives_a_form_back_to_send_again(admins_client, ticket, told):
    admins_client.raise_request_exception = False
    address, words = f"{ticket.get_absolute_url()}note/", "My <long> note"
    with sqlite_locked():
        answer = admins_client.post(address, {"note": words})
        assert told("database", "database is locked") == [True] * 3
    assert answer.status_code == 503
    assert "\nMy &lt;long&gt; note</textarea>" in answer.text

    workers.sweep()
    assert told("database", "locked") == [False] * 3
    admins_client.post(address, {"note": words})
    assert ticket.messages.filter(body=words).count() == 1


@pytest.mark.only_on("sqlite")
def test_a_password_is_never_given_back(client, sam):
    client.raise_request_exception = False
    with sqlite_locked():
        answer = client.post("/accounts/login/", {"username": "sam", "password": "kite-string"})
    assert answer.status_code == 503
    assert "kite-string" not in answer.text


def test_a_fault_of_our_own_is_no_outage(admins_client, monkeypatch):
    admins_client.raise_request_exception = False
    monkeypatch.setattr("kitebase.desk.search.filter_tickets", None)
    assert admins_client.get("/tickets/").status_code == 500
    assert outages.current() == []


def test_channels_are_told_once_of_a_database_that_stays_down(hook, time_machine):
    for _ in range(14):
        outages.note(OperationalError("connection refused"))
        digests.tell_without_the_database()
        time_machine.move_to(timezone.now() + MINUTE / 2)
    assert hook.titles == ["The database is failing"]


@pytest.mark.only_on("postgresql")
def test_a_statement_that_gets_no_answer_is_given_up_for_a_new_connection(desk, monkeypatch):
    with monkeypatch.context() as impatient:
        impatient.setitem(connection.settings_dict, "PATIENCE", 0.2)
        connection.close()
        with pytest.raises(OperationalError, match="did not answer"):
            connection.cursor().execute("SELECT pg_sleep(5)")
    connection.close()
    assert User.objects.exists()
