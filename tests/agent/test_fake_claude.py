"""The other tests lean on the fake's strictness, so these show that it is strict."""

import json

import httpx2
import pytest

from tests.support.claude import KEY, MODEL, FakeClaude, answers, says, text, thinking, use

HELLO = {"role": "user", "content": "Hello"}
TOOL = {"name": "look", "description": "Look.", "input_schema": {"type": "object"}}
CACHED = {"cache_control": {"type": "ephemeral"}}
A, B = use("look", {}, id="a"), use("look", {}, id="b")


def post(claude, key=KEY, **fields):
    body = {"model": MODEL, "max_tokens": 100, "tools": [TOOL], "messages": [HELLO]} | fields
    with httpx2.Client(trust_env=False) as client:
        headers = {"Authorization": f"Bearer {key}"}
        return client.post(f"{claude.url}/v1/messages", content=json.dumps(body), headers=headers)


def result(call_id, **fields):
    return {"type": "tool_result", "tool_use_id": call_id, "content": "Seen.", **fields}


def exchange(assistant, user):
    turns = [{"role": "assistant", "content": assistant}, {"role": "user", "content": user}]
    return {"messages": [HELLO, *turns]}


def strict(**schema):
    return {"tools": [TOOL | {"strict": True, "input_schema": {"type": "object", **schema}}]}


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"temperature": 0}, "temperature"),
        ({"tool_choice": {"type": "any"}}, "tool_choice"),
        ({"thinking": {"type": "enabled", "budget_tokens": 1024}}, "thinking"),
        ({"messages": [HELLO, {"role": "assistant", "content": "Hi"}]}, "prefill"),
        (exchange([], "Go on"), "non-empty content"),
        (exchange([text("")], "Go on"), "must be non-empty"),
        (exchange([A, B], [result("a")]), "Expected a tool_result"),
        (exchange([A, B], [result("b"), result("a")]), "Expected a tool_result"),
        (exchange([A], [result("a"), result("b")]), "Expected a tool_result"),
        (exchange([A], [text("First"), result("a")]), "must come before"),
        (exchange([A], [result("a", is_error=True, content="")]), "must have content"),
        (exchange([A, A], [result("a"), result("a")]), "ids must be unique"),
        (exchange([A | {"input": []}], [result("a")]), "valid dictionary"),
        (exchange([A | {"input": {"n": float("nan")}}], [result("a")]), "not valid JSON"),
        (exchange([text("\ud800")], "Go on"), "not valid JSON"),
        (exchange([A | {"caller": None}], [result("a")]), "should not be null"),
        (exchange([text("Hi") | {"parsed_output": {}}], "Go on"), "parsed_output"),
        (exchange([thinking() | {"signature": "forged"}], "Go on"), "Invalid signature"),
        (exchange([text("Hi")], [text("Go") | CACHED] * 4) | CACHED, "cache breakpoints"),
        ({"tools": [TOOL | {"name": "look.up"}]}, "is not valid"),
        (strict(), "additionalProperties"),
        (strict(additionalProperties=False, properties={"q": {"maxLength": 5}}), "maxLength"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_rejects_what_the_api_rejects(claude, fields, complaint):
    assert post(claude, **fields).status_code == 400
    assert complaint in claude.rejections.pop()


def test_it_rejects_a_wrong_key(claude):
    assert post(claude, key="another").status_code == 401


@pytest.fixture
def replay(claude):
    claude.script(answers(thinking("Hm."), A, stop_reason="tool_use"))
    return exchange(post(claude).json()["content"], [result("a")])


def test_a_signature_outlasts_a_change_of_model_or_cache_markers(claude, replay):
    claude.script(says("Done."))
    assert post(claude, **replay, model="another", tools=[TOOL | CACHED]).status_code == 200


@pytest.mark.parametrize("changed", ["system", "tools", "messages"])
def test_a_signature_is_bound_to_all_that_came_before_it(claude, replay, changed):
    changes = {
        "system": "Be brief.",
        "tools": [TOOL | {"description": "Look closely."}],
        "messages": [HELLO | {"content": "Hello!"}, *replay["messages"][1:]],
    }
    assert post(claude, **replay | {changed: changes[changed]}).status_code == 400
    assert "bound to a different conversation" in claude.rejections.pop()


def test_it_complains_of_an_unused_step():
    with pytest.raises(AssertionError, match="unused: 1"), FakeClaude() as claude:
        claude.script(says("Never asked for."))


def test_it_complains_of_an_extra_call():
    with pytest.raises(AssertionError, match="after the script"), FakeClaude() as claude:
        post(claude)


def test_it_complains_of_a_rejection_that_no_test_expected():
    with pytest.raises(AssertionError, match="rejected a request"), FakeClaude() as claude:
        post(claude, top_k=1)
