"""A run from request to answer, through the real SDK and over HTTP."""

import os
import subprocess
import sys

import pytest

from agent import runs
from approvals.gate import decisions
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Conflict
from kitebase.demo.sample import STORIES
from kitebase.desk import work
from kitebase.desk.models import Ticket
from kitebase.desk.tools.reads import GetTicket
from tests.agent.steps import ASSIGN, READ, REPLY, WORDS, approve, cards, replayed
from tests.support.claude import answers, calls, fails, results_in, says, stand_in, thinking, use


def test_story_1_from_request_to_answer(claude, play, carry_on, sam, ticket, smtp):
    claude.otherwise = stand_in
    run = play(request=STORIES[142])
    assert (run.status, len(claude.requests)) == ("waiting", 3)

    approve(sam)
    carry_on(run)
    assigned, leaked = results_in(claude.requests[3])
    assert assigned["content"].startswith("Done.")
    assert leaked["is_error"]
    assert "repeats internal note" in leaked["content"]

    [card] = cards()
    mine = card.arguments["message"].replace("will be live by Friday", "is being tested")
    decisions.edit(card, by=sam, digest=card.digest, arguments={"message": mine})
    carry_on(run)

    [sent] = results_in(claude.requests[4])
    assert "edited by sam" in sent["content"]
    assert "is being tested" in sent["content"]
    assert (smtp.texts, smtp.recipients) == ([mine], [["dana@northwind.example"]])
    ticket.refresh_from_db()
    assert (run.status, ticket.assignee) == ("done", sam)
    assert run.answer == "KITE-142 is now assigned to sam. The customer has the edited reply."


def test_results_keep_the_models_order_however_cards_are_decided(claude, play, carry_on, sam):
    to = [("assign_ticket", ASSIGN[1] | {"assignee": name}) for name in ("sam", "lena", "priya")]
    run = play(calls(READ), calls(*to), says("None was approved."))
    for position in (2, 0, 1):
        assert len(claude.requests) == 2
        card = run.mandate.proposals.filter(tool="assign_ticket").order_by("pk")[position]
        decisions.deny(card, by=sam, digest=card.digest, reason=f"No {position}")
        carry_on(run)

    told = [result["content"] for result in results_in(claude.requests[2])]
    assert [content.rpartition(": ")[2] for content in told] == ["No 0", "No 1", "No 2"]


def test_the_model_is_told_when_no_one_answers(claude, play, carry_on, smtp):
    run = play(calls(READ), calls(REPLY), says("No one answered."))
    carry_on(run, after=current_policy().drafts_last)

    [result] = results_in(claude.requests[2])
    assert result["is_error"]
    assert result["content"].startswith("Expired")
    assert (run.status, smtp.mails) == ("done", [])


def test_no_model_call_comes_between_approval_and_effect(play, carry_on, sam, smtp):
    run = play(calls(READ), calls(REPLY), lambda _: says(f"The server has {smtp.texts}."))
    approve(sam)
    carry_on(run)
    assert run.answer == f"The server has {[WORDS]}."


def test_a_500_after_the_mail_went_sends_nothing_twice(claude, play, carry_on, sam, smtp):
    run = play(calls(READ), calls(REPLY), fails(500), says("Sent."))
    approve(sam)
    carry_on(run)
    assert (run.status, smtp.texts) == ("running", [WORDS])

    carry_on(run, after=1)
    assert (run.status, smtp.texts) == ("done", [WORDS])
    assert claude.requests[3] == claude.requests[2]


def test_thinking_is_replayed_unchanged_after_a_pause_and_a_deploy(
    claude, play, carry_on, sam, settings, monkeypatch
):
    hidden = {"type": "redacted_thinking"}
    turn = answers(thinking("Sam asked… ☃"), hidden, use(*ASSIGN), stop_reason="tool_use")
    run = play(calls(READ), turn, says("Assigned."))

    monkeypatch.setattr(work, "SYSTEM_PROMPT", "A new prompt.")
    monkeypatch.setattr(GetTicket, "description", "A new description.")
    settings.AGENT_MODEL = "claude-opus-5-6"
    carry_on(run, after=23 * 3600)
    approve(sam)
    carry_on(run)

    first, _, resumed = claude.requests
    assert run.status == "done"
    assert replayed(resumed) == [message["content"] for message in claude.messages[:2]]
    assert resumed | {"messages": None} == first | {"messages": None}

    play(says("This run started after the deploy."))
    fresh = claude.requests[-1]
    assert (fresh["model"], fresh["system"][0]["text"]) == ("claude-opus-5-6", "A new prompt.")
    assert "A new description." in [tool["description"] for tool in fresh["tools"]]


