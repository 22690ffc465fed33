from datetime import timedelta

import pytest

from approvals.gate import review_queue as cards
from approvals.gate.review_queue import hand_over
from approvals.models import User
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from tests.support.gate import Proposer, approve, at_once, edit, fresh

ASK = '[[rule]]\nname = "r"\ntool = "assign_ticket"\nverdict = "ask"\n'


def queues_with(card):
    people = User.objects.filter(is_active=True)
    return {user.username for user in people if card in cards.waiting_for(user)}


@pytest.fixture
def dual(policy, ticket, priya):
    policy(ASK + 'approvers = "manager"\napprovals = 2')
    return Proposer(ticket, priya).assign("sam")


def test_beyond_the_askers_authority_a_card_goes_to_the_role_that_has_it(proposer, policy):
    policy(ASK + 'approvers = "manager"')
    assert queues_with(proposer.assign()) == {"priya", "lena", "admin"}


def test_dual_control_needs_two_different_people(dual, priya, lena):
    assert queues_with(dual) == {"priya"}
    assert approve(dual, priya).status == "pending"
    assert queues_with(dual) == {"lena", "admin"}
    with pytest.raises(Conflict, match="someone else"):
        approve(dual, priya)
    assert approve(dual, lena).status == "done"


def test_one_person_clicking_twice_at_once_is_one_approval(dual, priya):
    at_once(*[lambda: approve(dual, priya)] * 4)
    assert (fresh(dual).status, dual.decisions.count()) == ("pending", 1)


def test_an_edit_starts_the_count_again(dual, priya, lena, ticket):
    approve(dual, priya)
    edited = edit(dual, lena, assignee="lena")
    assert (edited.status, queues_with(dual)) == ("pending", {"priya", "admin"})
    with pytest.raises(Conflict, match="not as you saw it"):
        approve(dual, priya)
    assert approve(edited, priya).status == "done"
    assert fresh(ticket).assignee == lena


def test_an_edit_that_needs_more_authority_goes_to_those_who_have_it(proposer, policy, sam, priya):
    policy(ASK + 'when = "assignee != requester"\napprovers = "manager"')
    edited = edit(proposer.assign("sam"), sam, assignee="lena")
    assert (edited.status, queues_with(edited)) == ("pending", {"priya", "lena", "admin"})
    assert approve(edited, priya).status == "done"


def test_the_approval_of_someone_since_deactivated_does_not_count(dual, priya, lena, admin):
    approve(dual, priya)
    User.objects.filter(pk=priya.pk).update(is_active=False)
    assert approve(dual, lena).status == "pending"
    assert approve(dual, admin).status == "done"


def test_a_card_is_handed_to_a_colleague_and_not_stranded_if_they_leave(proposer, sam, lena):
    card = hand_over(proposer.assign(), by=sam, to="lena")
    assert queues_with(card) == {"lena"}
    assert card.events.filter(action="card.handed_over", actor=sam, detail=lena.pk).exists()
    User.objects.filter(pk=lena.pk).update(is_active=False)
    assert queues_with(card) == {"sam", "priya", "admin"}


def test_a_card_is_handed_only_by_and_to_people_who_have_a_say(dual, sam, priya):
    with pytest.raises(NoAuthority):
        hand_over(dual, by=sam, to="lena")
    with pytest.raises(Invalid, match="Those who can: admin, lena, priya"):
        hand_over(dual, by=priya, to="sam")


def test_an_unanswered_card_goes_to_the_managers_before_it_expires(proposer, later):
    card = proposer.assign()
    later(timedelta(hours=11))
    assert queues_with(card) == {"sam"}
    later(timedelta(hours=2))
    assert queues_with(card) == {"sam", "priya", "lena", "admin"}
    assert card.events.filter(action="card.escalated").count() == 1
