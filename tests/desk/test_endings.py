"""What a reply carries for afterwards, and what the policy makes of it."""

from datetime import timedelta

import pytest
from django.http import QueryDict
from django.utils import timezone

from approvals.autonomy import incidents
from approvals.autonomy.replay import first_verdict, replay
from approvals.gate import decisions, policy_changes, stop_switch
from approvals.gate.assessment import call_for
from approvals.models import Proposal
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Invalid, Refusal
from approvals.views.forms import EditorForm, cleaned
from kitebase.desk import fields, tickets, work
from kitebase.desk.models import Message, Ticket
from tests.support.gate import Proposer, approve, deny, edit, fresh
from tests.support.smtp import HANG_UP


def rule(tool, verdict, when="true", more=""):
    name = f"{tool}-{verdict}"
    keys = f'name = "{name}"\ntool = "{tool}"\nverdict = "{verdict}"\nwhen = "{when}"'
    return f"[[rule]]\n{keys}\n{more}\n"


REPLIES_RUN = rule("reply_to_customer", "run")
SOLVING_RUNS = rule("set_status", "run", "status == 'solved'")


@pytest.fixture
def asked(desk, smtp):
    """Unassigned, and with no note that would make its replies ask."""
    return tickets.open_ticket(subject="Hello", body="How?", customer_email="ann@fern.example")


def draft(ticket, by, proposer=None, **ending):
    proposer = proposer or Proposer(ticket, by, tools=["get_ticket", "reply_to_customer"])
    return proposer.call("reply_to_customer", ticket_id=ticket.key, message="Like so.", **ending)


def changes(ticket):
    return [(each.field, each.value, str(each.by or "")) for each in ticket.changes.all()]


def test_one_approval_sends_takes_and_solves(asked, sam, priya, queue, smtp):
    card = draft(asked, priya, then="solve")
    assert (card.card.lines["Then"], call_for(card).approve_label) == ("Solve", "Send and solve")
    approve(card, sam)
    assert (fresh(asked).assignee, fresh(asked).status) == (sam, "open")
    queue.work()
    solved = fresh(asked)
    assert (solved.status, solved.solved_by, solved.needs_reply) == ("solved", sam, False)
    assert changes(asked) == [("assignee", "sam", "sam"), ("status", "solved", "sam")]
    assert smtp.texts == ["Like so."]


def test_a_reply_with_no_ending_is_stored_as_it_always_was(asked, sam):
    card = draft(asked, sam, then="keep_open", wait_days=9)
    assert (set(card.arguments), "Then" in card.card.lines) == ({"ticket_id", "message"}, False)


@pytest.mark.parametrize("days", [0, 31, "soon"])
def test_a_wait_has_a_range(asked, sam, days):
    assert draft(asked, sam, then="wait", wait_days=days).cause == "bad_arguments"


def test_a_post_without_the_ending_keeps_the_drafts_own(asked, sam):
    call = call_for(draft(asked, sam, then="wait", wait_days=7))
    posted = cleaned(EditorForm(call, QueryDict("edit-message=Otherwise.")))
    assert (posted["then"], posted["wait_days"], [*posted][-1]) == ("wait", 7, "message")
    assert call.variants() == {
        "keep_open": ("Send", {"then": "keep_open"}),
        "solve": ("Send and solve", {"then": "solve"}),
    }


def test_a_reply_by_hand_waits_its_days_whatever_the_rules(asked, sam, policy, queue):
    policy(rule("set_status", "block"))
    work.reply_by_hand(asked, "Which one?", by=sam, then="wait", wait_days=5)
    queue.work()
    waiting = fresh(asked)
    assert (waiting.status, waiting.assignee) == ("pending", sam)
    assert round((waiting.wait_until - timezone.now()) / timedelta(days=1), 2) == 5
    with pytest.raises(Refusal, match="same reply already"):
        work.reply_by_hand(asked, "Which one?", by=sam, then="solve")