def test_refused_thinking_is_left_out_for_good_and_new_thinking_is_kept(
    claude, play, carry_on, sam
):
    run = play(calls(READ), calls(ASSIGN), calls(READ), says("Assigned."))
    run.system = "Changed behind the run's back."
    run.save()
    approve(sam)
    carry_on(run)
    assert "bound to a different conversation" in claude.rejections.pop()

    carry_on(run, after=1)
    assert run.status == "done"
    kinds = [[block["type"] for block in turn] for turn in replayed(claude.requests[-1])]
    assert kinds == [["tool_use"], ["tool_use"], ["thinking", "tool_use"]]


def test_each_request_extends_the_last_and_is_marked_for_the_cache(claude, play):
    # PostgreSQL's jsonb would put these keys in another order, and miss the cache.
    search = ("search_tickets", {"status": "open", "query": "SSO"})
    play(calls(READ), calls(search), says("Done."))

    _, earlier, later = claude.requests
    assert later["cache_control"] == later["system"][-1]["cache_control"] == {"type": "ephemeral"}
    assert later["messages"][:3] == earlier["messages"]
    assert list(replayed(later)[1][1]["input"]) == ["status", "query"]


def test_runs_share_their_cached_prefix_across_tickets_people_and_days(
    claude, play, carry_on, clock, lena
):
    play(says("One."), says("Two."))
    clock.shift(3 * 86_400)
    carry_on(work.ask_agent(Ticket.objects.get(pk=140), "Another.", by=lena))

    one, two = claude.requests
    assert (one["tools"], one["system"]) == (two["tools"], two["system"])


def test_usage_is_recorded_for_every_response_even_a_discarded_one(play):
    run = play(
        answers(stop_reason="max_tokens", output_tokens=8192, cache_creation_input_tokens=900),
        says("Done.", cache_creation_input_tokens=None, cache_read_input_tokens=900),
    )
    usage = run.turns.filter(role="assistant").values_list(
        "request_id", "input_tokens", "cache_write_tokens", "cache_read_tokens", "output_tokens"
    )
    assert list(usage) == [("req_1", 10, 900, 0, 8192), ("req_2", 10, 0, 900, 5)]


def test_a_run_with_no_tools_sends_no_list_of_them(claude, play):
    assert play(says("Hello."), tools=[]).status == "done"
    assert "tools" not in claude.requests[0]


def test_a_model_that_never_finishes_meets_the_step_limit(claude, play, sam):
    claude.otherwise = calls(READ)
    run = play()

    limit = current_policy().budget.steps
    assert (run.status, len(claude.requests)) == ("waiting", limit)
    assert f"{limit} of {limit} steps" in run.problem
    with pytest.raises(Conflict):
        runs.retry(run, by=sam)


def test_an_answer_on_the_last_step_is_in_time(play):
    steps = [calls(READ)] * (current_policy().budget.steps - 1)
    assert play(*steps, says("Just in time.")).status == "done"


@pytest.mark.parametrize(
    ("environment", "model"),
    [
        ({"ANTHROPIC_API_KEY": "made-up"}, "claude-sonnet-5-6"),
        ({"ANTHROPIC_API_KEY": "made-up", "KITEBASE_MODEL": "claude-opus-5-6"}, "claude-opus-5-6"),
        ({}, "offline"),
    ],
)
def test_the_default_model_is_sonnet_once_a_key_is_set(environment, model):
    code = "from kitebase import settings; print(settings.AGENT_MODEL)"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment)
    assert printed.decode().strip() == model
