"""The figures that managers read. docs/metrics.md defines each of them."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, Min, QuerySet
from django.utils import timezone

from approvals.models import Proposal
from approvals.models.proposals import Ending, Status
from approvals.policy.terms import Risk, Ruling

PERIODS = (1, 7, 28, 90)
DEFAULT_PERIOD = 28
ANSWERED = (Ending.APPROVED, Ending.EDITED, Ending.DENIED)


@dataclass(frozen=True)
class Wait:
    median: float | None
    p95: float | None


@dataclass(frozen=True)
class Figures:
    cards: int
    decisions: dict[str, int]
    rates: dict[str, float | None]
    wait_seconds: Wait
    blocked: int


@dataclass(frozen=True)
class Backlog:
    cards: int
    oldest: datetime | None


@dataclass(frozen=True)
class Metrics(Figures):
    days: int
    backlog: Backlog
    tools: dict[str, Figures]


def measure(days: int = DEFAULT_PERIOD) -> Metrics:
    since = timezone.now() - timedelta(days=days)
    proposals = Proposal.objects.filter(mandate__by_hand=False)
    cards = proposals.filter(decided_at__gte=since).exclude(ending="")
    blocked = proposals.filter(status=Status.BLOCKED, verdict=Ruling.BLOCK, created_at__gte=since)
    tools = {
        *cards.values_list("tool", flat=True).distinct(),
        # A call with no risk named a tool that doesn't exist.
        *blocked.filter(risk__in=list(Risk)).values_list("tool", flat=True).distinct(),
    }
    waiting = proposals.filter(status=Status.PENDING)
    return Metrics(
        **vars(_figures(cards, blocked)),
        days=days,
        backlog=Backlog(**waiting.aggregate(cards=Count("pk"), oldest=Min("created_at"))),
        tools={
            tool: _figures(cards.filter(tool=tool), blocked.filter(tool=tool))
            for tool in sorted(tools)
        },
    )


def _figures(cards: QuerySet[Proposal], blocked: QuerySet[Proposal]) -> Figures:
    counts = dict.fromkeys(Ending.values, 0) | dict(
        cards.values_list("ending").annotate(Count("pk"))
    )
    total, answered = sum(counts.values()), sum(counts[ending] for ending in ANSWERED)
    waits = (
        cards.filter(ending__in=ANSWERED)
        .annotate(wait=F("decided_at") - F("created_at"))
        .order_by("wait")
        .values_list("wait", flat=True)
    )

    def percentile(share: float) -> float | None:
        return waits[math.ceil(share * answered) - 1].total_seconds() if answered else None

    return Figures(
        cards=total,
        decisions=counts,
        rates={ending: count / total if total else None for ending, count in counts.items()},
        wait_seconds=Wait(percentile(0.5), percentile(0.95)),
        blocked=blocked.count(),
    )
