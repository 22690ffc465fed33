"""Adds the facts up. A figure with nothing behind it is None, never zero."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import date

from django.utils import timezone

from approvals.metrics.figures import Spread, share
from approvals.metrics.percentile import nearest_rank
from approvals.metrics.selection import Selection
from approvals.metrics.sheet import Row
from approvals.models import User
from kitebase.desk.models import Practice
from kitebase.reports.facts import Facts, Kind

Amounts = defaultdict[Kind, list[float]]


@dataclass(frozen=True)
class TicketFigures:
    opened: int
    solved: int
    needs_reply: int | None
    overdue: int | None
    first_replies: int
    first_reply_seconds: Spread
    solve_seconds: Spread
    targets_met: int
    targets_missed: int
    target_share: float | None
    replies: int
    from_draft: int
    draft_share: float | None
    usd: float
    usd_per_ticket: float | None


@dataclass(frozen=True)
class TicketPeriod(TicketFigures):
    since: date
    until: date


@dataclass(frozen=True)
class Report(TicketPeriod):
    days: int
    target_seconds: float | None
    previous: TicketPeriod
    daily: dict[date, TicketFigures]
    topics: dict[str, TicketFigures]
    people: dict[str, TicketFigures]
    """In both, the name is empty for what has no topic, or was no one's."""


def measure(period: Selection, practice: Practice) -> Report:
    before, zone = period.before(), timezone.get_default_timezone()
    earliest, start, end = before.start, period.start, period.end
    whole, earlier = Amounts(list), Amounts(list)
    days: dict[date, Amounts] = defaultdict(lambda: Amounts(list))
    topics: dict[str, Amounts] = defaultdict(lambda: Amounts(list))
    people: dict[int | None, Amounts] = defaultdict(lambda: Amounts(list))
    for kind, at, topic, person, amount in Facts(earliest, end, practice):
        if is_inside := start <= at < end:
            days[at.astimezone(zone).date()][kind].append(amount)
        if is_inside or kind is Kind.WAITING:
            for group in (whole, topics[topic], people[person]):
                group[kind].append(amount)
        elif earliest <= at < start:
            earlier[kind].append(amount)
    names = dict(User.objects.values_list("pk", "username"))
    # Who waited then is not recorded.
    was = replace(_figures(earlier), needs_reply=None, overdue=None)
    return Report(
        **vars(_figures(whole)),
        since=period.since,
        until=period.until,
        days=period.days,
        target_seconds=practice.target.total_seconds() if practice.target else None,
        previous=TicketPeriod(**vars(was), since=before.since, until=before.until),
        daily={day: _figures(days[day]) for day in period.dates},
        topics=_busiest_first(topics),
        people=_busiest_first({names[pk] if pk else "": each for pk, each in people.items()}),
    )


def rows_of(report: Report) -> Iterator[Row]:
    whole = asdict(report)
    previous = whole.pop("previous")
    groups = {
        "day": whole.pop("daily"),
        "topic": whole.pop("topics"),
        "person": whole.pop("people"),
    }
    yield "period", "this", whole
    yield "period", "previous", previous
    for group, rows in groups.items():
        yield from ((group, str(name), row) for name, row in rows.items())


def _busiest_first(groups: dict[str, Amounts]) -> dict[str, TicketFigures]:
    order = sorted(groups, key=lambda name: (not name, -len(groups[name][Kind.OPENED]), name))
    return {name: _figures(groups[name]) for name in order}


def _figures(amounts: Amounts) -> TicketFigures:
    count = {kind: len(amounts[kind]) for kind in Kind}
    replies, usd = count[Kind.FROM_DRAFT] + count[Kind.BY_HAND], sum(amounts[Kind.OPENED]) / 1e6

    def spread(kind: Kind) -> Spread:
        return Spread(*(nearest_rank(amounts[kind], percent) for percent in (50, 95)))

    return TicketFigures(
        opened=count[Kind.OPENED],
        solved=count[Kind.SOLVED],
        needs_reply=count[Kind.WAITING],
        overdue=int(sum(amounts[Kind.WAITING])),
        first_replies=count[Kind.FIRST_REPLY],
        first_reply_seconds=spread(Kind.FIRST_REPLY),
        solve_seconds=spread(Kind.SOLVED),
        targets_met=count[Kind.MET],
        targets_missed=count[Kind.MISSED],
        target_share=share(count[Kind.MET], count[Kind.MET] + count[Kind.MISSED]),
        replies=replies,
        from_draft=count[Kind.FROM_DRAFT],
        draft_share=share(count[Kind.FROM_DRAFT], replies),
        usd=usd,
        usd_per_ticket=share(usd, count[Kind.OPENED]),
    )
