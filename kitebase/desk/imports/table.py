"""Finds the table in a CSV file, and hands out its rows one at a time."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import islice

from approvals.errors import Invalid
from kitebase.desk.imports.report import Change, Report

MAX_MEGABYTES = 100
SEPARATORS = ",;\t|"
HEADER_WITHIN = 20
LINE = re.compile(r".*\n|.+")
# Zendesk writes a dash where it has no value.
BLANK = ("", "-")

# A cell that is too long must be read to its end, or the rest of it would be taken for rows.
csv.field_size_limit(2**31 - 1)


def folded(name: str) -> str:
    """One spelling for “Created at”, “created_at” and “CreatedAt”."""
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of file."""

    columns: type[Enum]
    """Each value lists that column's headings, the surest first."""
    needs: Sequence[set[Enum]]
    """A header has a column from each of these."""
    advice: str

    def find(self, headings: Sequence[str]) -> dict[Enum, int]:
        names = [folded(heading) for heading in headings]
        found: dict[Enum, int] = {}
        for column in self.columns:
            for name in map(folded, column.value.split(",")):
                if name in names and names.index(name) not in found.values():
                    found[column] = names.index(name)
                    break
        return found


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[Enum, str]


@dataclass(frozen=True)
class BrokenRow:
    line: int
    cause: str


@dataclass(frozen=True)
class Table:
    layout: Layout
    text: str
    separator: str
    header: list[str]
    header_end: int

    @classmethod
    def find(cls, text: str, layout: Layout) -> "Table":
        """The header settles the separator: only the right one splits it into known names."""
        for separator in SEPARATORS:
            reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
            for cells in islice(reader, HEADER_WITHIN):
                found = layout.find(cells).keys()
                if all(found & either for either in layout.needs):
                    return cls(layout, text, separator, _trimmed(cells), reader.line_num)
        raise Invalid(
            f"No header was found in its first {HEADER_WITHIN} rows. "
            f"It must be a CSV file with {layout.advice}."
        )

    def column(self, column: Enum) -> Iterator[tuple[int, str]]:
        """Its cells, each with its line."""
        return ((row.line, row.cells[column]) for row in self if isinstance(row, Row))

    def import_rows(
        self, add: Callable[[dict[Enum, str]], Change], *, name: object, report: Report
    ) -> None:
        """A row that is refused is listed, and the rest come in."""
        for row in self:
            try:
                if isinstance(row, BrokenRow):
                    raise Invalid(row.cause)
                report.count(add(row.cells))
            except Invalid as error:
                report.refuse(f"{name}, line {row.line}", error)

    def __iter__(self) -> Iterator[Row | BrokenRow]:
        columns = self.layout.find(self.header)
        lines = islice(_lines(self.text), self.header_end, None)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        while True:
            line = self.header_end + reader.line_num + 1
            try:
                cells = _trimmed(next(reader))
            except StopIteration:
                return
            except csv.Error:
                end = self.header_end + reader.line_num
                lost = f" Lines {line} to {end} were not read." if end > line else ""
                yield BrokenRow(line, f"A quotation mark is unclosed or out of place.{lost}")
                continue
            if len(cells) > len(self.header):
                yield BrokenRow(
                    line,
                    f"It has {len(cells)} cells and the header has {len(self.header)}. "
                    "Put quotation marks around text that holds the separator.",
                )
            elif cells and cells != self.header:
                cells += [""] * (len(self.header) - len(cells))
                found = {column: cells[index] for column, index in columns.items()}
                yield Row(line, dict.fromkeys(self.layout.columns, "") | found)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in LINE.finditer(text))


def _trimmed(cells: list[str]) -> list[str]:
    cells = ["" if cell.strip() in BLANK else cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
