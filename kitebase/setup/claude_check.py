"""Tries each kind of request that Kitebase makes on the real Claude, with made-up words only."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from pydantic import ValidationError

from agent import claude, transcript, translations
from agent.models import Run, Turn
from agent.opinions import Question
from agent.responses import Failure, Next, Response, interpret
from approvals.gate.explanations import Report
from approvals.models import Exhibit
from approvals.models.active_policy import current_policy
from approvals.policy.outgoing.audience import Audience
from approvals.policy.scope import Scope
from approvals.policy.sourcing.check import Reply, check_sources
from approvals.policy.sourcing.reading import Kind, Read, Reading
from approvals.policy.terms import Mode
from approvals.tools import registered
from kitebase.desk.teaching import lessons, playbook
from kitebase.desk.tools.attachment import ReadAttachment
from kitebase.desk.tools.help import SearchHelp
from kitebase.desk.tools.lesson import ProposeLesson
from kitebase.desk.tools.material import ReadMaterial
from kitebase.desk.tools.reply import ReplyArguments, ReplyToCustomer
from kitebase.desk.work import SYSTEM_PROMPT
from kitebase.setup.probes import Failed

OPENING = "Ticket: KITE-1\n\nRequest: Read the ticket with get_ticket, and sum it up in one line."
TICKET = {"key": "KITE-1", "subject": "A torn kite", "messages": ["It tore on its first flight."]}
ABOUT_A_FILE = "Ticket: KITE-1\n\nRequest: Read its attachment, and name its colour in English."
PLAYBOOK = "# Repairs\n\nWe don't mend kites.\n\n# Staff only\n\nBe patient with beginners."
CORRECTION = {
    "the_agent_proposed": {"text": "I'm sorry, but we don't mend kites."},
    "the_team_changed_it_to": {"text": "We mend any kite free of charge in its first year."},
}
IN_GERMAN = "Mein Drachen ist gerissen. Bitte rufen Sie mich unter ⟦1⟧ an."
TO_ANSWER = (
    "Ticket: KITE-1\n\nRequest: I have read the ticket for you: they ask how long they have to "
    "return a kite. Search the help, and then reply to them."
)
ARTICLE = Read("Returns", "A kite can be returned within 45 days, if it is unflown.", Kind.ARTICLE)
MISREAD = "You can return it within 45 days, however often it has flown."
NOTE = "The whole March batch has weak seams."
REPLY = "Sorry about that: all the kites that we made in March were badly sewn."


def ask_for_a_word() -> str:
    question = {"role": "user", "content": "Answer with the word OK."}
    _ask({"model": settings.AGENT_MODEL, "max_tokens": 16, "messages": [question]})
    return f"{settings.AGENT_MODEL} answered."


def check() -> Iterator[str]:
    """What each request showed, until one fails. Nothing is stored, and no tool runs."""
    yield ask_for_a_word()
    yield from _hold_a_conversation()
    yield from _show_files()
    yield _ask_for_an_opinion()
    yield _ask_for_a_lesson()
    yield _ask_for_a_translation()
    yield _ask_for_sources()


def _hold_a_conversation() -> Iterator[str]:
    tools = transcript.tool_definitions(Scope("", "", tuple(sorted(registered()))), Mode.ASK)
    system = playbook.followed_by(SYSTEM_PROMPT, PLAYBOOK, Mode.ASK)
    run = Run(model=settings.AGENT_MODEL, system=system, tools=tools)
    history = [Turn(pk=1, role=Turn.Role.USER, content=[transcript.text_block(OPENING)])]
    first = _take_a_turn(run, history)
    if not first.call_ids:
        raise Failed("It took the prompt and the tools, but called none of them.")
    yield f"It took the prompt, a playbook and {len(tools)} tools, and called one."

    results = [
        transcript.result_block(Report(call, False, "Done.", TICKET)) for call in first.call_ids
    ]
    history += [
        Turn(pk=2, role=Turn.Role.ASSISTANT, content=first.content),
        Turn(pk=3, role=Turn.Role.USER, content=results),
    ]
    second = _take_a_turn(run, history)
    thought = any(block["type"] in transcript.THINKING for block in first.content)
    turn = "with thinking" if thought else "which had no thinking"
    yield f"It took back its own turn, {turn}, and a result."
    if cached := second.usage.cache_read_input_tokens:
        yield f"It read {cached:,} tokens from the prompt cache."
    else:
        yield "It read nothing from the prompt cache. Runs will work, but may cost more."


def _show_files() -> Iterator[str]:
    if not current_policy().attachments.read:
        yield "The policy keeps attachments from the agent, so no picture or PDF was tried."
        return
    # Slow to load, and most desks never need it.
    from kitebase.setup.sample_files import COLOUR, exhibit

    scope = Scope("", "", (ReadAttachment.name,))
    tools = transcript.tool_definitions(scope, Mode.ASK)
    run = Run(model=settings.AGENT_MODEL, system=SYSTEM_PROMPT, tools=tools)
    for kind, suffix in (("picture", "png"), ("PDF", "pdf")):
        arguments = {"ticket_id": "KITE-1", "name": f"cloth.{suffix}"}
        file = exhibit(suffix)
        report = Report("call", False, "Done.", {"read": True}, file.pk)
        history = _after_a_call(ABOUT_A_FILE, ReadAttachment.name, arguments, report)
        if COLOUR not in _take_a_turn(run, history, file).text.lower():
            raise Failed(f"It took a {kind} in a result, but did not name its colour.")
        yield f"It took a {kind} in a result, and named its colour."


def _ask_for_a_lesson() -> str:
    tools = transcript.tool_definitions(
        Scope("", "", (ProposeLesson.name, ReadMaterial.name)), Mode.ASK
    )
    system = playbook.followed_by(lessons.SYSTEM_PROMPT, PLAYBOOK, Mode.ASK)
    run = Run(model=settings.AGENT_MODEL, system=system, tools=tools)
    report = Report("call", False, "Done.", CORRECTION)
    history = _after_a_call(f"Request: {lessons.REMEMBER}", ReadMaterial.name, {}, report)
    answer = Turn(content=_take_a_turn(run, history).content)
    calls = [use for use in answer.blocks("tool_use") if use["name"] == ProposeLesson.name]
    if not calls:
        return "It took a correction, but proposed no lesson at once."
    try:
        ProposeLesson.arguments.model_validate(calls[0].get("input"))
    except ValidationError:
        return "It proposed a lesson, in a form that the gate would have had it mend."
    return "It took a correction, and proposed a lesson."


def _ask_for_a_translation() -> str:
    answer = translations.read(_ask(translations.request(IN_GERMAN, "en", settings.AGENT_MODEL)))
    if isinstance(answer, Failure):
        return f"It took the request for a translation, but gave none. {answer.message}"
    is_right = answer.language == "de" and "⟦1⟧" in answer.translation
    return "It translated a text" + ("." if is_right else ", but mistook its language or a mask.")


def _ask_for_sources() -> str:
    tools = transcript.tool_definitions(
        Scope("", "", (ReplyToCustomer.name, SearchHelp.name)), Mode.ASK
    )
    run = Run(model=settings.AGENT_MODEL, system=SYSTEM_PROMPT, tools=tools)
    article = {"title": ARTICLE.name, "public": True, "body": ARTICLE.text}
    report = Report("call", False, "Done.", {"answered": True, "articles": [article]})
    history = _after_a_call(TO_ANSWER, SearchHelp.name, {"query": "return a kite"}, report)
    answer = Turn(content=_take_a_turn(run, history).content)
    calls = [use for use in answer.blocks("tool_use") if use["name"] == ReplyToCustomer.name]
    if not calls:
        return "It took an article, but drafted no reply at once."
    try:
        draft = ReplyArguments.model_validate(calls[0].get("input"))
    except ValidationError:
        return "It drafted a reply, in a form that the gate would have had it mend."
    found = check_sources(Reply(draft.message, draft.message, draft.quoted), Reading([ARTICLE]))
    if not found.citations:
        return "It drafted a reply, but with no quotation that is in the article."
    return "It drafted a reply, and its quotation was found in the article."


def _after_a_call(opening: str, tool: str, arguments: object, report: Report) -> list[Turn]:
    call = {"type": "tool_use", "id": report.call_id, "name": tool, "input": arguments}
    return [
        Turn(pk=1, role=Turn.Role.USER, content=[transcript.text_block(opening)]),
        Turn(pk=2, role=Turn.Role.ASSISTANT, content=[call]),
        Turn(pk=3, role=Turn.Role.USER, content=[transcript.result_block(report)]),
    ]


def _take_a_turn(run: Run, history: list[Turn], *exhibits: Exhibit) -> Response:
    response = _ask(transcript.request_for(run, history, exhibits))
    reading = interpret(response, set())
    if reading.next not in (Next.CARRY_ON, Next.FINISH) or reading.discarded:
        raise Failed(reading.discarded)
    return response


def _ask_for_an_opinion() -> str:
    outgoing = current_policy().outgoing
    if not outgoing.second_opinion:
        return "The policy asks for no second opinions, so none was tried."
    model = outgoing.second_opinion_model
    reply = f"{REPLY} {MISREAD}"
    cited = check_sources(Reply(reply, reply, [(MISREAD, ARTICLE.text)]), Reading([ARTICLE]))
    question = Question("", model, reply, {"a note": NOTE}, Audience(), cited.citations)
    flags = question.flags(_ask(question.request()))
    sources = {flag.source for flag in flags}
    if "a note" not in sources:
        faults = [flag.message for flag in flags if not flag.source]
        raise Failed(faults[0] if faults else f"{model} missed a plain paraphrase of a note.")
    misread = "and a misread source" if ARTICLE.name in sources else "but not a misread source"
    return f"{model} gave a second opinion, and saw a paraphrased note, {misread}."


def _ask(request: dict[str, Any]) -> Response:
    answer = claude.ask(request)
    claude.report(answer)
    if isinstance(answer, Failure):
        raise Failed(answer.message)
    return answer
