"""Works a run until it finishes or must wait. Each step starts from what is stored."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from agent import budgets, claude, exhibits, opinions, stakes, transcript
from agent.claims import Claim, LeaseLost
from agent.models import Run, Turn
from agent.responses import CLAUDE, Failure, Next, Response, interpret
from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import stop_switch
from approvals.gate.execution import remember
from approvals.gate.explanations import reports
from approvals.gate.intake import Call, propose
from approvals.gate.locks import locked
from approvals.models.active_policy import current_policy, in_force
from approvals.plumbing.leases import MAX_ATTEMPTS, kept_alive
from approvals.plumbing.patience import next_try
from approvals.tools.subjects import subjects

logger = logging.getLogger(__name__)

MOST_TOKENS = 32_768
STOPPED_BY_CONTENT = ("refusal", "model_context_window_exceeded")
NUDGE = [transcript.text_block("Your last turn was empty. Carry on, or give your final answer.")]


def advance(run_id: int) -> None:
    claim = Claim.take(run_id)
    if claim is None:
        return
    try:
        while claim.run.lease:
            with claim.as_last_read():
                _step(claim)
    except LeaseLost:
        logger.info("%s was taken over", claim.run)
    except Exception:
        logger.exception("A step of %s failed", claim.run)
        _recover(claim)


def _step(claim: Claim) -> None:
    run, last = claim.run, claim.history[-1]
    if stop_switch.agent_is_stopped():
        with claim.locked():
            _put_off(run)
    elif run.attempts > MAX_ATTEMPTS:
        with claim.locked():
            _fail(run, "Its worker stopped each time it took this run.")
    elif last.stop_reason != "tool_use":
        _ask_the_model(claim)
    elif last.batch and last.batch.settled_at:
        # These are stored with the response to them. Until then they can be made again.
        place = {use["id"]: at for at, use in enumerate(last.blocks("tool_use"))}
        told = sorted(reports(run.mandate, last.batch), key=lambda each: place[each.call_id])
        claim.tell(list(map(transcript.result_block, told)))
    elif question := claim.weighing(lambda: _put_to_the_gate(claim.run, claim.history[-1])):
        _ask_for_an_opinion(claim, question)


def _ask_the_model(claim: Claim) -> None:
    run, budget = claim.run, current_policy().budget
    if use := budgets.reached(run, claim.history, budget, claim.spent_today):
        with claim.locked():
            _await_extension(run, use)
        return
    if news := subjects().news(run.mandate):
        with claim.locked():
            remember(run.mandate, news)
            claim.tell([transcript.text_block(news.result)])
    request = transcript.request_for(run, claim.history)
    if not _may_spend(claim, request):
        return
    answer = _ask(claim, request)
    if isinstance(answer, Failure):
        with claim.locked():
            if not (answer.content_refused and exhibits.withdraw_newest(run, claim.history)):
                _take_failure(run, answer, claim.turns)
    elif question := _act_on(claim, answer):
        _ask_for_an_opinion(claim, question)


def _act_on(claim: Claim, response: Response) -> opinions.Question | None:
    """Store a response and propose its calls, in one transaction."""

    def act() -> opinions.Question | None:
        _take_response(claim, response)
        run, last, question = claim.run, claim.history[-1], None
        if run.lease and last.stop_reason == "tool_use" and not stop_switch.agent_is_stopped():
            question = _put_to_the_gate(run, last)
        claim.spent_today += budgets.charge(run.mandate, run.model, response.usage)
        stakes.give_back(run, claim.stake)
        return question

    as_asked = claim.copy()
    try:
        return claim.weighing(act)
    except Exception:
        # A response that came too late, or could not be acted on, has still been paid for.
        _pay(claim, claim.run.model, response)
        with as_asked.locked():
            _take_response(as_asked, response)
        raise


def _ask_for_an_opinion(claim: Claim, question: opinions.Question) -> None:
    run = claim.run
    answer: Response | Failure
    if run.is_offline:
        answer = Failure("The stand-in can't give one.")
    elif budgets.is_out_of_money(run, current_policy().budget, claim.spent_today):
        answer = Failure("The budget is spent.")
    elif _may_spend(claim, request := question.request()):
        answer = _ask(claim, request)
    else:
        return
    if isinstance(answer, Response):
        _pay(claim, question.model, answer)
    with claim.locked():
        run.opinions.create(call_id=question.call_id, flags=question.flags(answer))


def _may_spend(claim: Claim, request: dict[str, Any]) -> bool:
    """Otherwise the run has been put off, or has ended at its rehearsal's cap."""
    run = claim.run
    if not run.mandate.is_rehearsed:
        return True
    claim.stake = stakes.most_for(run, request)
    with claim.locked():
        room = stakes.place(run, claim.stake)
        if room is stakes.Room.LATER:
            _put_off(run)
        elif room is stakes.Room.NONE:
            run.limit = Run.Limit.CAP
            _fail(run, f"It stopped at {Run.Limit.CAP.label}.")
    return room is stakes.Room.TAKEN


def _ask(claim: Claim, request: dict[str, Any]) -> Response | Failure:
    """The one call to the model. No transaction is open."""
    run, began = claim.run, timezone.now()
    with kept_alive(run):
        answer = claude.ask(request)
    if run.mandate.is_rehearsed:
        if isinstance(answer, Failure):
            stakes.give_back(run, claim.stake)
    elif not run.is_offline and (claim.claude_is_failing or isinstance(answer, Failure)):
        claim.claude_is_failing = claude.report(answer)
    if not (isinstance(answer, Failure) and answer.is_outage):
        run.seconds_worked += (timezone.now() - began).total_seconds()
    return answer


