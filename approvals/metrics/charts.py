"""Where each mark of a chart goes. The templates draw them as SVG, in shares of the plot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from math import ceil

from approvals.metrics.figures import Figures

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
    figures: Figures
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
    ending: str
    count: int
    y: float
    height: float


@dataclass(frozen=True)
class Line:
    name: str
    strokes: list[str]
    """A day with no decision breaks the line, where a zero would be false."""

    dots: list[tuple[float, float]]


class Charts:
    def __init__(self, daily: Mapping[date, Figures]) -> None:
        slot, every = 100 / len(daily), ceil(len(daily) / MOST_LABELS)
        self.columns = [
            Column(day, figures, (at + 0.12) * slot, 0.76 * slot, at % every == every // 2)
            for at, (day, figures) in enumerate(daily.items())
        ]
        self.cards = Scale.to_fit((day.cards for day in daily.values()), ROUND_COUNTS)
        self.waits = Scale.to_fit((day.wait_seconds.p95 for day in daily.values()), ROUND_SECONDS)

    def stacks(self) -> list[tuple[Column, list[Bar]]]:
        return [(column, self._stack(column.figures)) for column in self.columns]

    def lines(self) -> list[Line]:
        return [self._line(name) for name in ("median", "p95")]

    def _stack(self, figures: Figures) -> list[Bar]:
        bars, below = [], 0
        for ending, count in figures.decisions.items():
            if count:
                below += count
                bars.append(Bar(ending, count, self.cards.y(below), 100 - self.cards.y(count)))
        return bars

    def _line(self, name: str) -> Line:
        line = Line(name, [], [])
        values = [(day.middle, getattr(day.figures.wait_seconds, name)) for day in self.columns]
        for is_known, stretch in groupby(values, lambda point: point[1] is not None):
            if is_known:
                points = [(x, self.waits.y(seconds)) for x, seconds in stretch]
                line.strokes.append(" ".join(f"{x:.2f},{y}" for x, y in points))
                line.dots.extend(points)
        return line
