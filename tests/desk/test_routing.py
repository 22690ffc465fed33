"""Cards follow the ticket's assignee."""

import pytest

from agent import runs
from approvals.gate import review_queue
from kitebase.desk import fields, work
from tests.desk.mail.steps import card_on
from tests.support.gate import Proposer, approve, deny, fresh


def queues(card, *people):
    return [person for person in people if card in review_queue.waiting_for(person)]


def test_a_teammates_own_request_goes_first_to_them(proposer, sam, priya):
    assert queues(proposer.reply(), sam, priya) == [sam]


def test_waiting_and_later_cards_follow_the_assignee(proposer, ticket, sam, priya, lena):
    question = proposer.call("ask_teammate", question="Shall I?")
    fields.assign(ticket, lena, by=priya)
    assert queues(question, sam, priya, lena) == [lena]
    deny(question, lena)
    card = proposer.reply()
    assert queues(card, sam, priya, lena) == [lena]
    fields.assign(ticket, None, by=priya)
    assert queues(card, sam, priya, lena) == [sam, priya, lena]


def test_a_follow_up_goes_first_to_whoever_asks(ticket, sam, lena, queue):
    run = work.ask_agent(ticket, "Summarise it.", by=sam)
    queue.work()
    fields.assign(ticket, lena, by=sam)
    runs.follow_up(run, by=sam, request="Now reply.")
    queue.work()
    assert queues(card_on(ticket), sam, lena) == [sam]


def test_they_follow_the_agents_assignment_too(proposer, ticket, sam, priya, lena):
    card = proposer.reply()
    assignment = approve(Proposer(ticket, priya).assign("lena"), priya)
    assert queues(card, sam, priya, lena) == [lena]
    [change] = ticket.changes.all()
    assert (change.value, change.by, change.proposal) == ("lena", priya, assignment)


def test_a_card_does_not_follow_to_someone_who_has_approved_it(proposer, ticket, sam, lena, policy):
    policy('[[rule]]\nname = "two"\ntool = "reply_to_customer"\nverdict = "ask"\napprovals = 2')
    card = approve(proposer.reply(), sam)
    fields.assign(ticket, sam, by=sam)
    assert queues(card, sam, lena) == [lena]


def test_handing_a_card_over_assigns_its_ticket(proposer, ticket, sam, priya, lena):
    other, card = Proposer(ticket, priya).reply(), proposer.assign("sam")
    review_queue.hand_over(card, by=sam, to="lena")
    assert (fresh(ticket).assignee, fresh(other).holder) == (lena, lena)
    assert (fresh(card).status, fresh(card).card.before) == ("pending", "lena")
    assert [(each.value, each.by) for each in ticket.changes.all()] == [("lena", sam)]


def test_someone_who_takes_no_tickets_gets_only_the_card(proposer, ticket, sam, priya, admin):
    card = review_queue.hand_over(proposer.reply(), by=sam, to="admin")
    assert (fresh(ticket).assignee, fresh(card).holder) == (priya, admin)


@pytest.mark.parametrize(
    ("reason", "assignee"),
    [("I'll handle it myself", "sam"), ("I’ll handle it myself. Thanks", "sam"), ("No.", "priya")],
)
def test_whoever_will_handle_it_themselves_takes_the_ticket(
    proposer, ticket, sam, reason, assignee
):
    deny(proposer.reply(), sam, reason)
    assert str(fresh(ticket).assignee) == assignee
