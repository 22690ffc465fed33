"""Finds the table in a CSV file, and hands out its rows one at a time."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import islice

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from kitebase.desk.imports.files import MEGABYTE, Progress, Source
from kitebase.desk.imports.report import Report

MAX_ROW = 10 * MEGABYTE
SEPARATORS = ",;\t|"
HEADER_WITHIN = 20
MAX_HEADER = 100_000
# Zendesk writes a dash where it has no value.
BLANK = ("", "-")

# A cell that is too long must be read to its end, or the rest of it would be taken for rows.
csv.field_size_limit(2**31 - 1)


def folded(name: str) -> str:
    """One spelling for “Created at”, “created_at” and “CreatedAt”."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of file."""

    columns: type[Enum]
    """Each value lists that column's headings, the surest first."""
    needs: Sequence[set[Enum]]
    """A header has a column from each of these."""
    advice: str

    @property
    def names(self) -> str:
        return ", ".join(name.lower() for name in self.columns.__members__)

    def read_naming(self, text: str) -> tuple[str, str]:
        """The column and the heading in “email=Kunde”."""
        name, _, heading = map(str.strip, text.partition("="))
        if name.upper() not in self.columns.__members__ or not heading:
            raise Invalid(f"“{text:.60}” is not NAME=HEADING, where NAME is one of {self.names}.")
        return name.upper(), heading

    def find(self, headings: Sequence[str], named: Mapping[str, str]) -> dict[Enum, int]:
        names = [folded(heading) for heading in headings]
        found: dict[Enum, int] = {}
        for column in sorted(self.columns, key=lambda column: column.name not in named):
            wanted = [named[column.name]] if column.name in named else column.value.split(",")
            for name in map(folded, wanted):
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
    source: Source
    separator: str
    header: list[str]
    header_end: int
    columns: Mapping[Enum, int | None]

    @classmethod
    def find(cls, source: Source, layout: Layout, named: Mapping[str, str]) -> "Table":
        """The header settles the separator: only the right one splits it into known names."""
        start = list(map(clean, islice(source.lines(MAX_HEADER), HEADER_WITHIN)))
        needs = [*layout.needs, *({layout.columns[name]} for name in named)]
        for separator in SEPARATORS:
            reader = csv.reader(start, delimiter=separator, skipinitialspace=True)
            for cells in reader:
                found = layout.find(cells, named)
                if all(found.keys() & either for either in needs):
                    columns = {column: found.get(column) for column in layout.columns}
                    return cls(source, separator, _trimmed(cells), reader.line_num, columns)
        asked = "".join(f", and “{heading}”" for heading in named.values())
        raise Invalid(
            f"No header was found in its first {HEADER_WITHIN} lines. "
            f"It must be a CSV file with {layout.advice}{asked}. "
            "If a column has another heading, name it, as in --column email=Kunde."
        )

    def column(self, column: Enum) -> Iterator[tuple[int, str]]:
        """Its cells, each with its line."""
        return ((row.line, row.cells[column]) for row in self._read() if isinstance(row, Row))

    def rows(self, report: Report) -> Iterator[Row]:
        """A row that can't be read is listed, and the rest follow."""
        for row in self._read(report.progress):
            if isinstance(row, Row):
                yield row
            else:
                report.refuse(self.place(row), row.cause)

    def place(self, row: Row | BrokenRow) -> str:
        return f"{self.source}, line {row.line}"

    def _read(self, progress: Progress | None = None) -> Iterator[Row | BrokenRow]:
        size = 0

        def lines() -> Iterator[str]:
            nonlocal size
            for text in islice(self.source.lines(MAX_ROW + 1, progress), self.header_end, None):
                if (size := size + len(text)) > MAX_ROW:
                    raise OverflowError
                yield clean(text)

        reader = csv.reader(lines(), delimiter=self.separator, skipinitialspace=True, strict=True)
        while True:
            line, size = self.header_end + reader.line_num + 1, 0
            try:
                cells = _trimmed(next(reader))
            except StopIteration:
                return
            except OverflowError:
                yield BrokenRow(
                    line,
                    f"It runs past the limit of {MAX_ROW:,} characters, so the rest of the file "
                    "was not read. Is a quotation mark unclosed?",
                )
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
                at: dict[int | None, str] = dict(enumerate(cells))
                yield Row(line, {column: at.get(n, "") for column, n in self.columns.items()})


def _trimmed(cells: list[str]) -> list[str]:
    cells = ["" if cell.strip() in BLANK else cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
