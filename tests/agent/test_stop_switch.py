from datetime import timedelta

import pytest

from agent import runs
from approvals.gate import stop_switch
from approvals.models import AuditEvent, Proposal
from approvals.plumbing.errors import NoAuthority
from kitebase.desk import work
from kitebase.desk.models import Ticket
from tests.support.claude import calls, says
from tests.support.gate import approve, assignment, fresh, reply

READ = calls(("get_ticket", {"ticket_id": "KITE-142"}))
WEEK = timedelta(days=7)


def test_no_model_is_called_until_a_manager_starts_it_again(play, claude, carry_on, sam, priya):
    stop_switch.stop(by=sam)
    run = play(says("Hello."))
    for _ in range(10):
        carry_on(run, after=60)
    assert claude.requests == []
    with pytest.raises(NoAuthority):
        stop_switch.start(by=sam)
    stop_switch.start(by=priya)
    carry_on(run)
    assert run.status == "done"
    events = AuditEvent.objects.filter(action__startswith="switch").order_by("pk")
    assert list(events.values_list("actor", flat=True)) == [sam.pk, priya.pk]


def test_a_response_that_was_on_its_way_is_kept_but_not_acted_on(play, carry_on, sam, priya):
    run = play(lambda _: stop_switch.stop(by=sam) or READ, says("Finished."))
    assert not Proposal.objects.exists()
    stop_switch.start(by=priya)
    carry_on(run)
    assert run.status == "done"


def test_nothing_approved_happens_or_is_lost_while_it_is_stopped(
    play, carry_on, sam, priya, smtp, ticket
):
    run = play(READ, calls(reply("Before."), assignment()), says("Finished."))
    mail, write = Proposal.objects.filter(status="pending").order_by("pk")
    approve(mail, sam)
    stop_switch.stop(by=sam)
    approve(write, sam)
    work.reply_by_hand(Ticket.objects.get(pk=140), "By hand.", by=sam)
    carry_on(run, after=WEEK)
    assert (smtp.texts, fresh(ticket).assignee) == (["By hand."], priya)

    stop_switch.start(by=priya)
    carry_on(run)
    assert (smtp.texts, fresh(ticket).assignee, run.status) == (
        ["By hand.", "Before."],
        sam,
        "done",
    )


def test_one_tool_can_be_stopped_alone(play, carry_on, sam, priya, smtp):
    stop_switch.stop("reply_to_customer", by=sam)
    run = play(READ, calls(reply(), assignment()), says("Finished."))
    cards = [
        approve(card, sam) for card in Proposal.objects.filter(status="pending").order_by("pk")
    ]
    carry_on(run, after=60)
    assert ([fresh(card).status for card in cards], smtp.mails) == (["approved", "done"], [])
    stop_switch.start("reply_to_customer", by=priya)
    carry_on(run)
    assert (len(smtp.mails), run.status) == (1, "done")


@pytest.mark.parametrize("what", [stop_switch.AGENT, "assign_ticket"])
def test_a_card_gets_back_the_time_for_which_it_was_stopped(play, carry_on, sam, priya, what):
    run = play(READ, calls(assignment()), says("No one answered."))
    card = Proposal.objects.get(status="pending")
    carry_on(run, after=timedelta(hours=23))
    stop_switch.stop(what, by=sam)
    carry_on(run, after=WEEK)
    stop_switch.start(what, by=priya)
    carry_on(run, after=timedelta(minutes=59))
    assert fresh(card).status == "pending"
    carry_on(run, after=60)
    assert fresh(card).status == "expired"


def test_so_does_a_run_at_a_limit(play, policy, carry_on, sam, priya):
    policy("budget.steps = 1")
    run = play(READ, says("Finished."))
    stop_switch.stop(by=sam)
    carry_on(run, after=WEEK)
    stop_switch.start(by=priya)
    carry_on(run)
    runs.extend(run, by=priya)
    carry_on(run)
    assert run.status == "done"
