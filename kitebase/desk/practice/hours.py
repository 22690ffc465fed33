"""A clock that runs only while the team works. It counts real seconds, across clock changes too."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import accumulate
from typing import NamedTuple

DAY = 24 * 60
FIRST_DAY = date(2000, 1, 1)


class Shift(NamedTuple):
    """In minutes of the wall clock since midnight. An overnight one ends past `DAY`."""

    start: int
    end: int


Week = Sequence[Sequence[Shift]]
"""Each day's shifts, from Monday."""

ALWAYS: Week = ((Shift(0, DAY),),) * 7


class WorkingHours:
    """Lays out every shift from `FIRST_DAY` to `until`, so that a wait of any length is a look-up.

    A holiday takes away the shifts that begin on it.
    """

    def __init__(self, week: Week, holidays: Collection[date], zone: tzinfo, until: date) -> None:
        self._starts: list[float] = []
        self._ends: list[float] = []
        for start, end in _stretches(week, holidays, zone, until):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            elif start < end:
                self._starts.append(start)
                self._ends.append(end)
        lengths = (end - start for start, end in zip(self._starts, self._ends, strict=True))
        self._worked_before = list(accumulate(lengths, initial=0.0))

    def between(self, start: datetime, end: datetime) -> timedelta:
        return timedelta(seconds=max(self._reading(end) - self._reading(start), 0))

    def after(self, start: datetime, length: timedelta) -> datetime:
        """The first moment by which that much has been worked."""
        reading = self._reading(start) + length.total_seconds()
        return max(start, self._moment(reading, bisect_left(self._worked_before, reading)))

    def before(self, end: datetime, length: timedelta) -> datetime:
        """The last moment since which that much has been worked."""
        reading = self._reading(end) - length.total_seconds()
        return self._moment(reading, bisect_right(self._worked_before, reading))

    def _reading(self, moment: datetime) -> float:
        """The seconds worked since the first day."""
        at = moment.timestamp()
        if (index := bisect_right(self._starts, at) - 1) < 0:
            return 0
        return self._worked_before[index] + (min(at, self._ends[index]) - self._starts[index])

    def _moment(self, reading: float, begun: int) -> datetime:
        """When the clock shows that, in the last of the stretches that have `begun`."""
        index = min(max(begun, 1), len(self._starts)) - 1
        at = self._starts[index] + (reading - self._worked_before[index])
        return datetime.fromtimestamp(at, UTC)


def _stretches(
    week: Week, holidays: Collection[date], zone: tzinfo, until: date
) -> Iterator[tuple[float, float]]:
    offsets = [[[timedelta(minutes=m) for m in shift] for shift in sorted(day)] for day in week]
    for day in map(date.fromordinal, range(FIRST_DAY.toordinal(), until.toordinal())):
        if day not in holidays:
            # Adding to a zoned time moves the wall clock, and its timestamp then finds the offset.
            midnight = datetime.combine(day, time.min, zone)
            for start, end in offsets[day.weekday()]:
                yield (midnight + start).timestamp(), (midnight + end).timestamp()
