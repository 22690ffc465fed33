"""A worker's hold on a run. Its changes are stored together, and only while its lease stands."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from typing import Self, TypeVar
from uuid import UUID, uuid4

from django.db.models import Exists, F, Model, OuterRef, QuerySet, Subquery
from django.utils import timezone

from agent import budgets
from agent.models import Run, Turn
from agent.responses import CLAUDE
from agent.transcript import Block
from approvals.gate import controls, outages
from approvals.gate.locks import locked
from approvals.plumbing import days, pushes
from approvals.plumbing.leases import kept_alive, lease_end
from approvals.plumbing.slow_work import restartable
from approvals.plumbing.statements import compiled, first

T = TypeVar("T")

PROGRESS = (
    *("status", "lease", "due_at", "attempts", "steps", "seconds_worked", "problem", "answer"),
    *("max_tokens", "thinking_from", "limit", "limited_at", "failing_since", "finished_at"),
)


class LeaseLost(Exception):
    """The run was cancelled or taken over, so this worker must store nothing more."""


@dataclass
class Claim:
    run: Run
    lease: UUID
    turns: list[Turn]
    """While the lease holds, no one else adds one. The newest may not be stored yet."""
    last_read: Model
    """The row that the policy, the stops and the day's spend last came with."""
    spent_today: int
    claude_is_failing: bool
    stake: int = 0
    """In a rehearsal, for the call of the model that is under way."""

    @classmethod
    def take(cls, run_id: int) -> Self | None:
        lease, runs = uuid4(), Run.objects.filter(pk=run_id)
        due = runs.filter(status=Run.Status.RUNNING, due_at__lte=timezone.now())
        if not due.update(lease=lease, due_at=lease_end(), attempts=F("attempts") + 1):
            return None
        run = first(_leased(run_id, lease, days.today()))
        if run is None:
            return None
        turns, fetched = _turns_of(run_id), vars(run)
        for turn in turns:
            turn.run = run
        return cls(run, lease, turns, run, fetched["spent"] or 0, fetched["in_outage"])

    @property
    def history(self) -> list[Turn]:
        """The turns that the model is shown."""
        return [turn for turn in self.turns if not turn.discarded]

    def tell(self, content: list[Block]) -> None:
        self.turns.append(Turn(run=self.run, role=Turn.Role.USER, content=content))

    def as_last_read(self) -> AbstractContextManager[None]:
        """Between transactions, the worker goes by what it read in the last."""
        return controls.as_fetched_with(self.last_read)

    def copy(self) -> Self:
        """To go on from, if a transaction is rolled back."""
        return replace(self, run=copy(self.run), turns=list(map(copy, self.turns)))

    def weighing(self, step: Callable[[], T]) -> T:
        """Take a step as `locked` would. One that weighs calls may have to begin again."""
        before = self.copy()

        def start_over() -> AbstractContextManager[None]:
            fresh = before.copy()
            self.run, self.turns = fresh.run, fresh.turns
            return kept_alive(self.run)

        return restartable(self.locked, lambda _: step(), start_over)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A transaction that stores the run's `PROGRESS` and new turns as it ends."""
        run = self.run
        # With the steps, a transaction that committed in spite of an error is not made twice.
        mine = Run.objects.filter(pk=run.pk, lease=self.lease, steps=run.steps)
        with locked(run.pk, self.lease, run.steps, days.today(), also=_standing) as mandate:
            fetched = vars(mandate)
            if mandate.cancelled_at or not fetched["is_mine"]:
                raise LeaseLost
            run.mandate = self.last_read = mandate
            run.due_at, self.spent_today = lease_end(), fetched["spent"] or 0
            yield
            # A takeover needs no lock, so it may have come since the look above.
            if not mine.update(**{name: getattr(run, name) for name in PROGRESS}):
                raise LeaseLost
            Turn.objects.bulk_create([turn for turn in self.turns if turn.pk is None])
            pushes.refresh_pages(pushes.run(run.pk))
            if run.status != Run.Status.RUNNING:
                pushes.refresh_run(run.pk, mandate.subject)
            if run.status == Run.Status.FAILED and not mandate.is_rehearsed:
                pushes.refresh_pages(pushes.Topic.OUTAGES)
            if run.limited_at:
                pushes.refresh_pages(pushes.Topic.LIMITS)


@compiled
def _leased(run_id: int, lease: UUID, today: date) -> QuerySet[Run]:
    mine = Run.objects.filter(pk=run_id, lease=lease).select_related("mandate")
    also = {"spent": budgets.spent_on(today), "in_outage": Exists(outages.failing(CLAUDE))}
    return mine.annotate(**controls.COLUMNS, **also)


@compiled
def _turns_of(run_id: int) -> QuerySet[Turn]:
    return Turn.objects.filter(run=run_id).select_related("batch")


def _standing(lease: UUID, steps: int, today: date) -> dict[str, Subquery]:
    mine = Run.objects.filter(pk=OuterRef("pk"), lease=lease, steps=steps)
    return {"is_mine": Exists(mine), "spent": budgets.spent_on(today)}
