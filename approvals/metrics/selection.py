"""Which calls and runs a figure is about."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from django.db.models import Q, QuerySet

from approvals.models import Mandate, Proposal, Tally
from approvals.models.proposals import Ending, Status
from approvals.plumbing.days import midnight, today

DEFAULT_DAYS = 28
MOST_DAYS = 366
EARLIEST, LATEST = date(2000, 1, 1), date(2999, 12, 31)
HASTY_MS = 2_000

_APPROVED = Q(way=Tally.Way.APPROVED)
COUNTED = {
    **{way: Q(way=way) for way in Tally.Way.values},
    "all": Q(),
    "cards": Q(way__in=Ending.values),
    "answered": Q(wait_ms__isnull=False),
    "timed": Q(read_ms__isnull=False),
    "timed_approvals": _APPROVED & Q(read_ms__isnull=False),
    "hasty": _APPROVED & Q(read_ms__lt=HASTY_MS),
    "batched": Q(batched=True),
    "replies": Q(reply_ms__isnull=False),
    "incidents": Q(way=Tally.Way.UNASKED, incident=True),
}
"""The calls behind each figure. The figure and the list that it leads to both come from here."""


@dataclass(frozen=True)
class Selection:
    """Whole days of the desk's own, ending with `until`."""

    days: int = DEFAULT_DAYS
    until: date = field(default_factory=today)
    tool: str = ""
    rule: str = ""
    reviewer: str = ""
    agent: str = ""
    """An outside agent, whose calls are counted in place of our own agent's."""

    @property
    def since(self) -> date:
        return self.until - timedelta(days=self.days - 1)

    @property
    def dates(self) -> list[date]:
        return [self.since + timedelta(days=offset) for offset in range(self.days)]

    @property
    def start(self) -> datetime:
        return midnight(self.since)

    @property
    def end(self) -> datetime:
        return midnight(self.until + timedelta(days=1))

    @property
    def filters(self) -> dict[str, str]:
        names = ("tool", "rule", "reviewer", "agent")
        return {name: value for name in names if (value := getattr(self, name))}

    @property
    def is_narrowed(self) -> bool:
        return bool(self.filters)

    def before(self) -> "Selection":
        return replace(self, until=self.since - timedelta(days=1))

    def tallies(self) -> QuerySet[Tally]:
        return self._tallies().exclude(way=Tally.Way.CONSULTED)

    def outside_tallies(self) -> QuerySet[Tally]:
        """Of every outside agent, or of the one that is chosen."""
        theirs = self._tallies() if self.agent else self._anyones().exclude(agent="")
        return theirs.exclude(way=Tally.Way.CONSULTED)

    def consultations(self) -> QuerySet[Tally]:
        return self._tallies().filter(way=Tally.Way.CONSULTED)

    def runs(self) -> QuerySet[Mandate]:
        runs = Mandate.objects.filter(
            by_hand=False, stage=None, created_at__gte=self.start, created_at__lt=self.end
        )
        runs = runs.filter(agent=self.agent)
        if self.filters.keys() - {"agent"}:
            return runs.filter(pk__in=self._tallies().values("mandate"))
        return runs

    def backlog(self) -> QuerySet[Proposal]:
        waiting = Proposal.objects.filter(status=Status.PENDING, mandate__by_hand=False)
        whose = Q(mandate__agent=self.agent) if self.agent else Q()
        return waiting.filter(self._narrowed("holder"), whose)

    def _tallies(self) -> QuerySet[Tally]:
        return self._anyones().filter(agent=self.agent)

    def _anyones(self) -> QuerySet[Tally]:
        return Tally.objects.filter(self._narrowed("reviewer"), at__gte=self.start, at__lt=self.end)

    def _narrowed(self, person: str) -> Q:
        wanted = {"tool": self.tool, "rule": self.rule, f"{person}__username": self.reviewer}
        return Q(**{column: value for column, value in wanted.items() if value})
