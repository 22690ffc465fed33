"""Questions, checkpoints, plans, drafts that are sent back, and follow-ups."""

import pytest

from agent import runs
from approvals.audit.verification import verify
from approvals.autonomy.evidence import gather
from approvals.gate import decisions
from approvals.metrics.figures import measure
from approvals.metrics.selection import Selection
from approvals.models import FollowUp
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.policy.terms import Mode
from approvals.tools import NoEffect
from kitebase.desk.mail import outbound
from kitebase.models import Token
from tests.agent.steps import ASSIGN, READ, REPLY, approve, cards
from tests.support.claude import calls, says
from tests.support.gate import Proposer, assignment, deny, edit, fresh

QUESTION = ("ask_teammate", {"question": "Who takes it?", "options": ["Sam", "Lena"]})
CHECKPOINT = ("checkpoint", {"summary": "It is the SSO fault. I will assign it."})
PLAN = ("propose_plan", {"plan": "1. Assign it."})
NOTE = ("add_note", {"ticket_id": "KITE-142", "note": "Seen."})
DAY = 24 * 3_600
ALL_RUNS = "".join(
    f'[[rule]]\nname = "{tool}"\ntool = "{tool}"\nverdict = "run"\n'
    for tool in ("assign_ticket", "add_note", "checkpoint", "propose_plan", "ask_teammate")
)


def say(service, by, words):
    [card] = cards()
    return service(card, by=by, digest=card.digest, reason=words)


def outcomes(run):
    """Of all but its reads: the cause of a block, and otherwise the status."""
    made = run.mandate.proposals.exclude(risk="read").order_by("pk")
    return [each.cause if each.status == "blocked" else each.status for each in made]


def last_result(claude):
    return claude.requests[-1]["messages"][-1]["content"][-1]["content"]


def test_a_question_pauses_the_run_until_it_is_answered(play, carry_on, claude, sam):
    run = play(calls(QUESTION), says("Thanks."))
    assert (run.status, cards()[0].card.options) == ("waiting", ["Sam", "Lena"])
    for wrong in (decisions.approve, decisions.revise):
        with pytest.raises(Invalid, match="answer, deny"):
            say(wrong, sam, "Lena")
    with pytest.raises(Invalid, match="empty"):
        say(decisions.answer, sam, " ")
    say(decisions.answer, sam, "Lena, on +1 415 555 0142")
    carry_on(run)
    assert (run.status, last_result(claude)) == ("done", "Done. sam said: Lena, on [phone number]")
    assert fresh(run.mandate).read_private


def test_an_action_is_not_approved_by_answering_it(proposer, sam):
    proposer.assign()
    with pytest.raises(Invalid):
        say(decisions.answer, sam, "Yes")


def test_an_unanswered_question_expires_and_the_run_ends_with_nothing_changed(
    play, carry_on, policy
):
    policy(ALL_RUNS)
    run = play(calls(READ), calls(QUESTION, NOTE), calls(ASSIGN, QUESTION), says("I stopped."))
    carry_on(run, after=DAY)
    assert (run.status, outcomes(run)) == ("done", ["expired", "too_soon", "stopped", "stopped"])


@pytest.mark.parametrize(
    ("options", "first"), [({"mode": Mode.PLAN}, PLAN), ({"checkpoint": True}, CHECKPOINT)]
)
def test_a_model_that_ignores_what_must_come_first_gets_no_write_through(
    play, carry_on, claude, policy, sam, ticket, options, first
):
    policy(ALL_RUNS)
    steps = calls(READ), calls(ASSIGN, REPLY), calls(NOTE, first, ASSIGN), calls(ASSIGN, REPLY)
    run = play(*steps, tools=["get_ticket", ASSIGN[0], REPLY[0], NOTE[0]], **options)
    assert outcomes(run) == ["too_soon", "too_soon", "too_soon", "pending", "too_soon"]
    assert {tool["name"] for tool in claude.requests[0]["tools"]} >= {first[0], ASSIGN[0]}
    assert fresh(ticket).assignee != sam
    approve(sam)
    carry_on(run)
    assert outcomes(run)[-2:] == ["done", "pending"]


def test_a_plan_is_offered_only_in_its_mode(proposer):
    assert proposer.turn(PLAN)[0].cause == "not_granted"


def test_a_card_shows_the_plan_as_it_was_agreed(ticket, sam, client):
    agent = Proposer(ticket, sam, mode="plan")
    edit(agent.turn(PLAN)[0], sam, plan="1. Give it to <b>Lena</b>.")
    card = agent.assign()
    client.force_login(sam)
    assert card.status == "pending"
    assert "1. Give it to &lt;b&gt;Lena" in client.get(card.get_absolute_url()).text
    approve(sam)
    deny(agent.turn(("propose_plan", {"plan": "Something wholly different."}))[0], sam)
    assert agent.assign("lena").cause == "too_soon"


def test_a_redirected_run_must_check_in_again(proposer, sam):
    proposer.turn(CHECKPOINT)
    say(decisions.revise, sam, "Give it to Lena.")
    assert proposer.assign().cause == "too_soon"
    proposer.turn(CHECKPOINT)
    approve(sam)
    assert proposer.assign().status == "pending"


def test_stopping_at_a_checkpoint_stops_every_action(proposer, sam):
    waiting, checkpoint = proposer.turn(assignment(), CHECKPOINT)
    deny(checkpoint, sam, "Leave it.")
    assert (fresh(waiting).status, proposer.assign("lena").cause) == ("cancelled", "stopped")


