from datetime import timedelta
from typing import get_args

import pytest
from anthropic.types import Model

from agent import runs
from agent.prices import cost_in_micros, is_priced
from agent.responses import Usage
from approvals.models import Proposal
from approvals.plumbing.errors import Conflict, NoAuthority
from approvals.policy.document import Policy
from tests.support.claude import calls, results_in, says
from tests.support.gate import approve, assignment, fresh

READ = ("get_ticket", {"ticket_id": "KITE-142"})
DEAR = calls(READ, output_tokens=60_000)


@pytest.mark.parametrize(
    ("budget", "step", "limit", "words"),
    [
        ("steps = 1", calls(READ), "steps", "1 of 1 steps"),
        ("usd = 0.50", DEAR, "usd", "$0.60 of $0.50"),
        ("usd = 9\nusd_per_day = 0.50", DEAR, "usd_per_day", "$0.60 of $0.50"),
        ("seconds = 30", "slow", "seconds", "31 of 30 seconds"),
    ],
)
def test_at_a_limit_a_run_says_why_and_waits_for_a_manager(
    play, policy, claude, clock, carry_on, client, sam, priya, budget, step, limit, words
):
    policy(f"[budget]\n{budget}")
    run = play((lambda _: clock.shift(31) or calls(READ)) if step == "slow" else step)
    carry_on(run)
    assert (run.status, run.limit, len(claude.requests)) == ("waiting", limit, 1)
    with pytest.raises(NoAuthority):
        runs.extend(run, by=sam)

    client.force_login(priya)
    assert words in client.get("/runs/").text
    claude.script(says("Finished."))
    client.post(f"/runs/{run.pk}/extend/")
    carry_on(run)
    assert (run.status, run.answer) == ("done", "Finished.")


def test_a_run_may_finish_on_its_last_card_but_not_ask_for_another(
    play, policy, claude, carry_on, sam, priya
):
    policy("budget.cards = 1")
    run = play(calls(READ), calls(assignment("sam"), assignment("lena")))
    approve(Proposal.objects.get(status="pending"), sam)
    carry_on(run)
    assert (run.status, run.limit) == ("waiting", "cards")

    claude.script(calls(assignment("lena")), says("Finished."))
    runs.extend(run, by=priya)
    carry_on(run)
    assert "out of cards" in results_in(claude.requests[-1])[1]["content"]
    approve(Proposal.objects.get(status="pending"), sam)
    carry_on(run)
    assert run.status == "done"


def test_time_spent_waiting_for_a_person_is_free(play, carry_on, sam):
    run = play(calls(READ), calls(assignment()), says("Finished."))
    carry_on(run, after=timedelta(hours=20))
    approve(Proposal.objects.get(status="pending"), sam)
    carry_on(run)
    assert run.status == "done"


def test_a_run_that_no_one_extends_expires_as_a_card_would(play, policy, clock, carry_on, priya):
    policy('expires_after = "2h"\nbudget.steps = 1')
    run = play(calls(READ))
    clock.shift(timedelta(hours=2))
    with pytest.raises(Conflict):
        runs.extend(run, by=priya)
    carry_on(run)
    assert (run.status, runs.can_retry(run)) == ("failed", False)
    assert "No one extended it" in run.problem


def test_the_days_limit_holds_every_run_until_the_next_day(play, policy, claude, carry_on):
    policy('expires_after = "2d"\nbudget.usd_per_day = 0.10')
    play(says("Dear.", output_tokens=10_000))
    held = play()
    assert held.limit == "usd_per_day"
    claude.script(says("Morning."))
    carry_on(held, after=timedelta(days=1))
    assert held.status == "done"


def test_cost_comes_from_the_usage_and_the_policys_prices(play, policy):
    policy('[prices."claude-sonnet-5-6"]\ninput = 4\noutput = 20')
    usage = {"cache_creation_input_tokens": 100, "cache_read_input_tokens": 1000}
    run = play(says("Hello.", input_tokens=10, output_tokens=1, **usage))
    assert fresh(run.mandate).cost_micros == 10 * 4 + 100 * 5 + 400 + 20


def test_an_unknown_model_costs_as_much_as_the_dearest():
    usage = Usage(input_tokens=1000, output_tokens=100)
    assert cost_in_micros("claude-new", usage, Policy()) == 1000 * 10 + 100 * 50


def test_every_model_that_the_sdk_names_has_a_price():
    named, _ = get_args(Model)
    assert get_args(named)
    assert [model for model in get_args(named) if not is_priced(model, Policy())] == []
