"""Tells the person who runs an import how it went."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from django.core.management import CommandError
from django.core.management.base import OutputWrapper


class Change(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "already here"


@dataclass
class Report:
    """Writes each remark at once, so that a long import can be stopped when it starts badly."""

    stderr: OutputWrapper
    changes: Counter[Change] = field(default_factory=Counter)
    refusals: int = 0
    warnings: set[str] = field(default_factory=set)

    def count(self, change: Change) -> None:
        self.changes[change] += 1

    def refuse(self, place: object, cause: object) -> None:
        self.refusals += 1
        self._write(f"{place}: {cause}")

    def warn(self, place: object, remark: str) -> None:
        """Once only, since a departed colleague's name may be on thousands of rows."""
        if (line := f"{place}: {remark}") not in self.warnings:
            self.warnings.add(line)
            self._write(line)

    def summary(self) -> str:
        counts = [f"{self.changes[each]:,} {each}" for each in Change if self.changes[each]]
        return ", ".join(counts) or "none added"

    def fail_if_incomplete(self) -> None:
        if self.refusals:
            raise CommandError(
                f"{self.refusals:,} refused, as listed above. "
                "Put that right and import again: nothing is added twice."
            )

    def _write(self, line: str) -> None:
        # Remarks quote the file, whose control characters a terminal would obey.
        self.stderr.write("".join(char if char.isprintable() else " " for char in line))
