"""Tells the person who runs an import how it went, and what it left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from time import monotonic

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.files import Progress, Source

MAX_WARNINGS = 1000
MAX_EXAMPLES = 10
MAX_MAPPED = 200
MAX_NAMED = 3


class Change(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "already here"
    LEFT_OUT = "left out"


class LeftOut(Exception):
    """It is sound, but is not wanted here."""


@dataclass
class Heading:
    used_as: str
    """A column's name, or nothing."""
    example: str


@dataclass
class StatusWord:
    means: str
    """Nothing if it is unknown."""
    count: int = 0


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
    encodings: dict[str, list[str]] = field(default_factory=dict)
    """The files that were read in each."""
    unused: dict[str, dict[str, None]] = field(default_factory=dict)
    """Each file's columns or fields that were not used, in their order."""
    headings: dict[str, Heading] = field(default_factory=dict)
    statuses: dict[str, StatusWord] = field(default_factory=dict)

    @property
    def has_changes(self) -> bool:
        counts = self.changes + self.later_messages
        return bool(counts[Change.ADDED] or counts[Change.UPDATED])

    def count(self, change: Change) -> None:
        self.changes[change] += 1

    def show(self, example: Mapping[str, object]) -> None:
        """Keep the first few things read, for a person to see that they were read rightly."""
        if len(self.examples) < MAX_EXAMPLES:
            self.examples.append({name: f"{value!s:.200}" for name, value in example.items()})

    def opened(self, source: Source) -> None:
        self.encodings.setdefault(source.encoding, []).append(source.name)

    def did_not_use(self, source: Source, names: Iterable[str]) -> None:
        for name in names:
            self.unused.setdefault(source.name, {})[name] = None

    def met_heading(self, text: str, heading: Heading) -> None:
        if len(self.headings) < MAX_MAPPED:
            self.headings.setdefault(text, heading)

    def met_status(self, word: str, means: str) -> None:
        if word in self.statuses or len(self.statuses) < MAX_MAPPED:
            self.statuses.setdefault(word, StatusWord(means)).count += 1

    def refuse(self, place: object, cause: object) -> None:
        self.refusals += 1
        self.write(printable(f"{place}: {cause}"))

    @contextmanager
    def refusing(self, place: object) -> Iterator[None]:
        """What is invalid here is listed, and the import goes on."""
        try:
            yield
        except Invalid as error:
            self.refuse(place, error)
        except LeftOut:
            self.count(Change.LEFT_OUT)

    def warn(self, place: object, remark: str) -> None:
        """Once only, since a departed colleague's name may be on thousands of rows."""
        if (line := f"{place}: {remark}") not in self.warnings:
            if len(self.warnings) < MAX_WARNINGS:
                self.warnings.add(line)
            self.write(printable(line))

    def account(self) -> list[str]:
        """How the files were read."""
        lines = [f"Read as {name}: {some(files)}." for name, files in self.encodings.items()]
        for file, names in self.unused.items():
            lines.append(f"Not used from {file}: {quoted(names)}.")
        return list(map(printable, lines))

    def summary(self, things: str, *, dry_run: bool = False) -> str:
        summary = f"{things}: {_counts(self.changes, dry_run)}."
        if self.later_messages:
            summary += f" Separate messages: {_counts(self.later_messages, dry_run)}."
        return summary


def printable(line: str) -> str:
    """Remarks quote the file, whose control characters a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in line)


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"“{name:.60}”" for name in names)


def some(names: list[str]) -> str:
    more = f" and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
    return ", ".join(names[:MAX_NAMED]) + more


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
