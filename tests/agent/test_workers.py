"""One worker holds a run at a time, and a run outlives its worker and its messages.

A step that is a function runs while the worker waits for the model, so it can play a rival.
"""

import threading
from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connections
from django.utils import timezone

from agent import loop, runs
from agent.models import Run
from approvals.gate.locks import locked
from approvals.models import Mandate
from approvals.plumbing import leases
from approvals.plumbing.leases import LEASE, MAX_ATTEMPTS, RENEW_EVERY, lease_end
from tests.agent.steps import ASSIGN, READ, approve
from tests.support.claude import calls, fails, says


class Killed(BaseException):
    """Nothing in a worker catches this, so it leaves behind what a killed process would."""


def raising(error):
    def fail(*_):
        raise error

    return fail


def paid_for(run):
    return Mandate.objects.get(pk=run.pk).tokens


def stored_for(run):
    return sum(turn.input_tokens + turn.output_tokens for turn in run.turns.all())


@pytest.mark.parametrize(
    ("late", "was_answered"),
    [(calls(READ), True), (says("Late."), True), (fails(403), False)],
    ids=["call", "text", "403"],
)
def test_a_slow_workers_late_response_is_dropped(start, carry_on, clock, late, was_answered):
    def overtaken(_):
        clock.shift(LEASE)
        loop.advance(run.pk)
        return late

    run = start(overtaken, says("From the second worker."))
    carry_on(run)

    assert (run.status, run.answer, run.steps) == ("done", "From the second worker.", 1)
    assert run.turns.count() == 2
    # A response that is dropped has still been paid for.
    assert (paid_for(run) > stored_for(run)) == was_answered


def test_a_doubled_message_finds_the_run_taken(claude, start, carry_on):
    def doubled(_):
        loop.advance(run.pk)
        return says("Done.")

    run = start(doubled)
    carry_on(run)
    assert (run.status, len(claude.requests)) == ("done", 1)


def test_a_stray_message_moves_neither_a_waiting_run_nor_a_finished_one(claude, play):
    waiting, finished = play(calls(READ), calls(ASSIGN)), play(says("Done."))
    for run_id in (waiting.pk, finished.pk, finished.pk + 1):
        loop.advance(run_id)
    waiting.refresh_from_db()
    assert (waiting.status, len(claude.requests)) == ("waiting", 3)


def test_the_heartbeat_keeps_a_run_through_a_call_that_outlasts_its_lease(
    claude, start, carry_on, clock, monkeypatch
):
    beat, lease_end = threading.Condition(), leases.lease_end

    def announced():
        with beat:
            beat.notify()
        return lease_end()

    def slow(_):
        clock.shift(3 * LEASE)
        # The first beat to start after the shift is stored by the time that the second starts.
        with beat:
            assert beat.wait(30)
            assert beat.wait(30)
        loop.advance(run.pk)
        return says("Done.")

    monkeypatch.setattr(leases, "RENEW_EVERY", timedelta(milliseconds=1))
    monkeypatch.setattr(leases, "lease_end", announced)
    run = start(slow)
    carry_on(run)
    assert (run.status, len(claude.requests)) == ("done", 1)


def test_no_transaction_or_lock_is_held_during_a_model_call(start, carry_on):
    worker = connections["default"]

    def looks(_):
        assert not worker.in_atomic_block
        with locked(run.pk):
            return says(f"Calls committed: {run.mandate.proposals.count()}.")

    run = start(calls(READ), looks)
    carry_on(run)
    assert run.answer == "Calls committed: 1."


def test_a_paid_response_survives_a_failure_to_propose_its_calls(
    claude, start, carry_on, monkeypatch
):
    run = start(calls(READ), says("Done."))
    with monkeypatch.context() as patch:
        patch.setattr(loop, "propose", raising(KeyError()))
        carry_on(run)
    assert not run.mandate.proposals.exists()
    assert paid_for(run) == stored_for(run) > 0

    carry_on(run, after=60)
    assert (run.status, len(claude.requests)) == ("done", 2)
    assert run.mandate.proposals.get().call_id == claude.messages[0]["content"][1]["id"]
    assert paid_for(run) == stored_for(run)


def test_a_worker_that_dies_between_turns_repeats_no_call(claude, start, carry_on, monkeypatch):
    run = start(calls(READ), says("Done."))
    with monkeypatch.context() as patch:
        patch.setattr(loop, "reports", raising(Killed))
        with pytest.raises(Killed):
            carry_on(run)

    carry_on(run, after=LEASE - timedelta(seconds=1))
    assert run.status == "running"
    carry_on(run, after=1)
    assert (run.status, len(claude.requests)) == ("done", 2)
    assert run.mandate.proposals.count() == 1


def test_a_run_that_kills_every_worker_is_given_up(start, carry_on, sam, monkeypatch):
    run = start(says("Done."))
    with monkeypatch.context() as patch:
        patch.setattr(loop.claude, "ask", raising(Killed))
        for _ in range(MAX_ATTEMPTS):
            with pytest.raises(Killed):
                carry_on(run, after=LEASE)
        carry_on(run, after=LEASE)
    assert run.status == "failed"
    assert "worker stopped each time" in run.problem

    runs.retry(run, by=sam)
    carry_on(run)
    assert run.status == "done"


def test_a_run_that_kills_its_worker_does_not_doom_the_run_beside_it(
    claude, start, clock, queue, monkeypatch
):
    deadly, bystander = start(), start(says("Done."))

    def work_in_one_process():
        messages = queue.take()
        with monkeypatch.context() as patch:
            if (runs.ADVANCE, [deadly.pk]) in messages:
                patch.setattr(loop.claude, "ask", raising(Killed))
            for message in messages:
                with suppress(Killed):
                    queue.deliver([message])

    for _ in range(2 * MAX_ATTEMPTS):
        work_in_one_process()
        clock.shift(LEASE)
        runs.sweep()

    deadly.refresh_from_db()
    bystander.refresh_from_db()
    assert (deadly.status, bystander.status) == ("failed", "done")


def test_a_suspect_waits_for_another_only_while_that_one_shows_life(start, clock, queue):
    held, waiting = start(), start()
    for run, due_at in (held, lease_end()), (waiting, timezone.now()):
        Run.objects.filter(pk=run.pk).update(
            lease=uuid4(), attempts=runs.SUSPECT_FROM, due_at=due_at
        )
    queue.lose_all()
    runs.sweep()
    assert queue.take() == []

    clock.shift(2 * RENEW_EVERY)
    runs.sweep()
    assert queue.take() == [(runs.ADVANCE, [waiting.pk])]


def test_a_bug_of_our_own_is_logged_retried_and_then_reported(play, carry_on, monkeypatch, caplog):
    monkeypatch.setattr(loop, "propose", raising(KeyError("a private detail")))
    run = play(calls(READ))
    assert (run.status, run.lease) == ("running", None)

    for _ in range(MAX_ATTEMPTS - 1):
        carry_on(run, after=60)
    assert run.status == "failed"
    assert run.problem == "Kitebase hit an error; its log has the details."
    assert "a private detail" in caplog.text


def test_the_sweep_makes_up_for_lost_messages(start, carry_on, queue, sam):
    run = start(calls(READ), calls(ASSIGN), says("Done."))
    queue.lose_all()
    carry_on(run)
    assert run.status == "waiting"

    approve(sam)
    assert queue.take() == [(runs.ADVANCE, [run.pk])]
    carry_on(run)
    assert run.status == "done"
