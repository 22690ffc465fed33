"""Starts, wakes, extends and cancels runs, and finds those that were left behind."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from agent import budgets
from agent.models import Opinion, Run, Turn
from agent.transcript import text_block, tool_definitions
from approvals import audit
from approvals.audit import AuditAction
from approvals.audit.erasure import ERASED, erase_words
from approvals.gate import mandates, stop_switch
from approvals.gate.execution import remember
from approvals.gate.locks import RUNNING_RECORD, locked
from approvals.gate.signals import mandate_erased
from approvals.gate.sweep import AT_ONCE
from approvals.models import Mandate, Stage, User
from approvals.models.active_policy import current_policy
from approvals.plumbing import days, pushes, task_queue
from approvals.plumbing.errors import Conflict, NoAuthority
from approvals.plumbing.leases import MAX_ATTEMPTS, shows_life
from approvals.plumbing.task_queue import Queue
from approvals.policy.scope import Scope
from approvals.policy.terms import Mode, Risk
from approvals.tools import Source
from approvals.tools.subjects import subjects

ADVANCE = "agent.advance"
SUSPECT_FROM = MAX_ATTEMPTS - 2
LIVE = Q(mandate__stage=None)


@transaction.atomic
def start(
    scope: Scope,
    *,
    by: User | None,
    request: str,
    mode: Mode,
    system: str,
    briefing: str,
    model: str = "",
    holder: User | None = None,
    checkpoint: bool = False,
    told: Sequence[Source] = (),
    stage: Stage | None = None,
) -> Run:
    """`told` is what `system` and `briefing` give it to read."""
    mandate = mandates.grant(
        scope,
        by=by,
        request=request,
        mode=mode,
        holder=holder,
        checkpoint=checkpoint,
        told=told,
        stage=stage,
    )
    run = Run.objects.create(
        mandate=mandate,
        model=model or settings.AGENT_MODEL,
        system=system,
        tools=tool_definitions(mandate.scope, mode),
        due_at=timezone.now(),
    )
    first = "".join(f"\nBefore you change anything: {tool}" for tool in mandate.preconditions)
    opening = f"{briefing}{first}{_first_news(mandate)}\n\nRequest: {mandate.request}"
    run.turns.create(role=Turn.Role.USER, content=[text_block(opening)])
    _queue(mandate)
    return run


def wake(mandate: Mandate, **_: Any) -> None:
    _resume(mandate, status=Run.Status.WAITING)


def can_retry(run: Run) -> bool:
    is_barred = run.limit or run.mandate.erased_at or run.mandate.is_rehearsed
    return run.status == Run.Status.FAILED and not is_barred


def retry(run: Run, *, by: User) -> None:
    """Carry on from the stored transcript. Nothing that has run is run again."""
    with locked(run.pk) as mandate:
        run.refresh_from_db()
        if not can_retry(run):
            raise Conflict("A run can be retried only if it has failed, other than at a limit.")
        _resume(mandate)
        audit.record(AuditAction.RUN_RETRIED, mandate, by=by)
        pushes.refresh_pages(pushes.Topic.OUTAGES)


def rehearse_on(stage: Stage) -> None:
    """Those that its cap or a fault had stopped carry on."""
    stopped = Run.objects.filter(mandate__stage=stage, mandate__erased_at=None)
    stopped = stopped.filter(status=Run.Status.FAILED, limit__in=["", Run.Limit.CAP])
    for pk in stopped.order_by("pk").values_list("pk", flat=True):
        with locked(pk) as mandate:
            _resume(mandate, status=Run.Status.FAILED)


def live_work_waits() -> bool:
    """For a free thread, or for Claude to answer again."""
    return Run.objects.filter(LIVE, due_at__isnull=False, lease=None).exists()


def failed() -> QuerySet[Run]:
    """Those that need a person: no one has retried or dismissed them, or begun anything since."""
    # An outside agent may open a mandate on every ticket, only to read it.
    begun = Mandate.objects.filter(Q(agent="") | Q(proposals__expires_at__isnull=False))
    since = begun.filter(subject=OuterRef("mandate__subject"), pk__gt=OuterRef("pk"))
    unheeded = Run.objects.filter(status=Run.Status.FAILED, failing_since__isnull=False)
    return unheeded.filter(LIVE, ~Exists(since), mandate__erased_at=None).order_by("pk")


def dismiss(run: Run, *, by: User) -> None:
    """Leave a run failed, and stop telling people of it."""
    with locked(run.pk) as mandate:
        if failed().filter(pk=run.pk).update(failing_since=None):
            audit.record(AuditAction.RUN_DISMISSED, mandate, by=by)
            pushes.refresh_pages(pushes.Topic.OUTAGES, pushes.Topic.RUNS)


def follow_up(run: Run, *, by: User, request: str) -> None:
    """Carry a finished run on, with all that it has read, under the scope that it had."""
    with locked(run.pk) as mandate:
        run.refresh_from_db()
        if run.status != Run.Status.DONE:
            raise Conflict(f"A run can be written to once it is done. This one is {run.status}.")
        further = mandates.follow_up(mandate, request, by=by)
        again = "".join(f"\nBefore you change anything, again: {t}" for t in mandate.preconditions)
        words = f"Follow-up, on {days.today():%A %d %B %Y}{again}\n\nRequest: {further.request}"
        run.turns.create(role=Turn.Role.USER, content=[text_block(words)])
        Run.objects.filter(pk=run.pk).update(answer="")
        _resume(mandate)


def cancel(run: Run, *, by: User) -> None:
    with locked(run.pk) as mandate:
        run.refresh_from_db()
        if run.is_over:
            raise Conflict(f"This run is already over: it is {run.status}.")
        _end(run, Run.Status.CANCELLED, f"{by} cancelled this run.", by=by)
        mandates.cancel(mandate, by=by)


def withdraw(runs: Iterable[Run], why: str, *, by: User | None) -> None:
    """End runs whose subject is no longer what they were started for, whoever asked."""
    for run in runs:
        with locked(run.pk) as mandate:
            run.refresh_from_db()
            if not run.is_over:
                _end(run, Run.Status.CANCELLED, why, by=by)
                mandates.cancel(mandate, by=None)


def drop_drafts(subject: str, why: str, *, by: User) -> None:
    """No reply is wanted any more. Whatever a person has approved goes ahead all the same."""
    for run in under_way().filter(mandate__subject=subject):
        with locked(run.pk) as mandate:
            had_a_draft = mandates.drop_drafts(mandate, why)
            run.refresh_from_db()
            is_idle = not any(call.is_open and call.risk != Risk.CONSULT for call in mandate.calls)
            if is_idle and (had_a_draft or mandate.from_mail) and not run.is_over:
                _end(run, Run.Status.CANCELLED, why, by=by)
                mandates.cancel(mandate, by=None)


def under_way() -> QuerySet[Run]:
    return Run.objects.filter(status__in=[Run.Status.RUNNING, Run.Status.WAITING])


def erase(mandate_id: int, *, by: User | None, why: str) -> None:
    """Cancel what is open under a mandate, and take the words out of it and of its run."""
    with locked(mandate_id) as mandate:
        if mandate.proposals.filter(lease__isnull=False, due_at__gt=timezone.now()).exists():
            raise Conflict("A mail or a refund is being sent at this moment. Try again shortly.")
        # A delivery whose worker died is cancelled too, and so becomes unknown.
        mandate.proposals.filter(lease__isnull=False).update(lease=None, in_doubt=True)
        run = Run.objects.filter(pk=mandate_id).first()
        if run and not run.is_over:
            _end(run, Run.Status.CANCELLED, "", by=by)
        if (run and not run.is_over) or mandate.batches.filter(settled_at=None).exists():
            mandates.cancel(mandate, by=by)
        erase_words(mandate, by=by, why=why)
        Run.objects.filter(pk=mandate_id).update(answer=ERASED, problem=ERASED)
        Turn.objects.filter(run=mandate_id).update(content=[])
        Opinion.objects.filter(run=mandate_id).delete()
        mandate_erased.send(Mandate, mandate=mandate)


def at_a_limit() -> QuerySet[Run]:
    return Run.objects.filter(limited_at__isnull=False).order_by("limited_at")


def extendable_until(run: Run) -> datetime | None:
    if run.limited_at is None:
        return None
    return (
        run.limited_at + current_policy().expires_after + stop_switch.time_stopped(run.limited_at)
    )


def extend(run: Run, *, by: User) -> None:
    """Give the run the policy's budget once more or, at the day's limit, let it pass that."""
    if not by.is_manager:
        raise NoAuthority("Only a manager can extend a run.")
    with locked(run.pk) as mandate:
        run.refresh_from_db()
        until = extendable_until(run)
        if until is None or until <= timezone.now():
            raise Conflict("This run is not waiting for an extension.")
        if run.limit == Run.Limit.DAY:
            Run.objects.filter(pk=run.pk).update(past_daily_limit=True)
        else:
            mandate.allowances += 1
        _resume(mandate)
        pushes.refresh_pages(pushes.Topic.LIMITS)
        audit.record(AuditAction.RUN_EXTENDED, mandate, by=by, detail=run.limit)


def sweep() -> None:
    if stop_switch.agent_is_stopped():
        return
    policy, now = current_policy(), timezone.now()
    for run in at_a_limit().filter(limited_at__lte=now - policy.expires_after)[:AT_ONCE]:
        _expire(run)
    waiting_for_the_day = at_a_limit().filter(limit=Run.Limit.DAY).values_list("pk", flat=True)
    if not budgets.today(policy.budget).is_spent:
        for pk in waiting_for_the_day[:AT_ONCE]:
            with locked(pk) as mandate:
                _resume(mandate, status=Run.Status.WAITING, limit=Run.Limit.DAY)
                pushes.refresh_pages(pushes.Topic.LIMITS)
    due = Run.objects.filter(due_at__lte=now).order_by("due_at", "pk").values_list("pk", flat=True)
    task_queue.top_up(ADVANCE, list(due.filter(LIVE, lease=None)))
    task_queue.top_up(ADVANCE, _abandoned(now), Queue.TAKEOVERS)
    task_queue.top_up(ADVANCE, list(due.exclude(LIVE)), Queue.REHEARSALS)


def _first_news(mandate: Mandate) -> str:
    """It goes in a turn, since the prompt is cached and shared. `loop.py` tells of later news."""
    if (news := subjects().news(mandate)) is None:
        return ""
    remember(mandate, news)
    mandate.save(update_fields=RUNNING_RECORD)
    return f"\n\n{news.result}"


def _abandoned(now: datetime) -> list[int]:
    """Runs whose workers keep dying go one at a time, or the one at fault would doom the others."""
    suspect = Q(attempts__gte=SUSPECT_FROM)
    held = Run.objects.filter(LIVE).exclude(lease=None)
    runs = held.order_by("due_at", "pk").values_list("pk", flat=True)
    due = list(runs.filter(~suspect, due_at__lte=now))
    next_suspect = runs.filter(suspect, due_at__lte=now).first()
    if next_suspect and not runs.filter(suspect, shows_life()).exists():
        due.append(next_suspect)
    return due


def _expire(run: Run) -> None:
    with locked(run.pk):
        run.refresh_from_db()
        if (until := extendable_until(run)) and until <= timezone.now():
            _end(run, Run.Status.FAILED, f"{run.problem} No one extended it in time.")


def _end(run: Run, status: Run.Status, problem: str, *, by: User | None = None) -> None:
    """Clearing the lease shuts out a worker that is waiting on the model."""
    Run.objects.filter(pk=run.pk).update(
        status=status,
        problem=problem,
        lease=None,
        due_at=None,
        limited_at=None,
        failing_since=None,
        finished_at=timezone.now(),
    )
    audit.record(AuditAction(f"run.{status}"), run.mandate, by=by)
    pushes.refresh_run(run.pk, run.mandate.subject)
    if run.limited_at:
        pushes.refresh_pages(pushes.Topic.LIMITS)


def _resume(mandate: Mandate, **only_if: str) -> None:
    resumed = Run.objects.filter(pk=mandate.pk, **only_if).update(
        status=Run.Status.RUNNING,
        due_at=timezone.now(),
        attempts=0,
        problem="",
        limit="",
        limited_at=None,
        failing_since=None,
        finished_at=None,
    )
    if resumed:
        _queue(mandate)


def _queue(mandate: Mandate) -> None:
    task_queue.enqueue(ADVANCE, mandate.pk, Queue.REHEARSALS if mandate.is_rehearsed else None)
    pushes.refresh_run(mandate.pk, mandate.subject)
