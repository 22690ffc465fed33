"""The figures as one table, for a spreadsheet."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

from approvals.metrics.figures import Metrics
from approvals.plumbing.spreadsheets import csv_line

Row = tuple[str, str, Mapping[str, Any]]
"""Its group, its name and its figures."""

GROUPS = {
    "daily": "day",
    "tools": "tool",
    "rules": "rule",
    "reviewers": "reviewer",
    "agents": "agent",
}


def as_csv(metrics: Metrics, filters: Mapping[str, str]) -> str:
    return table(_rows(metrics, filters))


def table(named: Iterable[Row]) -> str:
    rows = [{"group": group, "name": name, **_flat(row)} for group, name, row in named]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return "".join(map(csv_line, [columns, *(map(row.get, columns) for row in rows)]))


def _rows(metrics: Metrics, filters: Mapping[str, str]) -> Iterator[Row]:
    yield from ((f"filtered by {what}", name, {}) for what, name in filters.items())
    whole = asdict(metrics)
    previous, reasons = whole.pop("previous"), whole.pop("reasons")
    consultations = whole.pop("consultations")
    groups = {group: whole.pop(key) for key, group in GROUPS.items()}
    yield "period", "this", whole
    yield "period", "previous", previous
    for group, rows in groups.items():
        yield from ((group, str(name), row) for name, row in rows.items())
    for tool, endings in consultations.items():
        yield "consultation", tool, {"cards": sum(endings.values()), "decisions": endings}
    for way, counts in reasons.items():
        yield from ((f"{way} because", reason, {"calls": n}) for reason, n in counts.items())


def _flat(row: Mapping[str, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in row.items():
        flat |= _flat(value, f"{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
