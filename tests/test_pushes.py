"""Each committed change is pushed once, and names the topics of the pages that show it."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import transaction

from approvals.gate import decisions, stop_switch
from approvals.gate.locks import locked
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict
from kitebase.desk import tickets, work
from kitebase.desk.mail import unsent
from kitebase.desk.models import Message
from tests.support.cycle import cycles
from tests.support.gate import approve


@pytest.fixture
def pushed(monkeypatch):
    """Takes the pushes that have left since it was last called."""
    sent = []
    monkeypatch.setattr(pushes, "_send", lambda message: sent.append(set(message["topics"])))

    def take():
        taken, sent[:] = list(sent), []
        return taken

    return take


def test_a_cycle_pushes_once_for_each_of_its_five_changes(ticket, sam, pushed):
    with cycles(ticket, sam) as once:
        pushed()
        run = {f"run:{once().pk}", "runs"}
    status = run | {"ticket:KITE-142"}
    card = status | {"queue", "tool:assign_ticket"}
    asked, read, proposed, approved, finished = pushed()
    assert (asked, read, proposed, finished) == (status, run, card, status)
    assert approved == card | {"decided", "tickets"}


def test_what_changes_nothing_pushes_nothing(proposer, sam, later, pushed):
    proposer.reply()
    later(timedelta(seconds=1))
    card = proposer.mandate.proposals.last()
    pushed()
    with locked(card.mandate_id):
        pass
    with pytest.raises(Conflict):
        decisions.approve(card, by=sam, digest="of another card")
    later(timedelta(seconds=1))
    assert pushed() == []


def test_a_change_that_is_rolled_back_pushes_nothing(ticket, sam, pushed):
    with suppress(ZeroDivisionError), transaction.atomic():
        tickets.assign(ticket, sam)
        raise ZeroDivisionError
    assert pushed() == []
    stop_switch.stop(by=sam)
    assert pushed() == [{"everything"}]


def test_a_note_is_pushed_to_its_ticket_and_the_list(ticket, sam, pushed):
    tickets.add_message(ticket, Message.Kind.NOTE, "A note.", by=sam)
    assert pushed() == [{"tickets", "ticket:KITE-142"}]


def test_the_first_of_two_approvals_is_pushed_to_the_queue(policy, proposer, priya, pushed):
    policy('[[rule]]\nname = "two"\ntool = "assign_ticket"\nverdict = "ask"\napprovals = 2')
    card = proposer.assign()
    pushed()
    assert approve(card, priya).status == "pending"
    [topics] = pushed()
    assert {"queue", f"run:{card.mandate_id}"} <= topics


def test_a_reply_on_its_way_out_leaves_the_queue_alone(ticket, sam, queue, smtp, pushed):
    work.reply_by_hand(ticket, "We are on it.", by=sam)
    pushed()
    queue.work()
    assert [topics & {"queue", "ticket:KITE-142"} for topics in pushed()] == [
        {"ticket:KITE-142"}
    ] * 2


def test_a_reply_is_pushed_to_every_frame_as_it_is_held_up_and_as_it_leaves(
    ticket, sam, queue, smtp, later, pushed
):
    def frames_were_told():
        return any({"outages", "tool:reply_to_customer"} <= topics for topics in pushed())

    smtp.answers += ["451 Try later"]
    work.reply_by_hand(ticket, "We are on it.", by=sam)
    assert not frames_were_told()
    queue.work()
    assert (unsent.held().count(), frames_were_told()) == (1, True)
    later(timedelta(minutes=10))
    assert (unsent.held().count(), frames_were_told()) == (0, True)


def test_a_tool_that_the_model_made_up_is_no_topic(proposer, pushed):
    pushed()
    proposer.call("Dana's secret")
    assert pushed() == [{f"run:{proposer.mandate.pk}"}]


def test_a_change_to_very_many_things_is_one_short_push(queue, pushed):
    pushes.refresh_pages(*map(pushes.run, range(pushes.MOST_TOPICS + 1)))
    assert pushed() == [{"everything"}]
