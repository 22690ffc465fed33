"""Works out which of a table's headings is which column."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.readers.words import folded

SKIP = "skip"
# As in “Comment 2”.
NUMBERED = re.compile(r"(?<=\D)\d{1,4}$")


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of file."""

    columns: type[Enum]
    """Each value lists that column's headings, the surest first."""
    labels: Mapping[Enum, str]
    needs: Sequence[Sequence[Enum]]
    """A header has a column from each of these."""
    repeated: Collection[Enum] = ()

    @property
    def uses(self) -> dict[str, str]:
        """What a heading can be read as, with the words for it."""
        return {column.name.lower(): self.labels[column] for column in self.columns} | {
            SKIP: "Not used"
        }

    def read_naming(self, text: str) -> tuple[str, str]:
        """The column and the heading in “email=Kunde”."""
        name, _, heading = map(str.strip, text.partition("="))
        if name.lower() not in self.uses or not heading:
            names = ", ".join(self.uses)
            raise Invalid(f"“{text:.60}” is not NAME=HEADING, where NAME is one of {names}.")
        return name.lower(), heading

    def find(self, headings: Sequence[str], named: Sequence[tuple[str, str]]) -> dict[int, Enum]:
        """The column at each place. A heading that was named is nothing else."""
        free: dict[str, list[int]] = {}
        for place, heading in enumerate(headings):
            free.setdefault(key_of(heading), []).append(place)
        found: dict[int, Enum] = {}
        settled: set[Enum] = set()

        def take(column: Enum, places: list[int]) -> None:
            if column in self.repeated:
                found.update(dict.fromkeys(places, column))
            elif places and column not in settled:
                found[places[0]] = column
                settled.add(column)

        for name, heading in reversed(named):
            places = free.pop(key_of(heading), [])
            if name != SKIP:
                take(self.columns[name.upper()], places)
        for column in self.columns:
            usual = list(map(folded, column.value.split(",")))
            if column in self.repeated:
                usual = [key for key in free if NUMBERED.sub("", key) in usual]
            for key in usual:
                if column not in settled:
                    take(column, free.pop(key, []))
        return found

    def lacking(self, found: Collection[Enum]) -> list[Sequence[Enum]]:
        return [either for either in self.needs if not any(each in found for each in either)]


def key_of(heading: str) -> str:
    return folded(heading) or heading
