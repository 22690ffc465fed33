"""What the loop does about each way in which a response can end. These responses are made up."""

import pytest

from agent import runs
from agent.responses import MAX_CALLS
from approvals.models.active_policy import current_policy
from tests.agent.steps import READ, replayed
from tests.support.claude import answers, calls, says, text, thinking, use

CUT_OFF = answers(text("I will"), use(*READ), stop_reason="max_tokens")
SERVER_CALL = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}


@pytest.mark.parametrize("stop_reason", ["end_turn", "stop_sequence", "tool_use"])
def test_text_with_no_calls_is_the_answer(play, stop_reason):
    run = play(answers(text("One."), thinking("Hm."), text("Two."), stop_reason=stop_reason))
    assert (run.status, run.answer) == ("done", "One.\n\nTwo.")


@pytest.mark.parametrize("stop_reason", ["end_turn", "stop_sequence"])
def test_calls_in_a_finished_turn_do_not_run(play, stop_reason):
    run = play(answers(text("Reading."), use(*READ), stop_reason=stop_reason))
    assert run.status == "done"
    assert "none of them ran" in run.turns.last().discarded
    assert not run.mandate.proposals.exists()


@pytest.mark.parametrize("blocks", [[], [thinking()], [text(" \n")]], ids=str)
def test_an_empty_turn_is_left_out_and_the_model_is_prompted_again(claude, play, blocks):
    run = play(calls(READ), answers(*blocks, stop_reason="end_turn"), says("It is about SSO."))

    *history, prompt = claude.requests[2]["messages"]
    assert history == claude.requests[1]["messages"]
    assert "was empty" in prompt["content"][0]["text"]
    assert run.answer == "It is about SSO."


def test_a_second_empty_turn_in_a_row_ends_the_run(play):
    run = play(answers(stop_reason="end_turn"), answers(stop_reason="end_turn"))
    assert (run.status, run.answer) == ("done", "")


def test_a_cut_off_call_is_not_run_and_the_request_is_repeated_with_more_room(claude, play):
    run = play(CUT_OFF, says("Done."))

    first, second = claude.requests
    assert second == first | {"max_tokens": 2 * first["max_tokens"]}
    assert run.answer == "Done."
    assert not run.mandate.proposals.exists()


def test_cut_text_is_never_the_answer(claude, play):
    run = play(CUT_OFF, CUT_OFF, CUT_OFF)
    assert [request["max_tokens"] for request in claude.requests] == [8_192, 16_384, 32_768]
    assert (run.status, run.answer) == ("failed", "")
    assert "cut off" in run.problem


def test_a_paused_turn_is_sent_back_unchanged(claude, play):
    run = play(answers(thinking(), SERVER_CALL, stop_reason="pause_turn"), says("Done."))
    assert claude.requests[1]["messages"][-1]["content"] == claude.messages[0]["content"]
    assert run.status == "done"


def test_pauses_count_towards_the_step_limit(claude, play):
    claude.otherwise = answers(SERVER_CALL, stop_reason="pause_turn")
    assert play().status == "waiting"
    assert len(claude.requests) == current_policy().budget.steps


@pytest.mark.parametrize(
    "response",
    [
        answers(use(*READ), stop_reason="schema_enforcement_failed"),
        answers(use(*READ), stop_reason="pause_turn"),
        answers(stop_reason="pause_turn"),
        answers(use(*READ, id="twice"), use(*READ, id="twice"), stop_reason="tool_use"),
        answers(use(*READ, id="earlier"), stop_reason="tool_use"),
        answers(use(*READ, id="not an id\x00"), stop_reason="tool_use"),
    ],
    ids=["off-schema", "paused call", "empty pause", "one id twice", "used id", "bad id"],
)
def test_a_response_that_could_not_be_replayed_is_asked_for_again(claude, play, response):
    run = play(answers(use(*READ, id="earlier"), stop_reason="tool_use"), response, says("Done."))
    assert claude.requests[2] == claude.requests[1]
    assert (run.status, run.mandate.proposals.count()) == ("done", 1)


@pytest.mark.parametrize(
    ("stop_reason", "problem"),
    [
        ("refusal", "Claude declined this request."),
        ("model_context_window_exceeded", "too long for the model"),
        ("compaction", "unknown reason: compaction"),
        ("server_timeout", "unknown reason: server_timeout"),
        ("not_invented_yet", "unknown reason: not_invented_yet"),
        (None, "without saying why"),
    ],
)
def test_any_other_stop_fails_the_run_and_nothing_in_it_is_used(play, stop_reason, problem):
    run = play(answers(text("Partly"), use(*READ), stop_reason=stop_reason))
    assert (run.status, run.answer) == ("failed", "")
    assert problem in run.problem
    assert not run.mandate.proposals.exists()


def test_a_refusal_is_kept_for_the_record_and_left_out_of_the_retry(claude, play, carry_on, sam):
    run = play(calls(READ), answers(text("Partly"), stop_reason="refusal"), says("Done."))
    runs.retry(run, by=sam)
    carry_on(run)

    assert (run.status, run.problem) == ("done", "")
    assert replayed(claude.requests[2]) == [claude.messages[0]["content"]]
    assert run.turns.get(stop_reason="refusal").text == "Partly"


def test_a_flood_of_calls_in_one_turn_runs_none_of_them(play):
    run = play(calls(*[READ] * (MAX_CALLS + 1)))
    assert run.status == "failed"
    assert not run.mandate.proposals.exists()
