"""Starts runs, wakes them, and finds those that a lost message or worker left behind."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agent.models import Run, Turn
from agent.transcript import text_block, tool_definitions
from approvals import audit, hints
from approvals.errors import Conflict
from approvals.mandates import grant
from approvals.models import Batch, User
from approvals.moves import locked
from approvals.policies import current_policy
from approvals.policy.scope import Scope
from approvals.policy.terms import Mode
from approvals.sweep import AT_ONCE

ADVANCE = "agent.advance"


@transaction.atomic
def start(
    scope: Scope, *, by: User, request: str, mode: Mode, system: str, briefing: str, model: str = ""
) -> Run:
    mandate = grant(scope, by=by, request=request, mode=mode)
    run = Run.objects.create(
        mandate=mandate,
        model=model or settings.AGENT_MODEL,
        system=system,
        tools=tool_definitions(scope, mode),
        due_at=timezone.now(),
    )
    opening = f"{briefing}\n\nRequest: {mandate.request}"
    run.turns.create(role=Turn.Role.USER, content=[text_block(opening)])
    hints.enqueue(ADVANCE, run.pk)
    hints.refresh_pages()
    return run


def wake(batch: Batch, **_: Any) -> None:
    _resume(batch.mandate_id, Run.Status.WAITING)


def can_retry(run: Run) -> bool:
    return run.status == Run.Status.FAILED and run.steps < current_policy().budget.steps


def retry(run: Run, *, by: User) -> None:
    """Carry on from the stored transcript. Nothing that has run is run again."""
    with locked(run.pk) as mandate:
        run.refresh_from_db()
        if not can_retry(run):
            raise Conflict("Only a run that has failed, and has steps left, can be retried.")
        _resume(run.pk, Run.Status.FAILED)
        audit.record("run.retried", mandate, by=by)


def sweep() -> None:
    due = Run.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    for pk in due.values_list("pk", flat=True)[:AT_ONCE]:
        hints.enqueue(ADVANCE, pk)


def _resume(run_id: int, status: Run.Status) -> None:
    resumed = Run.objects.filter(pk=run_id, status=status).update(
        status=Run.Status.RUNNING, due_at=timezone.now(), attempts=0, problem="", finished_at=None
    )
    if resumed:
        hints.enqueue(ADVANCE, run_id)