def test_a_redirection_is_not_undone_by_a_second_checkpoint_of_the_same_turn(proposer, sam):
    first, _ = proposer.turn(CHECKPOINT, CHECKPOINT)
    decisions.revise(first, by=sam, digest=first.digest, reason="Give it to Lena.")
    approve(sam)
    assert proposer.assign().cause == "too_soon"


def test_stopping_at_a_checkpoint_stops_a_reply_that_has_not_left(proposer, sam, smtp, later):
    reply, checkpoint = proposer.turn(REPLY, CHECKPOINT)
    decisions.approve(reply, by=sam, digest=reply.digest)
    deny(checkpoint, sam, "Leave it.")
    later()
    assert (fresh(reply).status, smtp.texts) == ("cancelled", [])


def test_a_reply_that_is_refused_as_the_run_is_stopped_is_not_tried_again(
    proposer, sam, smtp, later, monkeypatch
):
    def refuse(*_):
        monkeypatch.undo()
        deny(checkpoint, sam, "Leave it.")
        raise NoEffect("The server is busy.", retry=True)

    reply, checkpoint = proposer.turn(REPLY, CHECKPOINT)
    monkeypatch.setattr(outbound, "send", refuse)
    decisions.approve(reply, by=sam, digest=reply.digest)
    later()
    later()
    assert (fresh(reply).cause, smtp.texts) == ("stopped", [])


def test_a_draft_that_is_sent_back_closes_no_tool_and_the_budget_bounds_the_rounds(
    play, carry_on, claude, policy, sam
):
    policy("budget.cards = 2")
    run = play(calls(READ), calls(REPLY), calls(REPLY), calls(REPLY))
    with pytest.raises(Invalid, match="what should change"):
        say(decisions.revise, sam, "")
    say(decisions.revise, sam, "Be warmer.")
    carry_on(run)
    assert last_result(claude).startswith("Sent back by sam")
    assert last_result(claude).endswith("Be warmer.")
    assert [flag.message for flag in cards()[0].found] == [
        "This is the same as a draft that was sent back."
    ]
    say(decisions.revise, sam, "Warmer!")
    carry_on(run)
    assert (outcomes(run), run.limit) == (["denied", "denied", "over_budget"], "cards")


def test_the_next_draft_asks_whatever_rule_fits_it(proposer, policy, sam):
    proposer.assign()
    say(decisions.revise, sam, "Someone else.")
    policy(ALL_RUNS)
    assert proposer.assign("lena").cause == "revision"


def test_consultations_count_apart_and_a_revision_counts_against(proposer, sam):
    proposer.turn(QUESTION)
    say(decisions.answer, sam, "Sam")
    proposer.turn(CHECKPOINT)
    approve(sam)
    proposer.assign()
    say(decisions.revise, sam, "Not me.")
    proposer.assign("lena")
    approve(sam)
    metrics = measure(Selection())
    assert metrics.consultations == {"ask_teammate": {"approved": 1}, "checkpoint": {"approved": 1}}
    assert (metrics.cards, metrics.rates["approved"], metrics.rates["revised"]) == (2, 0.5, 0.5)
    assert [found.bad for found in gather(current_policy())] == [1, 0]


def test_a_follow_up_carries_on_under_the_same_scope(play, carry_on, claude, policy, sam, priya):
    policy("budget.steps = 3")
    elsewhere = ("get_ticket", {"ticket_id": "KITE-140"})
    run = play(calls(READ), calls(CHECKPOINT), says("Read."), checkpoint=True)
    with pytest.raises(Conflict):
        runs.follow_up(run, by=sam, request="Too early.")
    approve(sam)
    carry_on(run)
    with pytest.raises(NoAuthority):
        runs.follow_up(run, by=priya, request="Mine now.")

    claude.script(calls(elsewhere, ASSIGN), says("I must check in."))
    runs.follow_up(run, by=sam, request="Now assign it to me.")
    carry_on(run)
    assert claude.requests[3]["messages"][-1]["content"][0]["text"].endswith("assign it to me.")
    assert claude.requests[3]["messages"][:5] == claude.requests[2]["messages"]
    causes = run.mandate.proposals.order_by("pk").values_list("cause", flat=True)
    assert (list(causes)[2:], run.answer) == (["out_of_scope", "too_soon"], "I must check in.")

    assert verify().faults == 0
    runs.erase(run.pk, by=None, why="For a test.")
    assert (FollowUp.objects.get().request, verify().faults) == ("(erased)", 0)
    with pytest.raises(NoAuthority):
        runs.follow_up(run, by=sam, request="Again.")


def test_the_api_takes_each_of_them(claude, ticket, sam, client, queue):
    def post(route, **body):
        bearer = {"Authorization": f"Bearer {Token.issue(sam)}"}
        answer = client.post(f"/api/v1/{route}", body, "application/json", headers=bearer)
        queue.work()
        return answer.json()

    def decide(**body):
        [card] = cards()
        return post(f"proposals/{card.pk}/decision", digest=card.digest, **body)["status"]

    claude.script(calls(QUESTION), calls(PLAN), says("Fine."), says("Again."))
    run = post("runs", ticket="KITE-142", request="Go.", mode="plan", checkpoint=True)["id"]
    assert decide(action="answer", answer="Sam") == "done"
    assert decide(action="revise", reason="Shorter.") == "denied"
    assert post(f"runs/{run}/follow-up", request="Once more.")["status"] == "running"
    assert "Before you change anything: checkpoint" in str(claude.requests[0]["messages"])
