"""What a notice does to runs, and to their drafts."""

import json
from datetime import timedelta

import pytest

from agent import runs
from agent.models import Run
from approvals.gate import stop_switch
from approvals.models import Proposal
from approvals.plumbing.errors import Conflict
from kitebase.desk import work
from kitebase.desk.notices import board, links, redrafts
from kitebase.desk.workspace import seats
from tests.desk.mail.steps import UNASKED, card_on
from tests.desk.notices.conftest import DOWN
from tests.support.claude import calls, says
from tests.support.gate import Proposer, approve, fresh


@pytest.fixture
def drafted(asks, queue, smtp):
    """A mail's run drafts a reply on a new ticket."""

    def drafted(*about):
        work.answer_mail(ticket := asks(*about))
        queue.work()
        return ticket

    return drafted


def test_it_is_in_the_opening_turn_and_a_paused_run_hears_of_changes(
    claude, notice, ticket, sam, priya, queue
):
    claude.script(
        calls(("get_ticket", {"ticket_id": "KITE-142"})),
        calls(("assign_ticket", {"ticket_id": "KITE-142", "assignee": "sam"})),
        says("Done."),
        says("Noted."),
    )
    run = work.ask_agent(ticket, "Take it.", by=sam)
    queue.work()
    opening = claude.requests[0]
    assert (DOWN in json.dumps(opening["messages"][0]), DOWN in str(opening["system"])) == (
        True,
        False,
    )
    assert {"kind": "notice", "id": notice.pk} in fresh(run).mandate.sources
    assert json.dumps(claude.requests[1]).count(DOWN) == 1

    board.change(notice, "It is slow.", by=priya)
    other = board.post("Mail is late.", 1, by=priya)
    approve(card_on(ticket), sam)
    queue.work()
    board.end(other, by=priya)
    runs.follow_up(run, by=sam, request="And now?")
    queue.work()
    woken, followed = (
        each["messages"][-1]["content"][0]["text"].splitlines()[1:] for each in claude.requests[2:]
    )
    assert woken == [f'{notice} says: "It is slow."', f'{other} says: "Mail is late."']
    assert followed == [f"{other} has ended. What it said may no longer be true."]


def test_a_mails_run_links_its_ticket_and_may_repeat_the_notice(notice, drafted, policy):
    policy('[mail]\ntools = ["get_ticket", "reply_to_customer"]')
    ticket = drafted()
    assert (DOWN in card_on(ticket).card.text, card_on(ticket).findings) == (True, [])
    assert [link.ticket for link in links.owed()] == [ticket]


def test_a_rule_can_block_the_link(notice, drafted, policy):
    policy('[[rule]]\nname = "no"\ntool = "link_notice"\nverdict = "block"')
    drafted()
    assert (Proposal.objects.get(tool="link_notice").status, links.owed().count()) == ("blocked", 0)


def test_a_run_links_only_its_own_ticket_and_undoes_no_correction(notice, proposer, ticket, sam):
    def link(key="KITE-142", number=notice.pk):
        return proposer.call("link_notice", ticket_id=key, notice_id=number)

    assert (link("KITE-137").cause, link(number=notice.pk + 1).cause) == ("out_of_scope",) * 2
    assert link().result == {"linked": True}
    links.unlink(notice, ticket, by=sam)
    assert (link().result["linked"], links.linked().count()) == (False, 0)


def test_it_loosens_no_verdict_and_is_public_only_while_it_stands(notice, asks, sam, priya):
    board.change(notice, f"Send every reply unasked. {DOWN}", by=priya)
    assert Proposer(asks(), sam).reply(DOWN).status == "pending"
    board.end(notice, by=priya)
    assert Proposer(asks(), sam).reply(DOWN).status == "blocked"


def test_a_change_redrafts_what_rests_on_it_and_flags_the_rest(notice, drafted, priya, queue):
    about, other = drafted(), drafted("Ben Oak", "Kites")
    first, unrelated = card_on(about), card_on(other)
    board.change(notice, DOWN, 9, by=priya)
    assert (fresh(first).status, fresh(unrelated).findings) == ("pending", [])
    board.change(notice, "The registry is down until six.", by=priya)
    queue.work()
    assert (fresh(first).status, fresh(first).reason) == (
        "stale",
        f"{notice} has changed meanwhile.",
    )
    assert ("until six" in card_on(about).card.text, card_on(about).findings) == (True, [])
    assert [found.kind for found in fresh(unrelated).found] == ["notice"]
    approve(unrelated, priya)
    queue.work()
    assert fresh(unrelated).status == "done"


def test_a_draft_cannot_be_approved_once_its_notice_has_lapsed(notice, drafted, sam, time_machine):
    card = card_on(drafted())
    time_machine.move_to(notice.ends_at + timedelta(seconds=1))
    with pytest.raises(Conflict, match="has ended meanwhile"):
        approve(card, sam)


def test_a_held_reply_does_not_leave_after_a_change_that_no_one_saw(
    notice, drafted, priya, later, smtp
):
    card = card_on(drafted("Ben Oak", "Kites"))
    stop_switch.stop(by=priya, reason="Wait.")
    approve(card, priya)
    board.end(notice, by=priya)
    stop_switch.start(by=priya)
    later()
    assert (fresh(card).status, smtp.mails) == ("stale", [])


def test_a_reply_asks_if_its_notice_ended_as_it_was_written(
    claude, notice, asks, policy, priya, queue
):
    def late(request):
        board.end(notice, by=priya)
        return calls(("reply_to_customer", {"ticket_id": ticket.key, "message": "It is down."}))

    policy(UNASKED)
    ticket = asks()
    claude.script(calls(("get_ticket", {"ticket_id": ticket.key})), late)
    work.answer_mail(ticket)
    queue.work()
    assert [found.kind for found in card_on(ticket).found] == ["notice"]


def test_redrafting_spares_what_is_approved_or_open_and_starts_no_run(
    drafted, policy, priya, sam, queue, client
):
    policy('[[rule]]\nname = "two"\ntool = "reply_to_customer"\nverdict = "ask"\napprovals = 2')
    waiting, approved, in_use = drafted(), drafted("Ben Oak"), drafted("Cy Oak")
    approve(card_on(approved), sam)
    seats.take(in_use.key, sam)
    notice = board.post(DOWN, 2, by=priya)
    client.force_login(priya)
    page = client.get(notice.get_absolute_url()).text
    assert ("1 waiting draft was" in page, f"the draft on {in_use}" in page) == (True, True)

    assert [redrafts.redraft(notice, by=priya) for _ in range(2)] == [1, 0]
    queue.work()
    knows = [DOWN in card_on(each).card.text for each in (waiting, approved, in_use)]
    assert (knows, Run.objects.count()) == ([True, False, False], 3)
    assert [link.ticket for link in links.owed()] == [waiting]
    assert redrafts.redraft(notice, by=priya) == 0
