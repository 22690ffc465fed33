"""What becomes of a run when no message comes back. Every error body here is made up."""

from datetime import timedelta

import pytest
from django.utils import timezone

from agent import runs
from approvals.plumbing.errors import Conflict
from approvals.plumbing.leases import MAX_ATTEMPTS
from tests.agent.steps import READ
from tests.support.claude import Reply, answers, calls, fails, says
from tests.support.ports import free_port

NOT_A_MESSAGE = "was not a message"
PASSING = {
    "408": (fails(408), "unavailable (408)"),
    "429": (fails(429), "rate limit"),
    "500": (fails(500), "unavailable (500)"),
    "529": (fails(529), "unavailable (529)"),
    "a proxy's 502": (Reply(b"<h1>Bad gateway</h1>", 502), "unavailable (502)"),
    "told to retry": (fails(400, headers={"x-should-retry": "true"}), "unavailable (400)"),
    "HTML": (Reply(b"<h1>Sign in</h1>", headers={"content-type": "text/html"}), NOT_A_MESSAGE),
    "cut JSON": (Reply(b'{"content": [{"type": "te'), NOT_A_MESSAGE),
    "{}": (Reply(b"{}"), NOT_A_MESSAGE),
    "[]": (Reply(b"[]"), NOT_A_MESSAGE),
    "not UTF-8": (Reply(b'"\xff"'), NOT_A_MESSAGE),
    "bottomless": (Reply(b"[" * 100_000), NOT_A_MESSAGE),
    "hollow block": (answers({"type": "text"}, stop_reason="end_turn"), NOT_A_MESSAGE),
    "dropped line": (Reply(b"{", headers={"content-length": 500}), "could not be reached"),
}
LASTING = {
    "spend cap": (
        fails(429, details={"error_code": "enforced_spend_limit_reached"}),
        "spend limit",
    ),
    "no credit": (fails(402), "out of credit"),
    "400": (fails(400, "Odd\x00 \ud800."), "refused the request (400). Odd\ufffd \ufffd."),
    "403": (fails(403), "refused the request (403)"),
    "404": (fails(404), "no model claude-sonnet-5-6"),
    "413": (fails(413), "too long for the model"),
    "told not to retry": (fails(500, headers={"x-should-retry": "false"}), "(500)"),
    "an age's wait": (fails(429, headers={"retry-after": "9" * 400}), "rate limit"),
}


@pytest.mark.parametrize(("reply", "problem"), PASSING.values(), ids=PASSING)
def test_a_passing_fault_is_retried_by_the_queue_and_not_by_the_sdk(
    claude, play, carry_on, reply, problem
):
    run = play(reply, says("Done."))
    assert (run.status, run.lease, len(claude.requests)) == ("running", None, 1)
    assert problem in run.problem

    carry_on(run, after=1)
    assert (run.status, run.problem, run.steps) == ("done", "", 1)


@pytest.mark.parametrize(("reply", "problem"), LASTING.values(), ids=LASTING)
def test_a_lasting_fault_ends_the_run_with_a_plain_message(play, reply, problem):
    run = play(reply)
    assert run.status == "failed"
    assert problem in run.problem
    assert runs.can_retry(run)


def test_retry_after_is_obeyed(play, carry_on):
    run = play(fails(429, headers={"retry-after": "120"}), says("Done."))
    carry_on(run, after=119)
    assert run.status == "running"
    carry_on(run, after=1)
    assert run.status == "done"


def test_an_outage_is_waited_out_for_hours_with_capped_pauses(claude, play, carry_on):
    claude.otherwise = fails(529)
    run = play()
    for _ in range(3 * MAX_ATTEMPTS):
        carry_on(run, after=3_600)
        assert timezone.now() < run.due_at <= timezone.now() + timedelta(minutes=5)
    assert (run.status, len(claude.requests)) == ("running", 3 * MAX_ATTEMPTS + 1)

    claude.script(says("Done."))
    carry_on(run, after=300)
    assert (run.status, run.failing_since) == ("done", None)


def test_runs_that_failed_together_do_not_come_back_together(claude, play):
    claude.otherwise = fails(529)
    assert len({play().due_at for _ in range(3)}) == 3


def test_after_a_day_of_outage_the_run_is_left_to_a_person(play, carry_on, sam):
    run = play(fails(529, "Busy."), fails(529, "Overloaded."), says("Done."))
    carry_on(run, after=timedelta(days=1))
    assert (run.status, run.problem) == ("failed", "Claude is unavailable (529). Overloaded.")

    runs.retry(run, by=sam)
    carry_on(run)
    assert run.status == "done"


def test_the_time_lost_to_an_outage_is_not_taken_from_the_runs_budget(play, clock):
    def slowly(_):
        clock.shift(10)
        return fails(504)

    assert play(slowly).seconds_worked == 0


def test_an_answer_that_is_still_coming_at_the_deadline_is_given_up(play, monkeypatch):
    monkeypatch.setattr("agent.claude.PATIENCE", -1)
    run = play(says("Late."))
    assert (run.status, run.problem) == ("running", "Claude could not be reached.")


def test_faults_with_progress_between_them_do_not_add_up(play, carry_on):
    run = play(*[fails(529), calls(READ)] * (MAX_ATTEMPTS + 1), says("Done."))
    for _ in range(MAX_ATTEMPTS + 1):
        carry_on(run, after=1)
    assert run.status == "done"


def test_a_refused_connection_is_retried(claude, play, carry_on, settings):
    settings.ANTHROPIC_BASE_URL = f"http://127.0.0.1:{free_port()}"
    run = play(says("Done."))
    assert (run.status, run.problem) == ("running", "Claude could not be reached.")

    settings.ANTHROPIC_BASE_URL = claude.url
    carry_on(run, after=1)
    assert run.status == "done"


@pytest.mark.parametrize(
    ("key", "problem"),
    [
        ("sk-ant-wrong", "refused the API key"),
        ("“sk-ant-pasted”", "refused the API key"),
        ("", "No API key is set"),
    ],
)
def test_a_run_that_failed_on_its_key_can_be_retried_with_a_good_one(
    claude, play, carry_on, sam, settings, key, problem
):
    settings.ANTHROPIC_API_KEY = key
    run = play(says("Done."))
    assert run.status == "failed"
    assert problem in run.problem
    assert "sk-ant" not in run.problem

    settings.ANTHROPIC_API_KEY = claude.key
    runs.retry(run, by=sam)
    carry_on(run)
    assert run.status == "done"
    events = run.mandate.events.filter(action__startswith="run.").order_by("pk")
    assert list(events.values_list("action", "actor")) == [
        ("run.failed", None),
        ("run.retried", sam.pk),
        ("run.done", None),
    ]


def test_a_second_click_on_retry_is_refused(play, sam):
    run = play(fails(403))
    runs.retry(run, by=sam)
    with pytest.raises(Conflict):
        runs.retry(run, by=sam)
