"""The figures that Prometheus scrapes. Each is read afresh, so every web process answers alike.

A label's values come from a closed set, so none can hold a customer's data.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from django.db.models import Count, Min, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from agent import budgets, runs
from agent.budgets import MILLION
from agent.models import DailySpend, Run
from approvals.gate import stop_switch
from approvals.models import Mandate, Proposal, Stage
from approvals.models.active_policy import current_policy
from approvals.models.proposals import Status
from approvals.policy.terms import Risk
from approvals.tools import is_clerical
from kitebase import outages
from kitebase.desk import folders, targets
from kitebase.desk.models import Practice, Ticket
from kitebase.setup import probes, readiness

ACTING = [risk for risk in Risk if risk.acts]


class Desk(Collector):
    def collect(self) -> Iterator[Metric]:
        for part in (_cards, _customers, _runs, _effects, _spend, _health):
            yield from part()


def exposition() -> bytes:
    return generate_latest(Desk())


def _cards() -> Iterator[Metric]:
    pending = Proposal.objects.filter(status=Status.PENDING)
    found = pending.aggregate(count=Count("pk"), since=Min("created_at"))
    yield _gauge("cards_waiting", "Cards that wait for a decision.", found["count"])
    yield _gauge("oldest_card_age_seconds", "The longest such wait.", _age(found["since"]))


def _customers() -> Iterator[Metric]:
    owed, practice = Ticket.objects.filter(folders.REAL & folders.OWED), Practice.current()
    found = owed.aggregate(count=Count("pk"), since=Min("waiting_since"))
    overdue = 0
    if practice.target:
        due_by_now = targets.working_hours(practice).before(timezone.now(), practice.target)
        overdue = owed.filter(waiting_since__lt=due_by_now).count()
    yield _gauge("customers_waiting", "Tickets in Needs reply.", found["count"])
    yield _gauge("oldest_customer_wait_seconds", "The longest such wait.", _age(found["since"]))
    yield _gauge("customers_overdue", "Those past the target, in working hours.", overdue)


def _runs() -> Iterator[Metric]:
    counts = _counted_live(Run.objects.all(), "status")
    by_status = {status: counts[status,] for status in Run.Status.values}
    yield _gauges("runs", "Runs by status, of all time.", "status", by_status)
    yield _gauge("failed_runs", "Failed runs that wait for a person.", runs.failed().count())
    yield _gauge("limited_runs", "Runs that wait for an extension.", runs.at_a_limit().count())


def _effects() -> Iterator[Metric]:
    by_status = {status: 0 for status in Status.values if status != Status.REHEARSED}
    counts = _counted_live(Proposal.objects.filter(risk__in=ACTING), "risk", "status", "tool")
    for (_, status, tool), count in counts.items():
        if status in by_status and not is_clerical(tool):
            by_status[status] += count
    cleared = Proposal.objects.filter(status=Status.APPROVED, risk__in=ACTING)
    since = cleared.aggregate(at=Min(Coalesce("held_until", "decided_at", "created_at")))["at"]
    unknown = Proposal.objects.filter(status=Status.UNKNOWN).count()
    yield _gauges("effects", "Calls that change something, of all time.", "status", by_status)
    yield _gauge("oldest_effect_age_seconds", "How long a cleared one has waited.", _age(since))
    yield _gauge("unknown_outcomes", "Effects whose fate a person must find out.", unknown)


def _spend() -> Iterator[Metric]:
    today = budgets.today(current_policy().budget)
    live = DailySpend.objects.aggregate(micros=Sum("micros", default=0))
    rehearsed = _rehearsed().aggregate(micros=Sum("cost_micros", default=0))
    yield _dollars("spend_usd", "The cost of the model, rehearsals apart.", live["micros"])
    yield _dollars("rehearsal_spend_usd", "The cost of rehearsals.", rehearsed["micros"])
    yield _gauge("spend_today_usd", "What counts against the day's budget.", float(today.used))
    yield _gauge("daily_budget_usd", "The policy's usd_per_day.", float(today.allowed))


def _health() -> Iterator[Metric]:
    swept = probes.last_swept()
    ages = {outage.service.name: _age(outage.since) for outage in outages.current()}
    names = [service.name for service in outages.SERVICES]
    failing = {name: name in ages for name in names} | {"queue": not readiness.queue_answers()}
    lengths = {name: ages.get(name, 0) for name in names}
    stopped = set(stop_switch.in_force().values_list("tool", flat=True))
    sweep_age = _age(swept) if swept else math.inf
    yield _gauge("sweep_age_seconds", "Since a worker noted a sweep, twice a minute.", sweep_age)
    yield _gauges("outage", "1 while the service is failing.", "service", failing)
    yield _gauges("outage_age_seconds", "For how long it has been.", "service", lengths)
    yield _gauge("agent_stopped", "1 while the stop switch is on.", stop_switch.AGENT in stopped)
    yield _gauge("tools_stopped", "Tools that are stopped.", len(stopped - {stop_switch.AGENT}))


def _counted_live(rows: QuerySet[Any], *columns: str) -> Counter[tuple[str, ...]]:
    """All of them less the rehearsed, since an index can count those without reading a row."""

    def counted(some: QuerySet[Any]) -> Counter[tuple[str, ...]]:
        groups = some.order_by().values_list(*columns).annotate(rows=Count("*"))
        return Counter({tuple(key): count for *key, count in groups})

    return counted(rows) - counted(rows.filter(mandate__in=_rehearsed()))


def _rehearsed() -> QuerySet[Mandate]:
    return Mandate.objects.filter(stage__in=Stage.objects.all())


def _age(since: datetime | None) -> float:
    return max((timezone.now() - since).total_seconds(), 0) if since else 0


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"kitebase_{name}", meaning, value=value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"kitebase_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _dollars(name: str, meaning: str, micros: int) -> Metric:
    return CounterMetricFamily(f"kitebase_{name}", meaning, value=micros / MILLION)
