from datetime import timedelta

from django.utils import timezone

from approvals.metrics import measure
from approvals.sweep import sweep
from kitebase.desk import tickets, work
from tests.support.gate import approve, deny, edit


def test_rates_and_waits_come_from_the_decisions(proposer, sam, ticket, time_machine, policy):
    policy("budget.cards = 10")
    time_machine.move_to(timezone.now(), tick=False)
    answers = [approve, approve, deny, lambda card, by: edit(card, by, assignee="priya")]
    for seconds, name, answer in zip(
        [10, 40, 20, 30], ["sam", "lena", "priya", "sam"], answers, strict=True
    ):
        card = proposer.assign(name)
        time_machine.shift(seconds)
        answer(card, sam)
    proposer.reply()
    time_machine.shift(timedelta(hours=24))
    sweep()
    proposer.assign("nobody")
    proposer.reply("Another.")
    work.reply_by_hand(ticket, "By hand.", by=sam)
    tickets.assign(ticket, None)
    proposer.read()
    proposer.reply("Waiting.")

    metrics = measure()
    assert metrics.decisions == {"approved": 2, "edited": 1, "denied": 1, "expired": 1, "stale": 1}
    assert metrics.rates["approved"] == 2 / 6
    assert (metrics.wait_seconds.median, metrics.wait_seconds.p95) == (20, 40)
    assert (metrics.blocked, metrics.backlog.cards) == (1, 1)
    assert metrics.tools["assign_ticket"].rates["approved"] == 2 / 4

    time_machine.shift(timedelta(days=29))
    assert measure().cards == 0


def test_an_empty_period_shows_no_false_zero(client, priya):
    client.force_login(priya)
    assert set(measure().rates.values()) == {None}
    assert "0%" not in client.get("/metrics/").text


def test_the_page_is_for_managers(client, sam):
    client.force_login(sam)
    assert client.get("/metrics/").status_code == 403
