"""What the log says of a run, and what it keeps out."""

import io
import json
import logging

import pytest
from django.db import OperationalError

from agent import loop
from approvals.gate import decisions
from approvals.models import Proposal
from kitebase.celery import app
from kitebase.desk import work
from kitebase.process.log_formats import JsonFormatter, TextFormatter
from tests.support.smtp import HANG_UP

WORDS = "my lodger took the marmalade"


@pytest.fixture
def log(caplog, desk):
    """Gives a function that starts writing the log in a format, at its most talkative."""
    caplog.set_level(logging.INFO, "approvals")
    handler = logging.StreamHandler(io.StringIO())
    logging.getLogger().addHandler(handler)

    def written_by(formatter):
        handler.setFormatter(formatter)
        return handler.stream

    yield written_by
    logging.getLogger().removeHandler(handler)


def entries(stream):
    return [json.loads(line) for line in stream.getvalue().splitlines()]


def raising(error):
    def fail(*_):
        raise error

    return fail


def test_each_step_of_a_run_is_a_json_line_with_its_ids_and_no_words(log, sam, ticket, queue, smtp):
    stream = log(JsonFormatter())
    smtp.answers.append(HANG_UP)
    run = work.ask_agent(ticket, f"Reply: {WORDS}.", by=sam)
    queue.work()
    while card := Proposal.objects.filter(status="pending").first():
        reply = card
        decisions.approve(card, by=sam, digest=card.digest, reason=WORDS)
        queue.work()

    logged = entries(stream)
    assert {entry["run"] for entry in logged} == {run.pk}
    assert [entry["message"] for entry in logged if entry["level"] == "INFO"] == list(
        run.mandate.events.order_by("pk").values_list("action", flat=True)
    )
    assert {entry["proposal"] for entry in logged if entry["level"] == "WARNING"} == {reply.pk}
    for words in ("marmalade", ticket.subject, ticket.customer.email, smtp.texts[0][:20]):
        assert words not in stream.getvalue()


@pytest.mark.parametrize(
    ("formatter", "names"), [(JsonFormatter, '"run": '), (TextFormatter, "run=")]
)
def test_an_error_is_logged_by_its_place_and_type_and_not_by_what_it_quotes(
    log, sam, ticket, queue, monkeypatch, formatter, names
):
    error = ValueError(WORDS)
    error.__cause__ = ExceptionGroup(WORDS, [KeyError(WORDS)])
    monkeypatch.setattr(loop, "propose", raising(error))
    run = work.ask_agent(ticket, "Reply.", by=sam)
    stream = log(formatter())
    queue.work()
    logging.getLogger("kitebase").warning("It went wrong: %s", error)

    for expected in (f"{names}{run.pk}", "in _put_to_the_gate", "KeyError", "wrong: ValueError"):
        assert expected in stream.getvalue()
    assert "marmalade" not in stream.getvalue()


def test_celerys_report_of_a_failed_task_quotes_nothing(log, queue, monkeypatch):
    stream = log(JsonFormatter())
    monkeypatch.setattr(loop, "advance", raising(ValueError(WORDS)))
    app.tasks["agent.advance"].apply([1], throw=False)
    assert "raised unexpected: ValueError" in entries(stream)[0]["message"]
    assert "marmalade" not in stream.getvalue()


def test_the_reason_for_an_outage_is_kept(log):
    stream = log(JsonFormatter())
    logging.getLogger("kitebase").warning("No: %s", OperationalError("too many clients"))
    assert entries(stream)[0]["message"] == "No: OperationalError: too many clients"
