"""What a run has used, and the limit at which it must stop. Limits are checked between steps."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.db.models import F, Subquery

from agent.models import DailySpend, Run, Turn
from agent.prices import cost_in_micros
from agent.responses import Usage
from approvals.models import Mandate
from approvals.models.active_policy import current_policy
from approvals.plumbing import days, pushes
from approvals.policy.document import Budget
from approvals.policy.verdict import Cause

MILLION = 1_000_000
IN_DOLLARS = (Run.Limit.USD, Run.Limit.DAY)


@dataclass(frozen=True)
class Use:
    """One of a run's budgets."""

    limit: Run.Limit
    used: Decimal | float
    allowed: Decimal | int

    def __str__(self) -> str:
        if self.limit in IN_DOLLARS:
            return f"${self.used:,.2f} of ${self.allowed:,.2f}"
        return f"{int(self.used):,} of {self.allowed:,} {self.limit}"

    @property
    def is_spent(self) -> bool:
        return self.used >= self.allowed


def uses(run: Run, budget: Budget) -> list[Use]:
    steps, *others = _running_totals(run, budget)
    return [steps, _cards(run, budget), *others]


def spent_on(day: date) -> Subquery:
    """In millionths of a dollar, or null. It is fetched with the row that a step reads anyway."""
    return Subquery(DailySpend.objects.filter(day=day).values("micros"))


def today(budget: Budget) -> Use:
    spent = DailySpend.objects.filter(day=days.today()).values_list("micros", flat=True)
    return _day(spent.first() or 0, budget)


def reached(run: Run, history: list[Turn], budget: Budget, spent: int) -> Use | None:
    """The limit that keeps the model from being called again, if any."""
    limits = _limits(run, budget, spent)
    # A run that has had its last card may still finish, unless it has asked for another.
    if _was_refused_a_card(history, budget):
        limits.insert(1, _cards(run, budget))
    return next((use for use in limits if use.is_spent), None)


def is_out_of_money(run: Run, budget: Budget, spent: int) -> bool:
    return any(use.is_spent for use in _limits(run, budget, spent) if use.limit in IN_DOLLARS)


def charge(mandate: Mandate, model: str, usage: Usage) -> int:
    """Call it last under the mandate's lock: every run waits for the day's row. Gives the cost."""
    is_live = not mandate.is_rehearsed
    cost = (
        charge_the_day(model, usage) if is_live else cost_in_micros(model, usage, current_policy())
    )
    mandate.cost_micros += cost
    mandate.tokens += usage.total
    return cost


def charge_the_day(model: str, usage: Usage) -> int:
    cost = cost_in_micros(model, usage, current_policy())
    spent = DailySpend.objects.filter(day=(day := days.today()))
    while not spent.update(micros=F("micros") + cost):
        DailySpend.objects.get_or_create(day=day)
    pushes.refresh_pages(pushes.Topic.RUNS)
    return cost


def _day(spent: int, budget: Budget) -> Use:
    return Use(Run.Limit.DAY, Decimal(spent) / MILLION, budget.usd_per_day)


def _running_totals(run: Run, budget: Budget) -> list[Use]:
    mandate = run.mandate
    return [
        Use(Run.Limit.STEPS, run.steps, budget.steps * mandate.allowances),
        Use(Run.Limit.SECONDS, run.seconds_worked, budget.seconds * mandate.allowances),
        Use(Run.Limit.USD, Decimal(mandate.cost_micros) / MILLION, budget.usd * mandate.allowances),
    ]


def _cards(run: Run, budget: Budget) -> Use:
    cards = run.mandate.proposals.filter(expires_at__isnull=False).count()
    return Use(Run.Limit.CARDS, cards, budget.cards * run.mandate.allowances)


def _limits(run: Run, budget: Budget, spent: int) -> list[Use]:
    is_exempt = run.past_daily_limit or run.mandate.is_rehearsed
    return [*_running_totals(run, budget), *([] if is_exempt else [_day(spent, budget)])]


def _was_refused_a_card(history: list[Turn], budget: Budget) -> bool:
    if sum(len(turn.blocks("tool_use")) for turn in history) <= budget.cards:
        return False
    batch = next((turn.batch for turn in reversed(history) if turn.batch), None)
    return batch is not None and batch.proposals.filter(cause=Cause.OVER_BUDGET).exists()
