"""Verdicts on real calls, and the order in which a turn's calls run."""

import pytest

from approvals.gate.signals import batch_settled
from approvals.models import Batch, User
from approvals.plumbing.errors import Conflict
from kitebase.desk import tickets
from kitebase.desk.models import Article, Message, Ticket
from kitebase.desk.tools.assign import AssignTicket
from kitebase.desk.tools.reply import ReplyToCustomer
from tests.support.gate import (
    Proposer,
    approve,
    assignment,
    at_once,
    deny,
    edit,
    fresh,
    reply,
    told_of,
)


@pytest.mark.parametrize(
    "arguments",
    [
        None,
        "KITE-142",
        [],
        {},
        {"ticket_id": 142, "assignee": "sam"},
        {"ticket_id": "KITE-142", "assignee": "sam", "approved": True},
        {"ticket_id": "KITE-142", "assignee": "s\0m"},
        {"ticket_id": "KITE-142", "assignee": "\ud800"},
        {"ticket_id": "KITE-142", "assignee": float("nan")},
        {"ticket_id": "KITE-142", "assignee": "x" * 100_000},
    ],
)
def test_malformed_arguments_are_a_block_with_a_reason(proposer, arguments):
    [proposal] = proposer.turn(("assign_ticket", arguments))
    assert (proposal.status, proposal.cause) == ("blocked", "bad_arguments")
    assert 30 < len(proposal.reason) < 500


def test_an_unknown_tool_is_blocked_whatever_its_name(proposer):
    assert proposer.call("rm\0 -rf" * 100).cause == "unknown_tool"


def test_a_tool_outside_the_grant_is_blocked(ticket, sam):
    assert Proposer(ticket, sam, tools=["get_ticket"]).assign().cause == "not_granted"
    assert Proposer(ticket, sam, mode="read_only").assign().cause == "not_granted"


def test_a_missing_ticket_and_another_customers_get_the_same_answer(proposer):
    theirs, missing = proposer.read("KITE-143"), proposer.read("KITE-999")
    assert theirs.status == missing.status == "blocked"
    assert theirs.reason.replace("143", "999") == missing.reason


def test_a_colleagues_ticket_can_be_read_but_not_changed(proposer):
    assert proposer.read("KITE-137").status == "done"
    assert proposer.turn(assignment(key="KITE-137"))[0].cause == "out_of_scope"


def test_sharing_a_mail_domain_shares_nothing(sam):
    from_elsewhere = Ticket.objects.get(pk=140)
    from_elsewhere.customer.email = "tomasz@northwind.example"
    from_elsewhere.customer.save()
    found = Proposer(from_elsewhere, sam).call("search_tickets", query="").result["tickets"]
    assert [each["key"] for each in found] == ["KITE-140"]


@pytest.mark.parametrize("shareable", [False, True])
def test_a_search_that_finds_its_own_ticket_is_private_if_a_note_there_is(sam, shareable):
    ticket = Ticket.objects.get(pk=140)
    tickets.add_message(ticket, Message.Kind.NOTE, "A quokka.", by=sam, shareable=shareable)
    search = Proposer(ticket, sam, has_read=False).call("search_tickets", query="quokka")
    assert [each["key"] for each in search.result["tickets"]] == ["KITE-140"]
    assert fresh(search.mandate).read_private is not shareable


def test_a_write_needs_its_basis_read_in_an_earlier_turn(ticket, sam):
    proposer = Proposer(ticket, sam, has_read=False)
    read, write = proposer.turn(("get_ticket", {"ticket_id": "KITE-142"}), assignment())
    assert (read.status, write.cause) == ("done", "unread")
    assert proposer.assign().status == "pending"


def test_a_note_on_another_ticket_that_was_read_stays_private(sam):
    proposer = Proposer(Ticket.objects.get(pk=143), sam)
    proposer.read("KITE-139")
    assert (
        proposer.reply("We hear you have been trialling a competitor. Worth a talk?").cause
        == "check"
    )


def test_a_staff_only_article_that_was_read_stays_private(proposer):
    proposer.call("search_help", query="escalate outage")
    assert proposer.reply("We page the on-call engineer once three report it.").cause == "check"


