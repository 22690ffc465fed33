import json

import pytest

from approvals.models import Proposal
from kitebase.desk import work
from kitebase.desk.models import Ticket
from tests.agent.steps import READ, REPLY, WORDS, approve, cards
from tests.support.claude import answers, calls, fails, says, text
from tests.support.gate import edit

NOTE = "Don't promise them a date"


def opinion(*leaks, **usage):
    return answers(text(json.dumps({"leaks": leaks})), stop_reason="end_turn", **usage)


@pytest.fixture(autouse=True)
def switched_on(policy):
    policy("[outgoing]\nsecond_opinion = true")


def test_it_flags_a_passage_beside_its_source_and_an_edit_clears_that(play, claude, sam):
    def leak(request):
        [name] = json.loads(request["messages"][0]["content"].splitlines()[1])["notes"]
        return opinion({"reply_quote": "no need", "note_name": name, "note_quote": NOTE})

    play(calls(READ), calls(REPLY), leak)
    [card] = cards()
    [flag] = card.found
    assert (WORDS[slice(*flag.span)], flag.excerpt, flag.severity) == ("no need", NOTE, "flag")
    assert claude.requests[2]["model"] == "claude-haiku-4-5"
    assert "0142" not in json.dumps(claude.requests)
    assert edit(card, sam, message="We are on it.").found == ()


def test_it_is_asked_once_and_its_cost_counts(play, claude, sam, carry_on, smtp):
    free = {"input_tokens": 0, "output_tokens": 0}
    paid = opinion(input_tokens=1000, output_tokens=100)
    run = play(calls(READ, **free), calls(REPLY, **free), paid, says("Sent.", **free))
    assert cards()[0].found == ()
    approve(sam)
    carry_on(run)
    assert (run.status, len(smtp.texts), run.mandate.cost_micros) == ("done", 1, 1500)


@pytest.mark.parametrize(
    "answer",
    [
        fails(529),
        says("All fine, send it."),
        answers(text('{"leaks": []}'), stop_reason="max_tokens"),
    ],
)
def test_its_failure_is_a_flag(play, answer):
    play(calls(READ), calls(REPLY), answer)
    assert "There is no second opinion" in cards()[0].found[0].message


def test_a_blocked_reply_is_not_put_to_it(play):
    leak = REPLY[0], REPLY[1] | {"message": "Traced to the SAML certificate we rotated."}
    assert play(calls(READ), calls(leak), says("I gave up.")).status == "done"


def test_it_is_not_asked_once_the_money_is_spent(play):
    play(calls(READ), calls(REPLY, output_tokens=60_000))
    assert "The budget is spent" in cards()[0].found[0].message


def test_the_stand_in_never_passes_for_one(ticket, sam, queue):
    work.ask_agent(ticket, "Reply.", by=sam)
    queue.work()
    assert "stand-in" in str(Proposal.objects.get(status="pending").findings)


@pytest.mark.parametrize(
    ("answer", "flags"),
    [
        ({"unsupported": []}, []),
        ({"unsupported": [1, 1]}, ["A second model thinks that source 1 doesn't support its"]),
        ({"unsupported": [2]}, ["There is no second opinion"]),
        ({}, ["There is no second opinion"]),
    ],
)
def test_it_is_asked_whether_each_quotation_supports_its_sentence(
    sam, claude, queue, answer, flags
):
    """This ticket has no note."""
    own, words = {"ticket_id": "KITE-141"}, "You are on yearly billing."
    sources = [{"sentence": words, "quote": "like to switch to yearly billing"}]
    draft = "reply_to_customer", own | {"message": words, "sources": sources}
    claude.script(
        calls(("get_ticket", own)), calls(draft), says(json.dumps({"leaks": []} | answer))
    )
    work.ask_agent(Ticket.objects.get(pk=141), "Reply.", by=sam)
    queue.work()
    [claim] = json.loads(claude.requests[2]["messages"][0]["content"].splitlines()[1])["claims"]
    assert (claim["sentence"], claim["passages"][0]["quoted"]) == (words, sources[0]["quote"])
    for found, start in zip(cards()[0].found, flags, strict=True):
        assert found.message.startswith(start)
