"""Works the figures out. One with nothing behind it is None, never zero."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db.models import Count, Expression, F, Min, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from approvals.metrics.percentile import Percentile
from approvals.metrics.selection import COUNTED, Selection
from approvals.models import Tally, User
from approvals.models.proposals import Ending

TOP_REASONS = 5
TIMES = ("wait", "read", "reply")
COUNTS = (*Ending.values, "blocked", "unasked", "timed_approvals", "hasty", "batched", "incidents")
AGGREGATES = {
    **{f"n_{name}": Count("pk", filter=COUNTED[name]) for name in COUNTS},
    **{f"{time}_{rank}": Percentile(f"{time}_ms", rank) for time in TIMES for rank in (50, 95)},
}


@dataclass(frozen=True)
class Spread:
    median: float | None
    p95: float | None


@dataclass(frozen=True)
class Figures:
    calls: int
    cards: int
    decisions: dict[str, int]
    blocked: int
    unasked: int
    rates: dict[str, float | None]
    wait_seconds: Spread
    reading_seconds: Spread
    reply_seconds: Spread
    timed_approvals: int
    hasty: int
    batched: int
    incidents: int
    incidents_per_thousand: float | None


@dataclass(frozen=True)
class Runs:
    count: int
    cards_per_run: float | None
    tokens_per_run: float | None
    usd_per_run: float | None


@dataclass(frozen=True)
class Period(Figures):
    since: date
    until: date
    runs: Runs


@dataclass(frozen=True)
class Backlog:
    cards: int
    oldest: datetime | None


@dataclass(frozen=True)
class Metrics(Period):
    days: int
    previous: Period
    backlog: Backlog
    reasons: dict[str, dict[str, int]]
    consultations: dict[str, dict[str, int]]
    daily: dict[date, Figures]
    tools: dict[str, Figures]
    rules: dict[str, Figures]
    reviewers: dict[str, Figures]
    agents: dict[str, Figures]
    """Outside agents. Unless one is chosen, the backlog is the only other figure with theirs."""


def measure(selection: Selection) -> Metrics:
    tallies = selection.tallies()
    by_day = _by(tallies, TruncDate("at", tzinfo=timezone.get_default_timezone()))
    by_reviewer = _by(tallies, F("reviewer"), reviewer__isnull=False)
    reviewers = User.objects.filter(pk__in=by_reviewer).order_by("username")
    return Metrics(
        **vars(_period(selection)),
        days=selection.days,
        previous=_period(selection.before()),
        backlog=Backlog(
            **selection.backlog().aggregate(cards=Count("pk"), oldest=Min("created_at"))
        ),
        reasons=_reasons(selection),
        consultations=_consultations(selection),
        daily={day: by_day.get(day, NOTHING) for day in selection.dates},
        tools=_by(tallies, F("tool"), tool__gt=""),
        rules=_by(tallies, F("rule"), rule__gt=""),
        reviewers={user.username: by_reviewer[user.pk] for user in reviewers},
        agents=_by(selection.outside_tallies(), F("agent")),
    )


def _period(selection: Selection) -> Period:
    figures = _figures(selection.tallies().aggregate(**AGGREGATES))
    spent = selection.runs().aggregate(
        runs=Count("pk"), used=Sum("tokens", default=0), micros=Sum("cost_micros", default=0)
    )
    totals = figures.cards, spent["used"], spent["micros"] / 1_000_000
    runs = Runs(spent["runs"], *(share(total, spent["runs"]) for total in totals))
    return Period(**vars(figures), since=selection.since, until=selection.until, runs=runs)


def _by(tallies: QuerySet[Tally], key: Expression | F, **only: object) -> dict[Any, Figures]:
    rows = tallies.filter(**only).values(key=key).annotate(**AGGREGATES)
    return {row["key"]: _figures(row) for row in rows.order_by("key")}


def _reasons(selection: Selection) -> dict[str, dict[str, int]]:
    rows = selection.tallies().exclude(reason="").values_list("way", "reason")
    top: dict[str, dict[str, int]] = {Tally.Way.DENIED.value: {}, Tally.Way.BLOCKED.value: {}}
    for way, reason, count in rows.annotate(count=Count("pk")).order_by("-count", "reason"):
        if len(top[way]) < TOP_REASONS:
            top[way][reason] = count
    return top


def _consultations(selection: Selection) -> dict[str, dict[str, int]]:
    endings: dict[str, dict[str, int]] = {}
    rows = selection.consultations().values_list("tool", "reason").annotate(Count("pk"))
    for tool, ending, count in rows.order_by("tool", "reason"):
        endings.setdefault(tool, {})[ending] = count
    return endings


def _figures(row: Mapping[str, Any]) -> Figures:
    count = {name: row.get(f"n_{name}", 0) for name in COUNTS}
    decisions = {ending: count[ending] for ending in Ending.values}
    cards = sum(decisions.values())
    calls = cards + count["blocked"] + count["unasked"]

    def spread(time: str) -> Spread:
        ranks = row.get(f"{time}_50"), row.get(f"{time}_95")
        return Spread(*(None if ms is None else ms / 1_000 for ms in ranks))

    return Figures(
        calls=calls,
        cards=cards,
        decisions=decisions,
        rates={
            **{ending: share(count[ending], cards) for ending in decisions},
            **{way: share(count[way], calls) for way in ("blocked", "unasked")},
            "hasty": share(count["hasty"], count["timed_approvals"]),
        },
        wait_seconds=spread("wait"),
        reading_seconds=spread("read"),
        reply_seconds=spread("reply"),
        incidents_per_thousand=share(1_000 * count["incidents"], count["unasked"]),
        **{name: count[name] for name in COUNTS if name not in decisions},
    )


def share(part: float, whole: int) -> float | None:
    return part / whole if whole else None


NOTHING = _figures({})