def test_an_address_in_a_public_article_may_be_given(proposer):
    Article.objects.create(title="Privacy", body="Write to dpo@kitebase.example.", public=True)
    assert proposer.reply("Please write to dpo@kitebase.example.").status == "pending"


def test_a_check_that_crashes_blocks_the_call(proposer, monkeypatch):
    monkeypatch.setattr(ReplyToCustomer, "check", lambda self: 1 / 0)
    assert (proposer.reply().status, proposer.reply().cause) == ("blocked", "check_failed")


def test_a_tool_that_crashes_changes_nothing(proposer, sam, ticket, monkeypatch):
    act = AssignTicket.act
    monkeypatch.setattr(AssignTicket, "act", lambda self: (act(self), 1 / 0))
    assert approve(proposer.assign(), sam).status == "failed"
    assert fresh(ticket).assignee.username == "priya"


def test_three_cards_are_decided_in_any_order_and_reported_in_the_models(
    proposer, sam, queue, smtp
):
    first, second, third = proposer.turn(reply(), assignment("sam"), assignment("lena"))
    deny(third, sam, "Not lena.")
    approve(first, sam)
    queue.work()
    assert fresh(first.batch).settled_at is None
    edit(second, sam, assignee="lena")

    told = told_of(first)
    assert [report.call_id for report in told] == [first.call_id, second.call_id, third.call_id]
    assert [report.is_error for report in told] == [False, False, True]
    assert told[1].data["arguments_that_ran"]["assignee"] == "lena"
    assert "Not lena." in told[2].summary


def test_a_runs_own_effect_makes_none_of_its_proposals_stale(proposer, sam, ticket, queue, smtp):
    first, second = proposer.turn(assignment("sam"), assignment("lena"))
    approve(first, sam)
    assert approve(fresh(second), sam).status == "done"
    approve(proposer.reply("One."), sam)
    queue.work()
    assert [card.status for card in proposer.turn(assignment("sam"), reply("Two."))] == [
        "pending"
    ] * 2


def test_an_approved_reply_waits_for_the_write_before_it(proposer, sam, queue, smtp):
    write, mail = proposer.turn(assignment(), reply("sam has this now."))
    approve(mail, sam)
    queue.work()
    assert smtp.mails == []
    approve(write, sam)
    queue.work()
    assert smtp.texts == ["sam has this now."]


@pytest.mark.parametrize("answer", [deny, lambda card, by: edit(card, by, assignee="lena")])
def test_a_reply_does_not_outlive_the_write_before_it(proposer, sam, queue, smtp, answer):
    write, approved, waiting = proposer.turn(assignment(), reply("sam has it."), reply("Really."))
    approve(approved, sam)
    answer(write, sam)
    queue.work()
    assert (fresh(approved).status, smtp.mails) == ("stale", [])
    with pytest.raises(Conflict, match="stale"):
        approve(waiting, sam)


def test_a_reply_beside_a_blocked_write_is_flagged(proposer):
    _, mail = proposer.turn(assignment("nobody"), reply())
    assert [finding.severity for finding in mail.found] == ["flag"]


def test_the_models_first_choice_is_flagged_when_it_comes_back(proposer, sam):
    edit(proposer.assign("sam"), sam, assignee="lena")
    assert "a reviewer changed it" in proposer.assign("sam").found[0].message


def test_someone_who_left_the_team_while_the_card_waited_is_not_assigned(proposer, sam, ticket):
    card = proposer.assign("lena")
    User.objects.filter(username="lena").update(is_active=False)
    with pytest.raises(Conflict, match="not on the team"):
        approve(card, sam)
    assert fresh(ticket).assignee.username == "priya"


def test_the_last_two_cards_settled_at_once_settle_the_batch_once(proposer, sam, priya):
    settled = []

    def count(batch, **_):
        settled.append(batch.pk)

    first, second = proposer.turn(assignment("sam"), assignment("lena"))
    batch_settled.connect(count, Batch)
    at_once(lambda: deny(first, sam), lambda: deny(second, priya))
    assert settled == [first.batch_id]
