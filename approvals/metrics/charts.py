"""Where each mark of a chart goes. The templates draw them as SVG, in shares of the plot."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from math import ceil

from django.utils import timezone

from approvals.metrics.figures import Spread
from approvals.tools.subjects import Milestone

MOST_LABELS = 5
ROUND_COUNTS = [first * 10**power for power in range(9) for first in (1, 2, 5)]
ROUND_SECONDS = [
    *(1, 2, 5, 10, 15, 30),
    *(60 * minutes for minutes in (1, 2, 5, 10, 15, 30)),
    *(3_600 * hours for hours in (1, 2, 3, 6, 12)),
    *(86_400 * days for days in ROUND_COUNTS),
]


@dataclass(frozen=True)
class Column:
    day: date
    left: float
    width: float
    labelled: bool

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


@dataclass(frozen=True)
class Scale:
    top: int
    step: int

    @classmethod
    def to_fit(cls, values: Iterable[float | None], steps: Sequence[int]) -> "Scale":
        highest = max(filter(None, values), default=1)
        step = next(step for step in steps if step * 4 >= highest)
        return cls(ceil(highest / step) * step, step)

    def y(self, value: float) -> float:
        return round(100 - 100 * value / self.top, 2)

    @property
    def ticks(self) -> list[tuple[int, float]]:
        return [(value, self.y(value)) for value in range(0, self.top + 1, self.step)]


@dataclass(frozen=True)
class Bar:
    day: date
    name: str
    count: int
    left: float
    width: float
    y: float
    height: float


@dataclass(frozen=True)
class Line:
    name: str
    strokes: list[str]
    """A day with nothing to time breaks the line, where a zero would be false."""

    dots: list[tuple[float, float]]


class Bars:
    """Each day's counts, on top of one another or side by side."""

    def __init__(self, daily: Mapping[date, Mapping[str, int]], *, stacked: bool = True) -> None:
        self.daily, self.stacked, self.columns = daily, stacked, _columns(daily)
        self.names = list(next(iter(daily.values())))
        heights = ((sum if stacked else max)(counts.values()) for counts in daily.values())
        self.scale = Scale.to_fit(heights, ROUND_COUNTS)

    def bars(self) -> Iterator[Bar]:
        for column in self.columns:
            left, below = column.left, 0
            width = column.width if self.stacked else column.width / len(self.names)
            for name, count in self.daily[column.day].items():
                if count:
                    y, height = self.scale.y(below + count), 100 - self.scale.y(count)
                    yield Bar(column.day, name, count, left, width, y, height)
                if self.stacked:
                    below += count
                else:
                    left += width


class Lines:
    """Each day's median and p95."""

    def __init__(self, daily: Mapping[date, Spread]) -> None:
        self.daily, self.columns = daily, _columns(daily)
        self.scale = Scale.to_fit((spread.p95 for spread in daily.values()), ROUND_SECONDS)

    def lines(self) -> list[Line]:
        return [
            _line(name, self.scale, {c: getattr(self.daily[c.day], name) for c in self.columns})
            for name in ("p95", "median")
        ]


class Rate:
    """A share of each day's, in percent, with a mark at each milestone."""

    scale = Scale(100, 25)

    def __init__(self, daily: Mapping[date, float | None], milestones: Iterable[Milestone]) -> None:
        self.columns = _columns(daily)
        percents = {c: None if (rate := daily[c.day]) is None else 100 * rate for c in self.columns}
        self.line = _line("median", self.scale, percents)
        zone = timezone.get_default_timezone()
        last = {timezone.localdate(each.at, zone): each for each in milestones}
        self.marks = [(each.middle, last[each.day]) for each in self.columns if each.day in last]


def _line(name: str, scale: Scale, values: Mapping[Column, float | None]) -> Line:
    line = Line(name, [], [])
    for is_known, stretch in groupby(values.items(), lambda point: point[1] is not None):
        if is_known:
            points = [(column.middle, scale.y(value or 0)) for column, value in stretch]
            line.strokes.append(" ".join(f"{x:.2f},{y}" for x, y in points))
            line.dots.extend(points)
    return line


def _columns(days: Collection[date]) -> list[Column]:
    slot, every = 100 / len(days), ceil(len(days) / MOST_LABELS)
    return [
        Column(day, (at + 0.12) * slot, 0.76 * slot, at % every == every // 2)
        for at, day in enumerate(days)
    ]
