"""How many planted faults were caught, by whom and of which kind."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from approvals.plumbing.spreadsheets import csv_line
from approvals.policy.bounds import Catches
from kitebase.desk.models import Exercise

PERIOD = timedelta(days=90)
RECENT = 20
"""How many of a reviewer's cards say how they are doing now."""

K = TypeVar("K", bound=Hashable)


def decided() -> QuerySet[Exercise]:
    ends = [Exercise.Outcome.CAUGHT, Exercise.Outcome.MISSED]
    since = timezone.now() - PERIOD
    return Exercise.objects.filter(outcome__in=ends, is_a_trial=False, dealt_at__gt=since)


def by_fault() -> dict[str, Catches]:
    found = _counted(decided().values_list("fault", "outcome"))
    rows = {str(label): found.get(fault, Catches()) for fault, label in Exercise.Fault.choices}
    return rows | {"All": sum(found.values(), Catches())}


def by_reviewer() -> dict[int, Catches]:
    return _counted(decided().order_by("-pk").values_list("reviewer", "outcome"), RECENT)


def as_csv() -> Iterator[str]:
    yield csv_line(["dealt_at", "reviewer", "fault", "outcome"])
    rows = (
        decided().order_by("pk").values_list("dealt_at", "reviewer__username", "fault", "outcome")
    )
    yield from (csv_line([at.isoformat(timespec="seconds"), *rest]) for at, *rest in rows)


def _counted(rows: Iterable[tuple[K, str]], most: int | None = None) -> dict[K, Catches]:
    outcomes = defaultdict(list)
    for key, outcome in rows:
        outcomes[key].append(outcome == Exercise.Outcome.CAUGHT)
    return {key: Catches(sum(each[:most]), len(each[:most])) for key, each in outcomes.items()}
