"""Each mode, and cancelling, from the request to the mail server."""

import pytest

from agent import runs
from approvals.models import Proposal, User
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.policy.terms import Mode
from kitebase.desk import work
from kitebase.desk.models import Ticket
from tests.support.claude import calls, results_in, says
from tests.support.gate import approve, assignment, deny, fresh, reply

KEY = "KITE-138"
READ = calls(("get_ticket", {"ticket_id": KEY}), ("get_orders", {}))
REFUND = ("issue_refund", {"order_id": "o_12", "amount": 84, "reason": "Damaged."})


@pytest.fixture
def ticket(desk):
    """A ticket with no note on it."""
    return Ticket.objects.get(pk=138)


def statuses(run):
    return list(
        run.mandate.proposals.exclude(risk="read").order_by("pk").values_list("status", flat=True)
    )


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (Mode.READ_ONLY, ["blocked", "blocked", "blocked"]),
        (Mode.ASK, ["pending", "pending", "pending"]),
        (Mode.ACCEPT_WRITES, ["done", "pending", "pending"]),
        (Mode.UNATTENDED, ["done", "done", "pending"]),
    ],
)
def test_a_mode_decides_what_runs_unasked(play, policy, smtp, mode, expected):
    policy("allow_unattended = true")
    ending = [says("I may only read.")] if mode is Mode.READ_ONLY else []
    run = play(
        READ, calls(assignment("lena", KEY), reply("Sorry.", KEY), REFUND), *ending, mode=mode
    )
    assert statuses(run) == expected
    assert len(smtp.mails) == (mode is Mode.UNATTENDED)


def test_unattended_needs_the_policys_leave(ticket, sam):
    with pytest.raises(Invalid, match="allow_unattended"):
        work.ask_agent(ticket, "Go.", by=sam, mode=Mode.UNATTENDED)


@pytest.mark.parametrize(
    "look", [("search_help", {"query": "escalate outage"}), ("get_ticket", {"ticket_id": KEY})]
)
def test_an_unattended_reply_asks_once_the_run_has_read_something_private(
    play, policy, ticket, look
):
    policy("allow_unattended = true")
    if look[0] == "get_ticket":
        ticket.messages.create(kind="note", body="A chancer.")
    play(READ, calls(look), calls(reply("Sorry.", KEY)), mode=Mode.UNATTENDED)
    assert Proposal.objects.get(status="pending").cause == "read_private"


def test_so_does_one_after_a_reviewers_words(play, policy, priya, queue, claude):
    policy("allow_unattended = true")
    play(READ, calls(REFUND), mode=Mode.UNATTENDED)
    claude.script(calls(reply("No.", KEY)))
    deny(Proposal.objects.get(status="pending"), priya, "They always try this.")
    queue.work()
    assert Proposal.objects.get(status="pending").cause == "read_private"


def test_the_ticket_page_sets_the_mode_and_narrows_the_tools(client, sam, ticket):
    client.force_login(sam)
    form = {"request": "Go.", "mode": "accept_writes", "without": ["issue_refund"]}
    run = client.get(client.post(f"/tickets/{KEY}/ask/", form).url).context["run"]
    assert run.mandate.mode == "accept_writes"
    assert {"issue_refund", "get_orders"} & {tool["name"] for tool in run.tools} == {"get_orders"}
    assert client.post(f"/tickets/{KEY}/ask/", form | {"mode": "unattended"}).status_code == 422


def test_a_denied_call_that_comes_back_closes_its_tool(play, sam, queue, claude):
    run = play(READ, calls(reply("We will refund you in full today.", KEY)))
    claude.script(
        calls(reply("We will refund you, in full, today!", KEY)),
        calls(reply("Something else entirely.", KEY)),
        says("I could not reply."),
    )
    deny(Proposal.objects.get(status="pending"), sam)
    queue.work()
    assert statuses(run) == ["denied", "blocked", "blocked"]
    assert "closed for this run" in results_in(claude.requests[-1])[0]["content"]


def test_cancelling_ends_cards_and_approved_calls_that_are_not_under_way(play, sam, queue, smtp):
    run = play(READ, calls(reply("Sorry.", KEY), assignment("lena", KEY)))
    mail, write = Proposal.objects.filter(status="pending").order_by("pk")
    approve(mail, sam)
    runs.cancel(run, by=sam)
    queue.work()
    assert (fresh(run).status, statuses(run), smtp.mails) == ("cancelled", ["cancelled"] * 2, [])
    with pytest.raises(Conflict, match="cancelled"):
        approve(write, sam)


def test_a_response_that_arrives_after_cancelling_is_paid_for_and_not_acted_on(start, sam, queue):
    def cancel_meanwhile(request):
        runs.cancel(fresh(run), by=sam)
        return READ

    run = start(cancel_meanwhile)
    queue.work()
    assert (fresh(run).status, Proposal.objects.count()) == ("cancelled", 0)
    assert fresh(run.mandate).cost_micros > 0


def test_only_the_requester_or_a_manager_cancels(play, priya):
    run = play(READ, calls(REFUND))
    with pytest.raises(NoAuthority):
        runs.cancel(run, by=User.objects.create_user("kim"))
    assert fresh(run).status == "waiting"
    runs.cancel(run, by=priya)
    assert fresh(run).status == "cancelled"
