"""Calls that are weighed side by side, in one process."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection, transaction

from approvals.gate import execution, stop_switch
from approvals.gate.locks import locked
from approvals.plumbing.errors import Conflict
from tests.support.desk import eventually
from tests.support.gate import Proposer, approve


def someone_waits_for_a_row():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()


@pytest.mark.only_on("postgresql")
def test_a_call_that_waits_for_a_ticket_does_not_stop_the_one_that_holds_it(proposer, ticket, sam):
    """On Python 3.11, functools.cached_property would: it has one lock for all instances."""
    rival, next_call = Proposer(ticket, sam), Proposer(ticket, sam)

    def wait_for_the_ticket():
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                # PostgreSQL can't see such a deadlock, so this would be its only end.
                cursor.execute("SET LOCAL lock_timeout = '30s'")
                return rival.assign()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool, transaction.atomic():
        proposer.assign()
        waiting = pool.submit(wait_for_the_ticket)
        eventually(someone_waits_for_a_row)
        assert next_call.assign().status == "pending"
    assert waiting.result().status == "pending"


@pytest.mark.only_on("postgresql")
def test_a_stop_that_comes_while_a_worker_waits_for_the_lock_holds_the_reply(proposer, sam, smtp):
    reply = approve(proposer.reply(), sam)

    def attempt():
        try:
            execution.attempt(reply.pk)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool, locked(reply.mandate_id):
        waiting = pool.submit(attempt)
        eventually(someone_waits_for_a_row)
        stop_switch.stop(by=sam)
    waiting.result()
    reply.refresh_from_db()
    assert (reply.status, reply.attempts, smtp.texts) == ("approved", 0, [])


@pytest.mark.only_on("postgresql")
@pytest.mark.parametrize(("change", "status"), [("stop", "approved"), ("block", "blocked")])
def test_a_decision_that_waited_for_the_lock_meets_what_came_meanwhile(
    proposer, sam, policy, change, status
):
    card = proposer.assign()

    def decide():
        try:
            with suppress(Conflict):
                approve(card, sam)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool, locked(card.mandate_id):
        waiting = pool.submit(decide)
        eventually(someone_waits_for_a_row)
        if change == "stop":
            stop_switch.stop(by=sam)
        else:
            policy('[[rule]]\nname = "never"\ntool = "assign_ticket"\nverdict = "block"')
    waiting.result()
    card.refresh_from_db()
    assert (card.status, card.started_at) == (status, None)
