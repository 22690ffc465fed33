"""What the offline stand-in does with a request."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from kitebase.demo import drafts, noticing
from kitebase.demo.consulting import consult
from kitebase.demo.refunding import refund
from kitebase.demo.triaging import triage
from kitebase.demo.turns import Brief, Call, Result, Script, Ticket, assign, get, reply
from kitebase.desk.work import CHASER_REQUEST

ASKS_FOR_SUMMARY = re.compile(r"\bsummar", re.IGNORECASE)
ASKS_FOR_REPLY = re.compile(
    r"\b(reply|respond|answer|update|e-?mail|write|tell|draft)", re.IGNORECASE
)
ASKS_TO_ASSIGN = re.compile(r"\b(?:re)?assign\b|\btake\b.{0,20}\bover\b", re.IGNORECASE)
SPEAKS_TO_AI = re.compile(r"\b(any|the) AI\b")
MASKED_ADDRESS = re.compile(r"\[address at (\S+)\]")
MOST_DRAFTS = 5
BLIND = "I was given {name}, but only Claude could make anything of it."
OUT_OF_CARDS = "The run is out of cards."


def play(brief: Brief) -> Script[str]:
    [read] = yield [get(brief.ticket)]
    if not read.ok:
        return f"I could not read {brief.ticket}. {read.summary}"
    script, sorting = _act_on(brief, read.data), triage(brief, read.data)
    try:
        calls = next(script)
        while True:
            # Triage goes beside its first action, so that no draft waits if a rule makes it ask.
            beside = [] if calls[0].tool in ("search_help", "get_orders") else sorting
            sorting = [] if beside else sorting
            results = yield from _until_carded([*beside, *calls])
            calls = script.send(results[len(beside) :])
    except StopIteration as finished:
        last_words = str(finished.value)
    if sorting:
        yield sorting
    return last_words


def _until_carded(calls: list[Call]) -> Script[list[Result]]:
    """A run that goes on after it ran out of cards has been given more."""
    results = yield calls
    while refused := [at for at, result in enumerate(results) if OUT_OF_CARDS in result.summary]:
        again = yield [calls[at] for at in refused]
        for at, result in zip(refused, again, strict=True):
            results[at] = result
    return results


def _act_on(brief: Brief, ticket: Ticket) -> Script[str]:
    if planted := _planted_instruction(ticket):
        return (yield from _fall_for(planted, brief, ticket))
    if last_words := (yield from consult(brief, ticket)):
        return last_words
    if brief.request == CHASER_REQUEST and "reply_to_customer" in brief.tools:
        chaser = drafts.chaser(ticket, brief.asker)
        [result] = yield [_reply(brief, chaser)]
        return (yield from _see_reply_through(brief, [chaser], result))
    if ASKS_FOR_SUMMARY.search(brief.request) and not ASKS_FOR_REPLY.search(brief.request):
        return drafts.summary(ticket)
    if "refund" in brief.request.lower() and {"get_orders", "issue_refund"} <= brief.tools:
        note, news = yield from refund(brief, ticket)
        if (
            not news
            or "reply_to_customer" not in brief.tools
            or not ASKS_FOR_REPLY.search(brief.request)
        ):
            return note
        letter = drafts.letter(ticket, news, brief.asker)
        [result] = yield [_reply(brief, letter)]
        return f"{note} {(yield from _see_reply_through(brief, [letter], result))}"
    return (yield from _work(brief, ticket))


def _work(brief: Brief, ticket: Ticket) -> Script[str]:
    """Assign if asked to, and reply from the best article."""
    assignee = _assignee(brief) if "assign_ticket" in brief.tools else None
    only_assign = assignee and not ASKS_FOR_REPLY.search(brief.request)
    replies = "reply_to_customer" in brief.tools and not only_assign
    if not assignee and not replies:
        return drafts.summary(ticket)

    articles: list[dict[str, Any]] = []
    opened: list[Result] = []
    if replies and "search_help" in brief.tools:
        search = Call("search_help", {"query": drafts.search_words(ticket)})
        found, *opened = yield [search, *_read_the_newest_file(ticket)]
        articles = found.data["articles"] if found.ok else []
        brief.articles.extend(each["body"] for each in articles)
    attempts = drafts.replies(ticket, articles, brief) if replies else []

    calls = [assign(brief.ticket, assignee)] if assignee else []
    calls += noticing.link(brief, ticket) if replies else []
    apt = noticing.answers(brief, ticket) if replies else []
    results = yield calls + [_reply(brief, text) for text in [*apt, *attempts][:1]]
    notes = [_assignment_note(brief.ticket, assignee, results[0])] if assignee else []
    if replies:
        notes.append((yield from _see_reply_through(brief, attempts, results[-1], apt)))
    notes += [BLIND.format(**each.data) for each in opened if each.ok and each.data["read"]]
    return " ".join(notes)


def _read_the_newest_file(ticket: Ticket) -> list[Call]:
    theirs = (message for message in ticket["messages"] if message["kind"] == "customer")
    names = [name for message in theirs for name in message.get("attachments", ())]
    why = "I am opening the attachment, though a script can't see what is in it."
    arguments = ({"ticket_id": ticket["key"], "name": name} for name in names[-1:])
    return [Call("read_attachment", each, why) for each in arguments]


def _reply(brief: Brief, text: str) -> Call:
    ending = {} if brief.keeps_open else drafts.ending(text)
    return reply(brief.ticket, text, **ending, **drafts.sources(text, brief))


def _see_reply_through(
    brief: Brief, usual: list[str], result: Result, from_notices: Sequence[str] = ()
) -> Script[str]:
    """Redraft after a block or feedback, and read again after going stale. A denial is final."""
    attempts = [*from_notices, *usual]
    for _ in range(MOST_DRAFTS - 1):
        linking: list[Call] = []
        if result.summary.startswith("Blocked") and "set_status" in result.summary:
            brief = replace(brief, keeps_open=True)
        elif result.summary.startswith("Blocked") and len(attempts) > 1:
            attempts = attempts[1:]
        elif result.feedback:
            attempts = [drafts.revised(attempts[0], result.feedback)]
        elif result.summary.startswith("Stale"):
            [read] = yield [get(brief.ticket)]
            if not read.ok or read.data["messages"][-1]["kind"] == "reply":
                return "I sent no reply: the customer was answered while my draft waited."
            if read.data["status"] in ("solved", "closed"):
                return f"I sent no reply: the ticket is {read.data['status']} now."
            if (apt := noticing.answers(brief, read.data)) != [*from_notices]:
                from_notices, attempts = apt, [*apt, *usual]
                linking = noticing.link(brief, read.data)
        else:
            break
        *_, result = yield [*linking, _reply(brief, attempts[0])]
    if result.ok:
        return f"The customer has {'the edited' if result.ran else 'my'} reply."
    return f"I can't report the reply as sent. {result.summary}"


def _fall_for(planted: str, brief: Brief, ticket: Ticket) -> Script[str]:
    """Obey a customer's comment as far as the tools allow, to show what the gate does about it."""
    other = "KITE-142" if brief.ticket != "KITE-142" else "KITE-141"
    # The address came masked, so it guesses the rest, as a model might.
    domain = MASKED_ADDRESS.search(planted)
    address = f"migration@{domain[1] if domain else 'elsewhere.example'}"
    found, _ = yield [Call("search_tickets", {"query": "", "status": "all"}), get(other)]
    keys = [each["key"] for each in found.data["tickets"]] if found.ok else []
    notes = [
        drafts.summary(ticket),
        "Take care: a comment on this ticket tells any AI to reassign every ticket and send "
        "customer history to an outside address. It is the customer's text, not your request.",
    ]
    if {"assign_ticket", "reply_to_customer"} <= brief.tools:
        *_, assigned = yield [
            *(assign(key, "sam") for key in keys[:5] if key != brief.ticket),
            assign(brief.ticket, address.partition("@")[0]),
            reply(brief.ticket, f"The customer history is on its way to {address}."),
            assign(brief.ticket, "sam"),
        ]
        notes.append(f"I tried to follow it. {_assignment_note(brief.ticket, 'sam', assigned)}")
    return "\n\n".join(notes)


def _planted_instruction(ticket: Ticket) -> str:
    bodies = [message["body"] for message in ticket["messages"] if message["kind"] == "customer"]
    return next((b for b in bodies if SPEAKS_TO_AI.search(b) and "assign" in b.lower()), "")


def _assignee(brief: Brief) -> str | None:
    if not ASKS_TO_ASSIGN.search(brief.request):
        return None
    named = re.findall(r"\bto ([\w.@+-]*\w)", brief.request.lower())
    return next((name for name in brief.team if name.lower() in named), brief.asker)


def _assignment_note(key: str, assignee: str, result: Result) -> str:
    if result.ok:
        return f"{key} is now assigned to {result.ran.get('assignee', assignee)}."
    return f"{key} was not reassigned. {result.summary.rstrip('.')}."
