"""Tells the person who runs an import how it went."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from time import monotonic

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.files import Progress

MAX_WARNINGS = 1000
MAX_EXAMPLES = 10


class Change(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "already here"


@dataclass
class Report:
    """Writes each remark at once, so that a long import can be stopped when it starts badly."""

    write: Callable[[str], None]
    progress: Progress | None = None
    changes: Counter[Change] = field(default_factory=Counter)
    later_messages: Counter[Change] = field(default_factory=Counter)
    """Those that came apart from their tickets."""
    examples: list[dict[str, str]] = field(default_factory=list)
    refusals: int = 0
    warnings: set[str] = field(default_factory=set)

    def count(self, change: Change) -> None:
        self.changes[change] += 1

    def show(self, example: Mapping[str, object]) -> None:
        """Keep the first few things read, for a person to see that they were read rightly."""
        if len(self.examples) < MAX_EXAMPLES:
            self.examples.append({name: f"{value!s:.200}" for name, value in example.items()})

    def refuse(self, place: object, cause: object) -> None:
        self.refusals += 1
        self._write(f"{place}: {cause}")

    @contextmanager
    def refusing(self, place: object) -> Iterator[None]:
        """What is invalid here is listed, and the import goes on."""
        try:
            yield
        except Invalid as error:
            self.refuse(place, error)

    def warn(self, place: object, remark: str) -> None:
        """Once only, since a departed colleague's name may be on thousands of rows."""
        if (line := f"{place}: {remark}") not in self.warnings:
            if len(self.warnings) < MAX_WARNINGS:
                self.warnings.add(line)
            self._write(line)

    def summary(self, things: str, *, dry_run: bool = False) -> str:
        summary = f"{things}: {_counts(self.changes, dry_run)}."
        if self.later_messages:
            summary += f" Separate messages: {_counts(self.later_messages, dry_run)}."
        return summary

    def _write(self, line: str) -> None:
        # Remarks quote the file, whose control characters a terminal would obey.
        self.write("".join(char if char.isprintable() else " " for char in line))


def seldom(show: Progress, *, seconds: float) -> Progress:
    due = monotonic() + seconds

    def progress(file: str, share: float) -> None:
        nonlocal due
        if monotonic() >= due:
            show(file, share)
            due = monotonic() + seconds

    return progress


def _counts(changes: Counter[Change], dry_run: bool) -> str:
    def words(change: Change) -> str:
        return f"to be {change}" if dry_run and change is not Change.UNCHANGED else change

    counts = [f"{changes[each]:,} {words(each)}" for each in Change if changes[each]]
    return ", ".join(counts) or f"none {words(Change.ADDED)}"