def _pay(claim: Claim, model: str, response: Response) -> None:
    with locked(claim.run.pk) as mandate:
        budgets.charge(mandate, model, response.usage)
        stakes.give_back(claim.run, claim.stake)


def _take_response(claim: Claim, response: Response) -> None:
    run, history, usage = claim.run, claim.history, response.usage
    reading = interpret(
        response, {use["id"] for turn in history for use in turn.blocks("tool_use")}
    )
    turn = Turn(
        run=run,
        role=Turn.Role.ASSISTANT,
        content=response.content,
        stop_reason=response.stop_reason or "",
        discarded=reading.discarded,
        request_id=response.request_id,
        input_tokens=usage.input_tokens,
        cache_write_tokens=usage.cache_creation_input_tokens or 0,
        cache_read_tokens=usage.cache_read_input_tokens or 0,
        output_tokens=usage.output_tokens,
    )
    claim.turns.append(turn)
    run.steps, run.attempts, run.problem, run.failing_since = run.steps + 1, 1, "", None
    match reading.next:
        case Next.NUDGE if history[-1].content != NUDGE:
            claim.tell(NUDGE)
        case Next.FINISH | Next.NUDGE:
            run.answer = turn.text
            _finish(run, Run.Status.DONE)
        case Next.ASK_WITH_MORE_ROOM if run.max_tokens < MOST_TOKENS:
            run.max_tokens *= 2
        case Next.FAIL if turn.stop_reason in STOPPED_BY_CONTENT:
            if exhibits.withdraw_newest(run, history):
                turn.discarded = "Claude would not take a file, so the run went on without it."
            else:
                _fail(run, reading.discarded)
        case Next.FAIL | Next.ASK_WITH_MORE_ROOM:
            _fail(run, reading.discarded)


def _put_to_the_gate(run: Run, turn: Turn) -> opinions.Question | None:
    """Propose the turn's calls, unless one needs a second opinion first, and wait if need be."""
    if turn.batch:
        turn.batch.refresh_from_db()
    else:
        calls = [Call(use["id"], use["name"], use.get("input")) for use in turn.blocks("tool_use")]
        if question := opinions.next_question(run, calls, in_force()):
            return question
        turn.batch = propose(run.mandate, opinions.with_opinions(run, calls), turn.text)
        if turn.pk:
            turn.save(update_fields=["batch"])
    if run.mandate.is_rehearsed and any(call.would_have_asked for call in run.mandate.calls):
        _finish(run, Run.Status.DONE)
    # The mandate is locked, so the batch can't settle between this look and the run's wait.
    elif turn.batch.settled_at is None:
        _release(run, Run.Status.WAITING)
    return None


def _take_failure(run: Run, failure: Failure, turns: Sequence[Turn] = ()) -> None:
    if failure.thinking_refused:
        run.thinking_from = max(turn.pk or 0 for turn in turns) + 1
    if failure.transient and (again := _next_attempt(run, failure)):
        run.problem, run.lease, run.due_at = failure.message, None, again
    else:
        _fail(run, failure.message)


def _next_attempt(run: Run, failure: Failure) -> datetime | None:
    """An outage is waited out by the clock. Only a run's own faults use up its attempts."""
    now = timezone.now()
    if not failure.is_outage:
        wait = timedelta(seconds=2 ** (run.attempts - 1))
        return now + wait if run.attempts < MAX_ATTEMPTS else None
    run.attempts, run.failing_since = 0, run.failing_since or now
    left = (run.failing_since + CLAUDE.patience - now).total_seconds()
    if left <= failure.retry_after:
        return None
    return max(next_try(run.failing_since), now + timedelta(seconds=failure.retry_after))


def _recover(claim: Claim) -> None:
    """Back off after a fault of our own. If even that can't be stored, the lease runs out."""
    failure = Failure("Kitebase hit an error; its log has the details.", transient=True)
    stored = replace(claim, run=Run.objects.get(pk=claim.run.pk), turns=[])
    with suppress(LeaseLost), stored.locked():
        _take_failure(stored.run, failure)


def _put_off(run: Run) -> None:
    """Until the next sweep, at the cost of no attempt."""
    run.lease, run.due_at, run.attempts = None, timezone.now(), run.attempts - 1


def _await_extension(run: Run, use: budgets.Use) -> None:
    run.limit, run.problem = use.limit, f"It stopped at {use.limit.label}: {use}."
    if run.mandate.is_rehearsed:
        _fail(run, run.problem)
        return
    run.limited_at = timezone.now()
    _release(run, Run.Status.WAITING)
    audit.record(AuditAction.RUN_LIMITED, run.mandate, detail=use.limit)


def _fail(run: Run, problem: str) -> None:
    run.problem, run.failing_since = problem, timezone.now()
    _finish(run, Run.Status.FAILED)


def _finish(run: Run, status: Run.Status) -> None:
    run.finished_at = timezone.now()
    _release(run, status)
    audit.record(AuditAction(f"run.{status}"), run.mandate)


def _release(run: Run, status: Run.Status) -> None:
    run.status, run.lease, run.due_at = status, None, None
