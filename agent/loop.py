"""Works a run until it finishes or must wait. Each step starts from what is stored."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.db.models import F
from django.utils import timezone

from agent import budgets, claude, opinions, transcript
from agent.models import Run, Turn
from agent.responses import Failure, Next, Response, interpret
from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import stop_switch
from approvals.gate.explanations import reports
from approvals.gate.intake import Call, propose
from approvals.gate.moves import locked
from approvals.models.active_policy import current_policy, in_force
from approvals.plumbing.leases import MAX_ATTEMPTS, kept_alive, lease_end
from approvals.policy.document import Policy

logger = logging.getLogger(__name__)

MOST_TOKENS = 32_768
LONGEST_WAIT = 900
NUDGE = [transcript.text_block("Your last turn was empty. Carry on, or give your final answer.")]


class LeaseLost(Exception):
    """The run was cancelled or taken over, so this one must store nothing more."""


def advance(run_id: int) -> None:
    run = _claim(run_id)
    if run is None:
        return
    lease = run.lease
    try:
        # While the lease holds, no one else adds a turn.
        history = list(run.turns.filter(discarded="").select_related("batch"))
        while run.lease:
            _step(run, history)
    except LeaseLost:
        logger.info("%s was taken over", run)
    except Exception:
        logger.exception("A step of %s failed", run)
        _recover(run_id, lease)


def _claim(run_id: int) -> Run | None:
    lease, runs = uuid4(), Run.objects.filter(pk=run_id)
    due = runs.filter(status=Run.Status.RUNNING, due_at__lte=timezone.now())
    if not due.update(lease=lease, due_at=lease_end(), attempts=F("attempts") + 1):
        return None
    return runs.filter(lease=lease).select_related("mandate").first()


def _step(run: Run, history: list[Turn]) -> None:
    if stop_switch.agent_is_stopped():
        with _holding(run):
            _save(run, lease=None, due_at=timezone.now(), attempts=run.attempts - 1)
    elif run.attempts > MAX_ATTEMPTS:
        with _holding(run):
            _finish(
                run, Run.Status.FAILED, problem="Its worker stopped each time it took this run."
            )
    elif history[-1].stop_reason == "tool_use":
        with _holding(run):
            question = _answer_calls(run, history)
        if question:
            _ask_for_an_opinion(run, question)
    else:
        _ask_the_model(run, history)


def _ask_the_model(run: Run, history: list[Turn]) -> None:
    policy = current_policy()
    if use := budgets.reached(run, history, policy.budget):
        with _holding(run):
            _await_extension(run, use)
        return
    with _asking(run, transcript.request_for(run, history), policy) as answer:
        if isinstance(answer, Failure):
            _take_failure(run, answer, history[-1])
        else:
            _take_response(run, answer, history)


def _ask_for_an_opinion(run: Run, question: opinions.Question) -> None:
    def keep(answer: Response | Failure) -> None:
        run.opinions.create(call_id=question.call_id, flags=question.flags(answer))

    policy = current_policy()
    if run.is_offline or budgets.is_out_of_money(run, policy.budget):
        cause = "The stand-in can't give one." if run.is_offline else "The budget is spent."
        with _holding(run):
            keep(Failure(cause))
    else:
        with _asking(run, question.request(), policy) as answer:
            keep(answer)


@contextmanager
def _asking(run: Run, request: dict[str, Any], policy: Policy) -> Iterator[Response | Failure]:
    """Call the model, then give its answer to a block that holds the run."""
    began = timezone.now()
    with kept_alive(run):
        answer = claude.ask(request)
    seconds = (timezone.now() - began).total_seconds()
    with locked(run.pk) as run.mandate:
        # A response that comes too late to be used has still been paid for.
        if isinstance(answer, Response):
            budgets.charge(run, request["model"], answer.usage, policy)
        run.seconds_worked += seconds
        if _renew(run):
            yield answer
            return
    raise LeaseLost


def _await_extension(run: Run, use: budgets.Use) -> None:
    problem = f"It stopped at {use.limit.label}: {use}."
    _save(run, limit=use.limit, limited_at=timezone.now(), problem=problem)
    _save(run, status=Run.Status.WAITING, lease=None, due_at=None)
    audit.record(AuditAction.RUN_LIMITED, run.mandate, detail=use.limit)


@contextmanager
def _holding(run: Run) -> Iterator[None]:
    """A transaction that commits only while this worker still has the run."""
    with locked(run.pk) as run.mandate:
        if not _renew(run):
            raise LeaseLost
        yield


def _renew(run: Run) -> bool:
    held = Run.objects.filter(pk=run.pk, lease=run.lease)
    return bool(held.update(due_at=lease_end(), seconds_worked=run.seconds_worked))


def _answer_calls(run: Run, history: list[Turn]) -> opinions.Question | None:
    """Unless one of them needs a second opinion first."""
    turn = history[-1]
    if turn.batch_id is None:
        calls = [Call(use["id"], use["name"], use.get("input")) for use in turn.blocks("tool_use")]
        if question := opinions.next_question(run, calls, in_force()):
            return question
        batch = turn.batch = propose(run.mandate, opinions.with_opinions(run, calls), turn.text)
        turn.save(update_fields=["batch"])
    else:
        batch = run.mandate.batches.get(pk=turn.batch_id)
    # The mandate is locked, so the batch can't settle between this look and the run's wait.
    if batch.settled_at is None:
        _save(run, status=Run.Status.WAITING, lease=None, due_at=None)
    else:
        results = [transcript.result_block(report) for report in reports(batch)]
        history.append(run.turns.create(role=Turn.Role.USER, content=results))
    return None


def _take_response(run: Run, response: Response, history: list[Turn]) -> None:
    reading = interpret(
        response, {use["id"] for turn in history for use in turn.blocks("tool_use")}
    )
    usage = response.usage
    turn = run.turns.create(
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
    _save(run, steps=run.steps + 1, attempts=1, problem="")
    was_nudged = history[-1].content == NUDGE
    if not turn.discarded:
        history.append(turn)
    match reading.next:
        case Next.NUDGE if not was_nudged:
            history.append(run.turns.create(role=Turn.Role.USER, content=NUDGE))
        case Next.FINISH | Next.NUDGE:
            _finish(run, Run.Status.DONE, answer=turn.text)
        case Next.ASK_WITH_MORE_ROOM if run.max_tokens < MOST_TOKENS:
            _save(run, max_tokens=run.max_tokens * 2)
        case Next.FAIL | Next.ASK_WITH_MORE_ROOM:
            _finish(run, Run.Status.FAILED, problem=reading.discarded)


def _take_failure(run: Run, failure: Failure, last: Turn | None = None) -> None:
    if failure.thinking_refused and last:
        _save(run, thinking_from=last.pk + 1)
    wait = max(2 ** (run.attempts - 1), failure.retry_after)
    if failure.transient and run.attempts < MAX_ATTEMPTS and wait <= LONGEST_WAIT:
        due_at = timezone.now() + timedelta(seconds=wait)
        _save(run, problem=failure.message, lease=None, due_at=due_at)
    else:
        _finish(run, Run.Status.FAILED, problem=failure.message)


def _recover(run_id: int, lease: UUID | None) -> None:
    """Back off after a fault of our own. If even that can't be stored, the lease runs out."""
    failure = Failure("Kitebase hit an error; its log has the details.", transient=True)
    with locked(run_id):
        if run := Run.objects.select_for_update().filter(pk=run_id, lease=lease).first():
            _take_failure(run, failure)


def _finish(run: Run, status: Run.Status, **columns: str) -> None:
    _save(run, status=status, lease=None, due_at=None, finished_at=timezone.now(), **columns)
    audit.record(AuditAction(f"run.{status}"), run.mandate)


def _save(run: Run, **columns: Any) -> None:
    for name, value in columns.items():
        setattr(run, name, value)
    run.save(update_fields=list(columns))
