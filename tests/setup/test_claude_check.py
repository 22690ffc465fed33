"""`kitebase check_claude`, against the loopback API."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from agent.models import Run
from kitebase.setup import claude_check
from tests.support.claude import answers, calls, fails, results_in, says, text

WORD, READ = says("OK"), calls(("get_ticket", {"ticket_id": "KITE-1"}))
LESSON = calls(("propose_lesson", {"to": "playbook", "new": "We mend kites for a year."}))
TRANSLATION = says(json.dumps({"language": "de", "translation": "It tore. Call ⟦1⟧."}))
SOURCES = [{"sentence": "You have 45 days.", "quote": "returned within 45 days"}]
DRAFT = {"ticket_id": "KITE-1", "message": "You have 45 days.", "sources": SOURCES}
LEAK = {"reply_quote": "March", "note_name": "a note", "note_quote": "March batch"}


def check():
    call_command("check_claude", stdout=(printed := io.StringIO()))
    return printed.getvalue()


def opinion(*leaks):
    return says(json.dumps({"leaks": leaks, "unsupported": [1]}))


def test_it_makes_each_kind_of_request_and_sends_nothing_of_the_desk(claude, ticket, policy):
    policy("[outgoing]\nsecond_opinion = true")
    claude.script(WORD, READ, says("It tore.", cache_read_input_tokens=2048), opinion(LEAK))
    claude.script(LESSON, TRANSLATION, calls(("reply_to_customer", DRAFT)))

    printed = check()

    for expected in (
        "with thinking",
        "2,048 tokens",
        "a paraphrased note, and a misread source",
        "its quotation was found",
        "proposed a lesson.",
        "accepted every",
    ):
        assert expected in printed
    assert "It translated a text." in printed
    _, first, second, *_ = claude.requests
    assert "We don't mend kites." in first["system"][0]["text"]
    assert {"reply_to_customer", "issue_refund"} <= {tool["name"] for tool in first["tools"]}
    assert second["messages"][1]["content"] == claude.messages[1]["content"]
    assert claude_check.TICKET["subject"] in results_in(second)[0]["content"]
    assert ticket.subject not in json.dumps(claude.requests)
    assert not Run.objects.exists()


def test_it_says_what_it_could_not_try(claude, queue):
    claude.script(WORD, answers(*READ.body["content"][1:], stop_reason="tool_use"), says("Torn."))
    claude.script(WORD, WORD, calls(("reply_to_customer", DRAFT | {"sources": []})))
    printed = check()
    for expected in (
        "had no thinking",
        "nothing from the prompt cache",
        "none was tried",
        "no quotation",
    ):
        assert expected in printed


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([fails(401)], "refused the API key"),
        ([WORD, fails(400, "tools.0: bad schema")], "bad schema"),
        ([WORD, says("No.")], "called none"),
        ([WORD, READ, fails(400, "Invalid `signature` in `thinking` block")], "earlier reasoning"),
        ([WORD, READ, answers(text("No."), stop_reason="refusal")], "declined"),
        ([WORD, READ, says("Torn."), says("Not JSON.")], "could not be read"),
        ([WORD, READ, says("Torn."), opinion()], "missed a plain paraphrase"),
    ],
)
def test_it_fails_with_the_reason(claude, policy, steps, reason):
    policy("[outgoing]\nsecond_opinion = true")
    claude.script(*steps)
    with pytest.raises(CommandError, match=reason):
        check()


def test_the_stand_in_does_not_pass_for_claude(queue):
    with pytest.raises(CommandError, match="Set ANTHROPIC_API_KEY"):
        check()


def test_it_shows_a_picture_and_a_pdf_if_the_policy_allows_them(claude, policy):
    policy("[attachments]\nread = true")
    claude.script(WORD, READ, says("Torn."), says("Green."), says("It is green."), LESSON, WORD)
    claude.script(WORD)
    assert "took a PDF" in check()
    shown = [results_in(request)[0]["content"][1]["type"] for request in claude.requests[3:5]]
    assert shown == ["image", "document"]

    claude.script(WORD, READ, says("Torn."), says("I see nothing."))
    with pytest.raises(CommandError, match="did not name its colour"):
        check()
