from datetime import timedelta

import pytest

from approvals.gate import decisions
from approvals.gate.sweep import sweep
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.policy.terms import Risk
from kitebase.desk import tickets, work
from kitebase.desk.models import Message, Ticket
from kitebase.desk.tools.assign import AssignTicket
from tests.support.gate import approve, at_once, deny, edit, fresh, told_of

LEAK = "It was the SAML certificate we rotated on 9 September."


def test_nothing_changes_until_a_person_approves(proposer, sam, ticket, queue):
    card = proposer.assign()
    sweep()
    queue.work()
    assert fresh(ticket).assignee != sam
    assert approve(card, sam).status == "done"
    assert fresh(ticket).assignee == sam


def test_a_second_approval_changes_nothing_and_is_told_who_decided(proposer, sam, priya):
    card = proposer.assign()
    approve(card, priya)
    with pytest.raises(Conflict, match="priya approved this"):
        approve(card, sam)
    assert card.decisions.count() == 1


def test_eight_approvals_at_once_send_one_mail(proposer, sam, priya, queue, smtp):
    card = proposer.reply()
    results = at_once(*[lambda by=by: approve(card, by) for by in [sam, priya] * 4])
    messages = queue.take()
    at_once(*[lambda: queue.deliver(messages)] * 8)
    assert sorted(type(result).__name__ for result in results) == ["Conflict"] * 7 + ["Proposal"]
    assert len(smtp.mails) == 1


def test_a_decision_must_name_the_card_that_was_shown(proposer, sam):
    card = proposer.assign()
    with pytest.raises(Conflict, match="not as you saw it"):
        decisions.approve(card, by=sam, digest="0" * 64)
    assert fresh(card).status == "pending"


def test_what_is_sent_is_the_card_though_the_desk_has_changed(proposer, sam, settings, queue, smtp):
    settings.MAIL_SIGNATURE = "Kitebase Support"
    card = proposer.reply("Hello.")
    settings.MAIL_SIGNATURE = "Something else"
    Ticket.objects.update(subject="New")
    approve(card, sam)
    queue.work()
    assert smtp.texts == ["Hello.\n\nKitebase Support"]
    assert smtp.mails[0]["Subject"] == "Re: Designer can't sign in with SSO"


def test_a_deactivated_person_decides_nothing(proposer, priya):
    priya.is_active = False
    with pytest.raises(NoAuthority):
        approve(proposer.assign(), priya)


def test_a_critical_call_needs_a_manager(proposer, sam, priya, monkeypatch):
    monkeypatch.setattr(AssignTicket, "risk", Risk.CRITICAL)
    card = proposer.assign()
    for answer in (approve, deny, edit):
        with pytest.raises(NoAuthority, match="manager"):
            answer(card, sam)
    assert approve(card, priya).status == "done"


def test_a_denial_needs_a_reason(proposer, sam):
    card = proposer.assign()
    with pytest.raises(Invalid, match="reason"):
        deny(card, sam, " \n")
    assert fresh(card).status == "pending"


def test_a_blocked_edit_leaves_the_card_as_it_was(proposer, sam, queue, smtp):
    card = proposer.reply()
    with pytest.raises(Invalid, match="repeats internal note"):
        edit(card, sam, message=LEAK)
    queue.work()
    assert (fresh(card).status, fresh(card).digest, smtp.mails) == ("pending", card.digest, [])
    assert card.events.filter(action="edit.blocked", actor=sam).exists()


@pytest.mark.parametrize(
    "change", [{"ticket_id": "KITE-137"}, {"tool": "x"}, {"assignee": "admin"}]
)
def test_an_edit_cannot_change_the_tool_or_leave_the_scope(proposer, sam, change):
    card = proposer.assign()
    with pytest.raises(Invalid):
        edit(card, sam, **change)
    assert fresh(card).arguments == card.arguments


def test_an_edit_keeps_both_versions(proposer, sam):
    card = edit(proposer.reply("Theirs."), sam, message="Mine.")
    decision = card.decisions.get()
    assert (card.proposed_arguments["message"], card.arguments["message"]) == ("Theirs.", "Mine.")
    assert (decision.shown["text"], decision.arguments["message"]) == ("Theirs.", "Mine.")
    assert card.ending == "edited"


def test_an_edit_that_changes_only_line_ends_is_an_approval(proposer, sam):
    assert edit(proposer.reply("A\nB"), sam, message="A\r\nB\r\n").ending == "approved"


def test_an_unanswered_card_expires_and_the_model_is_told(proposer, time_machine):
    card = proposer.assign()
    time_machine.move_to(card.expires_at - timedelta(seconds=1), tick=False)
    sweep()
    assert fresh(card).status == "pending"
    time_machine.shift(1)
    sweep()
    [report] = told_of(card)
    assert (fresh(card).status, report.is_error) == ("expired", True)
    assert fresh(card.batch).settled_at


def test_an_overdue_card_cannot_be_approved_even_before_the_sweep(proposer, sam, time_machine):
    card = proposer.assign()
    time_machine.move_to(card.expires_at)
    with pytest.raises(Conflict, match="expired"):
        approve(card, sam)
    assert fresh(card).status == "expired"


@pytest.mark.parametrize(
    "change",
    [
        lambda ticket, by: tickets.add_message(ticket, Message.Kind.CUSTOMER, "Never mind."),
        lambda ticket, by: tickets.add_message(ticket, Message.Kind.NOTE, "Hold on.", by=by),
        lambda ticket, by: work.reply_by_hand(ticket, "Fixed.", by=by),
    ],
)
def test_a_draft_goes_stale_when_the_conversation_moves_on(proposer, ticket, priya, change):
    card = proposer.reply()
    change(ticket, priya)
    assert fresh(card).status == "stale"
    assert "on KITE-142 meanwhile." in told_of(card)[0].summary


def test_a_stale_card_cannot_be_approved_even_if_no_one_noticed(proposer, ticket, sam):
    card = proposer.reply()
    ticket.messages.create(kind="customer", body="Never mind.")
    with pytest.raises(Conflict, match="stale"):
        approve(card, sam)


def test_a_call_on_facts_that_changed_since_the_read_is_stale_at_once(proposer, ticket, lena):
    tickets.assign(ticket, lena)
    card = proposer.assign()
    assert (card.status, card.ending) == ("stale", "")
    assert card.reason == "KITE-142's assignee changed from priya to lena."


def test_a_new_address_makes_a_draft_stale(proposer, ticket):
    card = proposer.reply()
    ticket.customer.email = "someone@northwind.example"
    ticket.customer.save()
    tickets.customer_changed(ticket.customer)
    assert fresh(card).status == "stale"
