"""Whoever's approved words don't go out is told, and gets them back."""

import pytest

from agent import runs
from approvals.gate import decisions, review_queue, stop_switch
from kitebase.desk import tickets, work
from kitebase.desk.models import Message
from tests.support.gate import Proposer, approve, assignment, deny, edit, fresh, reply

MINE = "Here is what I would say."
TWO = '[[rule]]\nname = "two"\ntool = "reply_to_customer"\nverdict = "ask"\napprovals = 2'


def notices(user):
    return [card for card in review_queue.waiting_for(user) if card.is_notice]


def page(client, user, path):
    client.force_login(user)
    return " ".join(client.get(path).text.split())


def offered(client, user, card):
    client.force_login(user)
    return client.get(card.get_absolute_url()).context["unsent_edit"]


@pytest.mark.parametrize("behind", ["an earlier write", "the stop switch"])
def test_an_edit_that_goes_stale_while_it_waits_comes_back_to_its_approver(
    client, proposer, ticket, sam, priya, lena, later, behind
):
    if behind == "the stop switch":
        card = proposer.reply()
        stop_switch.stop(by=sam)
    else:
        write, card = proposer.turn(assignment(), reply())
    assert edit(card, priya, message=MINE).status == "approved"
    tickets.add_message(ticket, Message.Kind.NOTE, "She rang.", by=lena)
    if behind == "the stop switch":
        stop_switch.start(stop_switch.AGENT, by=priya)
    else:
        approve(write, sam)
    later()

    assert (notices(priya), notices(sam)) == ([card], [])
    told = page(client, priya, "/review/")
    assert MINE in told
    assert "lena added a note on KITE-142 meanwhile." in told
    proposer.read()
    successor = proposer.reply("The agent's second try.")
    assert offered(client, priya, successor) == {
        "values": {"edit-also_cc": "", "edit-message": MINE}
    }
    assert offered(client, sam, successor) is None

    approve(successor, sam)
    assert offered(client, priya, Proposer(ticket, sam).reply()) is None


def test_the_writer_of_an_edit_is_told_if_the_second_approver_denies_it(
    policy, proposer, sam, priya
):
    policy(TWO)
    card = deny(edit(proposer.reply(), sam, message=MINE), priya)
    assert notices(sam) == [card]


def test_no_one_is_told_of_a_card_that_they_had_not_approved(proposer, ticket, sam):
    card = proposer.reply()
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Never mind.")
    assert fresh(card).reason == "The customer wrote on KITE-142 meanwhile."
    assert not review_queue.waiting().exists()


@pytest.mark.parametrize(("canceller", "is_told"), [("sam", True), ("priya", False)])
def test_an_approver_is_told_of_a_cancellation_unless_it_was_theirs(
    request, ticket, sam, priya, queue, canceller, is_told
):
    run = work.ask_agent(ticket, "Reply to them.", by=sam)
    queue.work()
    stop_switch.stop(by=sam)
    card = approve(review_queue.waiting().get(), priya)
    runs.cancel(run, by=request.getfixturevalue(canceller))
    assert notices(priya) == [card] * is_told


def test_a_ticket_shows_a_reply_that_is_approved_and_held(client, proposer, ticket, sam, priya):
    card = proposer.reply(MINE)
    stop_switch.stop(by=sam)
    assert "not sent yet" not in page(client, sam, ticket.get_absolute_url())
    approve(card, priya)
    shown = page(client, sam, ticket.get_absolute_url())
    assert MINE in shown
    assert "held by the stop switch. If you reply or add a note meanwhile, it will not" in shown


def test_whoever_loses_a_race_is_told_who_won_once(client, proposer, sam, priya):
    card = proposer.assign()
    decisions.approve(card, by=priya, digest=card.digest)
    client.force_login(sam)
    answer = client.post(f"/review/{card.pk}/decide/", {"action": "approve", "digest": card.digest})
    refusal, _, state = answer.text.partition('id="state"')
    assert "came too late" in refusal
    assert ("priya approved this" in refusal, state.count("priya approved this")) == (False, 1)


def test_an_edit_of_an_older_version_is_answered_with_the_newer(
    client, policy, proposer, sam, priya
):
    policy(TWO)
    card = proposer.reply()
    edit(card, priya, message="Priya's version.")
    client.force_login(sam)
    form = {"action": "edit", "digest": card.digest, "edit-message": MINE}
    answer = client.post(f"/review/{card.pk}/decide/", form)
    assert (answer.status_code, answer.context["editing"]) == (409, False)
    assert "Priya&#x27;s version.</textarea>" in answer.text