def test_no_one_takes_a_colleagues_ticket_nor_any_if_they_take_none(asked, sam, priya, admin):
    work.reply_by_hand(asked, "One.", by=admin)
    assert fresh(asked).assignee is None
    work.reply_by_hand(asked, "Two.", by=priya)
    work.reply_by_hand(asked, "Three.", by=sam)
    assert fresh(asked).assignee == priya


def test_taking_the_ticket_does_not_undo_the_replys_own_verdict(asked, sam, policy, queue):
    policy(rule("reply_to_customer", "ask", "ticket_assignee == 'sam'", 'approvers = "manager"'))
    card = approve(draft(asked, sam), sam)
    queue.work()
    assert fresh(card).status == "done"


def test_nothing_follows_a_mail_that_is_refused(asked, sam, queue, smtp):
    smtp.answers = ["550 No."]
    approve(draft(asked, sam, then="solve"), sam)
    queue.work()
    assert (fresh(asked).status, fresh(asked).needs_reply) == ("open", True)


@pytest.mark.parametrize(
    ("meanwhile", "happened", "status"),
    [
        ("", True, "pending"),
        ("", False, "open"),
        ("writes", True, "open"),
        ("solves", True, "solved"),
    ],
)
def test_an_unknown_fate_has_its_ending_once_settled_unless_it_is_overtaken(
    asked, sam, queue, smtp, meanwhile, happened, status
):
    smtp.answers = [HANG_UP]
    card = approve(draft(asked, sam, then="wait"), sam)
    queue.work()
    assert fresh(asked).status == "open"
    if meanwhile == "writes":
        tickets.add_message(asked, Message.Kind.CUSTOMER, "Hello?")
    if meanwhile == "solves":
        fields.set_status(asked, Ticket.Status.SOLVED, by=sam)
    decisions.settle(card, by=sam, happened=happened)
    assert (fresh(asked).status, fresh(asked).needs_reply) == (status, status == "open")


@pytest.mark.parametrize(
    ("rules", "then", "verdict"),
    [
        (REPLIES_RUN, "keep_open", ("run", "rule", "reviewer", 1)),
        (REPLIES_RUN, "solve", ("ask", "sequel", "reviewer", 1)),
        (REPLIES_RUN + SOLVING_RUNS, "solve", ("run", "rule", "reviewer", 1)),
        (REPLIES_RUN + SOLVING_RUNS, "wait", ("ask", "sequel", "reviewer", 1)),
        (SOLVING_RUNS, "solve", ("ask", "risk", "reviewer", 1)),
        (
            f"[tools.set_status]\nmax_per_run = 0\n{REPLIES_RUN}{SOLVING_RUNS}",
            "solve",
            ("ask", "sequel", "reviewer", 1),
        ),
        (
            rule("reply_to_customer", "ask", more="approvals = 2")
            + rule("set_status", "ask", more='approvers = "manager"'),
            "wait",
            ("ask", "rule", "manager", 2),
        ),
        (
            rule("set_status", "block", "status == 'solved'"),
            "solve",
            ("block", "rule", "reviewer", 1),
        ),
        (rule("set_status", "block", "status == 'solved'"), "wait", ("ask", "risk", "reviewer", 1)),
        (
            rule("reply_to_customer", "run", "then == 'keep_open' and wait_days == 3"),
            "keep_open",
            ("run", "rule", "reviewer", 1),
        ),
    ],
)
def test_an_ending_meets_the_rules_of_its_status_and_replay_agrees(
    asked, sam, policy, rules, then, verdict
):
    policy(rules)
    call = draft(asked, sam, then=then)
    assert (call.verdict, call.cause, call.approvers, call.approvals_needed) == verdict
    again = first_verdict(call, current_policy())
    assert (again.ruling, again.cause, again.approvers, again.approvals) == verdict


