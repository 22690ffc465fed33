"""The working clock, and what a manager may type to set it."""

from datetime import UTC, date, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from approvals.plumbing.errors import Invalid
from kitebase.desk import targets
from kitebase.desk.models import Practice
from kitebase.desk.practice import notation
from kitebase.desk.practice.hours import WorkingHours

BERLIN = ZoneInfo("Europe/Berlin")
HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)
OFFICE = ["9-17"] * 5 + [""] * 2
NIGHTS = ["22-6"] * 7


def at(text):
    return datetime.fromisoformat(f"2026-{text}").replace(tzinfo=BERLIN).astimezone(UTC)


def hours_of(week, holidays=()):
    return WorkingHours([*map(notation.read_shifts, week)], holidays, BERLIN, date(2028, 1, 1))


# Berlin's clocks go forward on Sunday 29 March 2026, and back on Sunday 25 October.
@pytest.mark.parametrize(
    ("week", "start", "end", "hours"),
    [
        (OFFICE, "03-27 16:00", "03-30 10:00", 2),
        (OFFICE, "10-23 16:00", "10-26 10:00", 2),
        (OFFICE, "03-28 12:00", "03-30 17:00", 8),
        (NIGHTS, "03-28 12:00", "03-29 06:00", 7),
        (NIGHTS, "10-24 12:00", "10-25 06:00", 9),
        (["all day"] * 7, "10-24 12:00", "10-25 12:00", 25),
        (["22-6", "5-12", *[""] * 5], "03-23 00:00", "03-24 12:00", 14),
    ],
)
def test_working_time_is_real_time_inside_the_hours(week, start, end, hours):
    clock = hours_of(week)
    assert clock.between(at(start), at(end)) == hours * HOUR
    assert clock.after(at(start), hours * HOUR) == at(end)


def test_a_holiday_takes_the_shift_that_begins_on_it():
    clock = hours_of(NIGHTS, {date(2026, 5, 1)})
    assert clock.between(at("05-01 00:00"), at("05-02 23:00")) == 7 * HOUR


def test_the_clock_agrees_with_counting_each_minute():
    dice, week = Random(1), ["9-12, 13-17:30", "22-6", "4-10", "", "all day", "23-4", "03:30-09:00"]
    clock, shifts = hours_of(week), [*map(notation.read_shifts, week)]

    def is_open(moment):
        local = moment.astimezone(BERLIN)
        minute, day = local.hour * 60 + local.minute, local.weekday()
        return any(
            start <= minute + back * 1_440 < end
            for back in (0, 1)
            for start, end in shifts[day - back]
        )

    for first in ("03-24 00:00", "10-20 00:00") * 8:
        start, minutes = at(first) + dice.randrange(7_000) * MINUTE, dice.randrange(3_000, 9_000)
        worked = [t for n in range(minutes) if is_open(t := start + n * MINUTE)]
        assert clock.between(start, start + minutes * MINUTE) == len(worked) * MINUTE
        assert clock.after(start, len(worked) * MINUTE) == worked[-1] + MINUTE
        assert clock.before(start + minutes * MINUTE, len(worked) * MINUTE) == worked[0]


@pytest.mark.parametrize(
    ("now", "near", "missed"),
    [("03-29 20:00", False, False), ("03-30 11:01", True, False), ("03-30 12:01", False, True)],
)
def test_a_weekend_brings_no_wait_nearer_its_target(settings, time_machine, now, near, missed):
    settings.TIME_ZONE = "Europe/Berlin"
    time_machine.move_to(at(now))
    practice = Practice(hours={"monday": [[540, 1020]], "friday": [[540, 1020]]}, target=4 * HOUR)
    assert targets.due(practice, at("03-27 16:00")) == targets.Due(at("03-30 12:00"), near, missed)


@pytest.mark.parametrize(("year", "missed"), [(1, True), (1985, True), (9999, False)])
def test_an_imported_date_from_any_year_has_a_due_time(year, missed):
    assert targets.due(Practice(target=HOUR), datetime(year, 6, 1, tzinfo=UTC)).is_missed is missed


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("9-5", "09:00-17:00"),
        (" 9AM to 5.30 pm ", "09:00-17:30"),
        ("0900 \N{EM DASH} 1700", "09:00-17:00"),
        ("9-12, 1-5", "09:00-12:00, 13:00-17:00"),
        ("1-5pm", "13:00-17:00"),
        ("13-17; 8h30-12", "08:30-12:00, 13:00-17:00"),
        ("10pm-6", "22:00-06:00"),
        ("12pm-11am", "12:00-11:00"),
        ("18-0", "18:00-24:00"),
        ("All day", "00:00-24:00"),
        ("Closed", ""),
    ],
)
def test_hours_are_read_as_people_write_them(typed, meant):
    written = notation.write_shifts(notation.read_shifts(typed))
    assert written.replace("\N{EN DASH}", "-") == meant
    assert notation.read_shifts(written) == notation.read_shifts(typed)


def test_holidays_and_lengths_are_read_as_people_write_them():
    days = notation.read_days(
        "December 25, 2026; 2026-12-24, 26.12.2026\r\n1st Jan 2027 to 2 jan 2027"
    )
    assert notation.write_days(days) == "24 Dec 2026 to 26 Dec 2026\n1 Jan 2027 to 2 Jan 2027"
    assert notation.read_days(notation.write_days(days)) == days
    lengths = {notation.read_length(each) for each in ("1,5", "1:30", "90 min", "1 Hour 30m")}
    assert lengths == {90 * MINUTE}


@pytest.mark.parametrize(
    ("read", "typed", "words"),
    [
        (notation.read_shifts, "9", "not a stretch"),
        (notation.read_shifts, "9-25", "not a time"),
        (notation.read_shifts, "9-9", "ends as it begins"),
        (notation.read_days, "1/2/2026", "not a date"),
        (notation.read_days, "30 Feb 2026", "not a date"),
        (notation.read_days, "2026-05-02 to 2026-05-01", "ends before"),
        (notation.read_days, "2000-01-01 to 2999-01-01", "up to 500"),
        (notation.read_length, "2 days", "hours or minutes"),
        (notation.read_length, "0", "at least a minute"),
    ],
)
def test_what_cannot_be_read_is_refused_in_words(read, typed, words):
    with pytest.raises(Invalid, match=words):
        read(typed)
