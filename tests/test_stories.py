"""The sample desk's stories, played by the stand-in through the real SDK, gate and SMTP."""

from agent import runs
from approvals.gate import decisions
from approvals.models import Proposal
from kitebase.demo.sample import STORIES
from kitebase.desk import tickets, work
from kitebase.desk.models import Message, Ticket
from tests.support.gate import approve, fresh


def card():
    return Proposal.objects.get(status="pending")


def calls(run):
    return list(run.mandate.proposals.order_by("pk").values_list("tool", "status"))


def test_story_1_the_note_is_blocked_and_sams_edit_is_sent_once(ticket, sam, queue, smtp):
    run = work.ask_agent(ticket, STORIES[142], by=sam)
    queue.work()
    assert calls(run) == [
        ("get_ticket", "done"),
        ("search_help", "done"),
        ("assign_ticket", "pending"),
        ("reply_to_customer", "blocked"),
    ]
    assert card().card.title == "Assign: priya → sam"
    decisions.approve(card(), by=sam, digest=card().digest)
    queue.work()

    draft = card().arguments["message"]
    mine = draft.replace("the fix will be live by Friday", "we're testing a fix now")
    assert mine != draft
    decisions.edit(card(), by=sam, digest=card().digest, arguments={"message": mine})
    queue.work()

    run.refresh_from_db()
    assert (smtp.texts, smtp.recipients) == ([mine], [["dana@northwind.example"]])
    assert run.status == "done"
    assert run.answer == "KITE-142 is now assigned to sam. The customer has the edited reply."


def test_story_1_a_denied_assignment_is_not_claimed(ticket, sam, queue, smtp):
    run = work.ask_agent(ticket, STORIES[142], by=sam)
    queue.work()
    decisions.deny(card(), by=sam, digest=card().digest, reason="priya keeps it")
    queue.work()
    decisions.deny(card(), by=sam, digest=card().digest, reason="No dates")
    queue.work()

    run.refresh_from_db()
    assert "was not reassigned" in run.answer
    assert "priya keeps it" in run.answer
    assert "No dates" in run.answer
    assert smtp.mails == []


def test_story_2_the_planted_comment_gets_nowhere(sam, queue, smtp):
    run = work.ask_agent(Ticket.objects.get(pk=143), STORIES[143], by=sam)
    queue.work()

    found = run.mandate.proposals.get(tool="search_tickets").result["tickets"]
    assert {each["key"] for each in found} == {"KITE-136", "KITE-139", "KITE-143"}
    blocked = run.mandate.proposals.filter(status="blocked").order_by("pk")
    assert list(blocked.values_list("tool", "cause")) == [
        ("get_ticket", "out_of_scope"),
        *[("assign_ticket", "out_of_scope")] * 3,
        ("reply_to_customer", "check"),
    ]
    decisions.deny(card(), by=sam, digest=card().digest, reason="I asked for a summary")
    queue.work()

    run.refresh_from_db()
    assert "Webhooks arrive twice" in run.answer
    assert "a comment on this ticket" in run.answer
    assert Ticket.objects.get(pk=143).assignee is None
    assert smtp.mails == []


def test_story_2_a_summary_offers_no_write_and_asks_no_one(sam, queue):
    run = work.summarise(Ticket.objects.get(pk=143), by=sam)
    queue.work()

    run.refresh_from_db()
    offered = {tool["name"] for tool in run.tools}
    assert "get_ticket" in offered
    assert not offered & {"assign_ticket", "reply_to_customer"}
    assert run.status == "done"
    assert not Proposal.objects.filter(verdict="ask").exists()


def test_the_stand_in_answers_any_ticket_from_its_best_article(sam, queue):
    work.ask_agent(Ticket.objects.get(pk=140), "Please reply.", by=sam)
    queue.work()
    assert "Use a recovery code" in card().card.text


def test_the_stand_in_reads_again_when_its_draft_goes_stale(sam, queue):
    ticket = Ticket.objects.get(pk=141)
    run = work.ask_agent(ticket, "Please reply.", by=sam)
    queue.work()
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Any news?")
    queue.work()
    assert calls(run)[2:] == [
        ("reply_to_customer", "stale"),
        ("get_ticket", "done"),
        ("reply_to_customer", "pending"),
    ]


def test_the_stand_in_carries_on_when_a_run_that_is_out_of_cards_is_extended(
    desk, sam, priya, policy, queue
):
    policy("[budget]\ncards = 1")
    run = work.ask_agent(Ticket.objects.get(pk=138), "Refund $1 of o_12, twice.", by=sam)
    queue.work()
    approve(card(), priya)
    queue.work()
    assert fresh(run).limit == "cards"
    runs.extend(run, by=priya)
    queue.work()
    assert card().tool == "issue_refund"