def test_a_mode_that_accepts_writes_lets_an_ending_run(asked, sam, policy, queue):
    policy(REPLIES_RUN)
    draft(asked, sam, Proposer(asked, sam, mode="accept_writes"), then="solve")
    queue.work()
    assert changes(asked) == [("status", "solved", "")]


@pytest.mark.parametrize("objection", ["incident", "stop", "denial"])
def test_an_ending_asks_where_its_tool_would_be_held(asked, sam, policy, objection):
    policy(REPLIES_RUN + SOLVING_RUNS)
    proposer = Proposer(asked, sam)
    if objection == "stop":
        stop_switch.stop("set_status", by=sam)
    elif objection == "incident":
        solved = proposer.call("set_status", ticket_id=asked.key, status="solved")
        incidents.report(solved, by=sam, description="Too soon.")
    else:
        deny(proposer.call("set_status", ticket_id=asked.key, status="closed"), sam)
        type(proposer.mandate).objects.update(read_private=False)
    card = draft(asked, sam, proposer, then="solve")
    assert (card.verdict, card.cause) == (
        "ask",
        "suspended" if objection == "incident" else "sequel",
    )


def test_a_new_rule_on_the_status_reaches_waiting_drafts_and_edits(asked, sam, priya, policy):
    solving, plain = draft(asked, sam, then="solve"), draft(asked, priya)
    policy(rule("set_status", "block"))
    assert (fresh(solving).status, fresh(plain).status) == ("blocked", "pending")
    with pytest.raises(Invalid, match="also does what set_status does"):
        edit(plain, sam, then="solve")


@pytest.mark.parametrize(("words", "way"), [("Like so.", "approved"), ("Not so.", "edited")])
def test_to_change_only_the_ending_is_no_objection_to_the_words(asked, sam, words, way):
    card = edit(draft(asked, sam, then="solve"), sam, then="keep_open", message=words)
    assert (card.ending, fresh(card).tally.way) == (way, way)
    loose = policy_changes.check(f"format = 1\n{REPLIES_RUN}{SOLVING_RUNS}")
    assert [slip.proposal for slip in replay(loose).let_through] == [card.pk]


def test_replay_reads_a_call_from_before_there_were_topics(asked, sam):
    card = draft(asked, sam)
    for name in ("priority", "topic", "topic_is_confirmed", "quotes_published_help"):
        del card.first_case["facts"][name]
    Proposal.objects.filter(pk=card.pk).update(first_case=card.first_case)
    rules = rule("reply_to_customer", "run", "not topic_is_confirmed and then == 'keep_open'")
    assert replay(policy_changes.check(f"format = 1\n{rules}")).cards_saved == 1


@pytest.mark.parametrize("road", ["a person", "another run"])
def test_a_waiting_draft_goes_stale_when_its_ticket_is_closed(asked, sam, priya, road):
    card = draft(asked, sam)
    if road == "a person":
        fields.set_status(asked, Ticket.Status.CLOSED, by=priya)
    else:
        other = Proposer(asked, priya, mode="accept_writes")
        other.call("set_status", ticket_id=asked.key, status="closed")
    assert (fresh(card).status, fresh(card).reason) == ("stale", f"{asked} was closed meanwhile.")


def test_closing_stops_neither_the_runs_own_reply_nor_one_on_its_way(asked, sam, queue, smtp):
    closing, reply = Proposer(asked, sam).turn(
        ("set_status", {"ticket_id": asked.key, "status": "closed"}),
        ("reply_to_customer", {"ticket_id": asked.key, "message": "Goodbye."}),
    )
    approve(closing, sam)
    approve(reply, sam)
    queue.work()
    fields.set_status(asked, Ticket.Status.OPEN, by=sam)
    approve(draft(asked, sam, then="wait"), sam)
    fields.set_status(asked, Ticket.Status.CLOSED, by=sam)
    queue.work()
    assert (smtp.texts, fresh(asked).status) == (["Goodbye.", "Like so."], "closed")
