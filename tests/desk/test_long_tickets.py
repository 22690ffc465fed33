"""A long ticket's outgoing check holds no lock, and still has the last word."""

import pytest
from django.db import connection

from approvals.models import AuditEvent, Proposal
from approvals.plumbing.errors import Conflict, Invalid
from approvals.plumbing.slow_work import MAX_RESTARTS
from kitebase.desk import audience, tickets, work
from kitebase.desk.models import Message
from tests.agent.steps import READ, REPLY, WORDS, cards
from tests.support.claude import calls, says
from tests.support.gate import Proposer, approve, assignment, edit, fresh, reply

LEAK = "It was the SAML certificate we rotated on 9 September."


class Checks:
    """Notes of each check whether a transaction was open, and lets a test act meanwhile."""

    def __init__(self, check):
        self.check, self.locked, self.meanwhile = check, [], lambda: None

    def __call__(self, text, audience):
        self.locked.append(connection.in_atomic_block)
        self.meanwhile()
        return self.check(text, audience)

    def taken(self):
        taken, self.locked = self.locked, []
        return taken


@pytest.fixture
def checks(ticket, monkeypatch):
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Here is our log. " * 2_000)
    monkeypatch.setattr(audience, "check_outgoing", checks := Checks(audience.check_outgoing))
    return checks


def test_a_reply_is_drafted_approved_and_sent_with_no_check_under_the_lock(
    checks, claude, ticket, sam, queue, smtp
):
    claude.script(calls(READ), calls(REPLY), says("Sent."))
    run = work.ask_agent(ticket, "Reply.", by=sam)
    queue.work()
    [card] = cards()
    assert checks.taken() == [False]
    approve(card, sam)
    assert checks.taken() == [False]
    queue.work()
    assert checks.taken() == [False]
    assert [WORDS in text for text in smtp.texts] == [True]
    assert (fresh(run).status, fresh(run).steps, run.turns.count()) == ("done", 3, 6)
    assert (card.decisions.count(), Proposal.objects.filter(tool=card.tool).count()) == (1, 1)
    assert AuditEvent.objects.filter(proposal=card, action="proposal.made").count() == 1


def test_an_edit_and_a_teammates_own_reply_are_checked_there_too(checks, ticket, sam):
    card = Proposer(ticket, sam).reply()
    checks.taken()
    with pytest.raises(Invalid, match="It repeats internal note"):
        edit(card, sam, message=LEAK)
    with pytest.raises(Invalid, match="It repeats internal note"):
        work.reply_by_hand(ticket, LEAK, by=sam)
    assert work.reply_by_hand(ticket, "We are on it.", by=sam).status == "approved"
    assert set(checks.taken()) == {False}


def test_so_is_a_reply_that_waited_for_a_write(checks, ticket, sam):
    write, waiting = Proposer(ticket, sam).turn(assignment(), reply())
    approve(waiting, sam)
    checks.taken()
    approve(write, sam)
    assert (checks.taken(), bool(fresh(waiting).started_at)) == ([False], True)


def test_a_note_that_becomes_private_during_the_check_still_blocks(checks, ticket, sam, smtp):
    note = ticket.messages.get(kind="note")
    tickets.share_note(note, True, by=sam)
    card = Proposer(ticket, sam).reply(LEAK)
    checks.meanwhile = lambda: Message.objects.filter(pk=note.pk).update(shareable=False)
    with pytest.raises(Conflict):
        approve(card, sam)
    assert (fresh(card).status, fresh(card).cause) == ("blocked", "check")


def test_a_check_that_fails_there_blocks(checks, ticket, sam):
    checks.meanwhile = lambda: 1 / 0
    with pytest.raises(Invalid, match="A safety check could not run"):
        work.reply_by_hand(ticket, "We are on it.", by=sam)


def test_a_ticket_that_never_stops_changing_is_checked_under_the_lock_at_last(checks, ticket, sam):
    checks.meanwhile = lambda: ticket.messages.create(kind="customer", body="And another thing.")
    assert work.reply_by_hand(ticket, "We are on it.", by=sam).status == "approved"
    assert checks.taken().index(True) == MAX_RESTARTS
