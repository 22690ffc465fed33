"""Responses that the real API once gave, as recorded by public test suites."""

import json

import pytest

from tests.agent.steps import READ, replayed
from tests.support.claude import Reply, calls, results_in, says

WITH_CALLS = {"parallel_tool_use": 4, "thinking_then_tool_use": 1, "tool_use_opus_5": 1}
ANSWERS = {
    "cache_read_and_write_usage": "Python is a beginner-friendly",
    "redacted_thinking": "I notice that your message",
    "whitespace_text_before_thinking": "2 + 2 = **4**",
}
DISCARDED = ["empty_end_turn", "max_tokens_inside_tool_use"]
ERRORS = {
    "error_400_prompt_too_long": (400, "too long for the model"),
    "error_401_authentication": (401, "refused the API key"),
}


@pytest.fixture
def recorded(samples):
    return {p.stem: json.loads(p.read_bytes()) for p in samples.glob("claude-responses/*.json")}


def test_every_recording_is_played_here(recorded):
    assert recorded.keys() == {*WITH_CALLS, *ANSWERS, *DISCARDED, *ERRORS}


@pytest.mark.parametrize(("name", "count"), WITH_CALLS.items())
def test_recorded_calls_are_replayed_whole_and_each_is_answered(
    claude, play, recorded, name, count
):
    run = play(Reply(recorded[name]), says("I have no such tool."))

    assert run.status == "done"
    assert replayed(claude.requests[1]) == [recorded[name]["content"]]
    told = [result["content"] for result in results_in(claude.requests[1])]
    assert ["no tool named" in content for content in told] == [True] * count


@pytest.mark.parametrize(("name", "opening"), ANSWERS.items())
def test_a_recorded_answer_is_its_text_alone(play, recorded, name, opening):
    run = play(Reply(recorded[name]))
    assert run.status == "done"
    assert run.answer.startswith(opening)
    assert run.turns.last().content == recorded[name]["content"]


@pytest.mark.parametrize("name", DISCARDED)
def test_a_recorded_empty_or_cut_turn_is_neither_run_nor_replayed(claude, play, recorded, name):
    run = play(calls(READ), Reply(recorded[name]), says("Done."))
    assert (run.answer, run.mandate.proposals.count()) == ("Done.", 1)
    assert replayed(claude.requests[2]) == replayed(claude.requests[1])


def test_recorded_cache_usage_is_stored(play, recorded):
    turn = play(Reply(recorded["cache_read_and_write_usage"])).turns.last()
    assert (turn.input_tokens, turn.output_tokens) == (3, 33)
    assert (turn.cache_write_tokens, turn.cache_read_tokens) == (418, 1111)


@pytest.mark.parametrize("name", ERRORS)
def test_a_recorded_error_ends_the_run_with_a_plain_message(play, recorded, name):
    status, problem = ERRORS[name]
    run = play(Reply(recorded[name], status))
    assert run.status == "failed"
    assert problem in run.problem
