"""A rehearsal's money, its place behind live work, and its ends."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from agent import runs
from agent.models import DailySpend, Run
from approvals.gate import stop_switch
from approvals.models import ServiceState
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from kitebase.desk import work as live
from kitebase.desk.rehearsals import progress
from kitebase.desk.rehearsals.summary import Summary
from tests.support.claude import fails
from tests.support.rehearsals import answered, begin, plan_for, playing, replying, work

DEAR = {"output_tokens": 4_000}


def outcomes(rehearsal):
    return list(rehearsal.takes.values_list("outcome", flat=True))


@pytest.fixture
def four(desk):
    return plan_for(*(answered(f"kim{number}") for number in range(4)))


def test_it_stops_under_its_cap_and_goes_on_without_paying_twice(
    rehearse, four, claude, queue, priya
):
    claude.otherwise = playing(replying(), **DEAR)
    rehearsal = rehearse(four, cap="0.30")
    assert rehearsal.ending == "capped"
    assert Decimal("0.1") < Summary(rehearsal).usd <= Decimal("0.30")
    assert {*outcomes(rehearsal)} == {"drafted", "skipped"}

    progress.go_on(rehearsal, cap=Decimal(5), by=priya)
    assert work(rehearsal, queue).ending == "finished"
    assert (outcomes(rehearsal), len(claude.requests)) == (["drafted"] * 4, 4 * 3)
    assert not Run.objects.filter(staked_micros__gt=0).exists()


def test_the_call_of_a_worker_that_died_counts_against_the_cap(rehearse, claude, queue):
    rehearsal = begin(plan_for(answered()), cap="0.50")
    progress.sweep()
    Run.objects.update(staked_micros=450_000)
    assert (work(rehearsal, queue).ending, claude.requests) == ("capped", [])


def test_a_run_waits_while_the_calls_of_others_fill_the_cap(rehearse, four, claude, queue):
    rehearsal = begin(four, cap="0.50")
    progress.sweep()
    first = Run.objects.filter(pk=rehearsal.takes.first().mandate_id)
    first.update(staked_micros=450_000, lease="1" * 32, due_at=timezone.now() + timedelta(hours=1))
    queue.work()
    assert (claude.requests, runs.under_way().count()) == ([], 4)
    first.update(staked_micros=0, lease=None, due_at=timezone.now())
    assert outcomes(work(rehearsal, queue)) == ["drafted"] * 4


def test_it_neither_spends_the_days_budget_nor_waits_for_it(rehearse, policy):
    policy("[budget]\nusd_per_day = 0")
    rehearsal = rehearse(plan_for(answered()))
    assert (outcomes(rehearsal), DailySpend.objects.count()) == (["drafted"], 0)
    assert Summary(rehearsal).usd > 0


def test_it_has_its_own_queue_and_starts_nothing_while_live_work_waits(
    rehearse, four, ticket, sam, queue
):
    live.summarise(ticket, by=sam)
    begin(four)
    progress.sweep()
    assert Run.objects.count() == 1
    queue.work()
    progress.sweep()
    assert (len(queue.take("rehearsals")), queue.take()) == (4, [])


def test_it_obeys_the_stop_switch(rehearse, four, claude, queue, priya):
    rehearsal = begin(four)
    progress.sweep()
    stop_switch.stop(by=priya)
    queue.work()
    progress.sweep()
    assert (claude.requests, outcomes(rehearsal)) == ([], [""] * 4)
    stop_switch.start(by=priya)
    assert outcomes(work(rehearsal, queue)) == ["drafted"] * 4


def test_a_cancelled_one_keeps_what_it_has(rehearse, four, claude, queue, priya, sam, monkeypatch):
    monkeypatch.setattr(progress, "WINDOW", 2)
    rehearsal = begin(four)
    progress.sweep()
    queue.deliver(queue.take("rehearsals", most=1))
    with pytest.raises(NoAuthority):
        progress.cancel(rehearsal, by=sam)
    progress.cancel(rehearsal, by=priya)
    queue.work()
    assert (outcomes(rehearsal), len(claude.requests)) == (["drafted", *["skipped"] * 3], 3)
    with pytest.raises(Conflict):
        progress.go_on(rehearsal, cap=Decimal(5), by=priya)


def test_failing_runs_stop_it_and_trouble_no_one_else(rehearse, claude, queue, priya, monkeypatch):
    monkeypatch.setattr(progress, "WINDOW", 5)
    claude.otherwise = fails(401)
    rehearsal = rehearse(plan_for(*(answered(f"kim{number}") for number in range(7))))
    assert (rehearsal.ending, outcomes(rehearsal)) == ("failing", ["failed"] * 5 + ["skipped"] * 2)
    assert not runs.failed().exists()
    assert not ServiceState.objects.exists()

    claude.otherwise = playing(replying())
    progress.go_on(rehearsal, cap=Decimal(5), by=priya)
    assert outcomes(work(rehearsal, queue)) == ["drafted"] * 7


def test_a_run_at_its_own_limit_fails_and_asks_for_no_extension(rehearse, policy):
    policy("[budget]\nsteps = 1")
    rehearsal = rehearse(plan_for(answered()))
    assert (outcomes(rehearsal), runs.at_a_limit().count()) == (["failed"], 0)
    assert not progress.can_go_on(rehearsal)


def test_the_estimate_is_a_guess_until_the_desk_has_runs_of_its_own(rehearse, claude):
    claude.otherwise = playing(replying(), **DEAR)
    five = [answered(f"kim{number}") for number in range(5)]
    assert plan_for(*five).estimate.runs == 0
    spent, estimate = Summary(rehearse(plan_for(*five))).usd, plan_for(*five).estimate
    assert (estimate.runs, estimate.usd) == (5, spent)


@pytest.mark.parametrize("cap", ["0", "-1", "50.01", "NaN"])
def test_a_cap_is_within_the_policys(rehearse, cap):
    with pytest.raises(Invalid, match=r"\$50.00 at most"):
        begin(plan_for(answered()), cap=cap)
