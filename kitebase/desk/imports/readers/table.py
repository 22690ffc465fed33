"""Finds the table in a CSV file, and hands out its rows one at a time."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import islice, takewhile

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from kitebase.desk.imports.files import MEGABYTE, Progress, Source
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.readers.layout import Layout, key_of
from kitebase.desk.imports.report import MAX_MAPPED, Heading, Report, quoted

MAX_ROW = 10 * MEGABYTE
SEPARATORS = ",;\t|"
HEADER_WITHIN = 20
MAX_HEADER = MEGABYTE
MAX_HEADING = 200
# Zendesk writes a dash where it has no value.
BLANK = ("", "-")

# A cell that is too long must be read to its end, or the rest of it would be taken for rows.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Row:
    line: int
    cells: Sequence[str]
    columns: Mapping[Enum, Sequence[int]]

    def __getitem__(self, column: Enum) -> str:
        return next(self.all(column), "")

    def all(self, column: Enum) -> Iterator[str]:
        """Its cells that hold something."""
        places = takewhile(lambda place: place < len(self.cells), self.columns.get(column, ()))
        return filter(None, (self.cells[place] for place in places))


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
    found: Mapping[int, Enum]
    """The column at each place."""

    @classmethod
    def find(cls, source: Source, layout: Layout, options: Options, report: Report) -> "Table":
        """The header settles the separator: only the right one splits it into known names."""
        tried = []
        for separator, header, end in _possible_headers(source):
            found = layout.find(_headings(header), options.columns)
            tried.append(table := cls(source, separator, header, end, found))
            if not (faults := table._faults(layout, options)):
                break
        else:
            if not tried:
                raise Invalid(f"No header was found in its first {HEADER_WITHIN} lines.")
            table = max(tried, key=lambda each: (len(each.found), len(each.header)))
            faults = table._faults(layout, options)
        table._describe(report)
        if faults:
            headings = quoted(_headings(table.header)[:MAX_MAPPED])
            raise Invalid(f"{faults} The headings on line {table.header_end} are {headings}.")
        unused = (text for n, text in enumerate(_headings(table.header)) if n not in table.found)
        report.did_not_use(source, unused)
        return table

    def column(self, column: Enum) -> Iterator[tuple[int, str]]:
        """Its cells, each with its line."""
        return ((row.line, row[column]) for row in self._read() if isinstance(row, Row))

    def rows(self, report: Report) -> Iterator[Row]:
        """A row that can't be read is listed, and the rest follow."""
        for row in self._read(report.progress):
            if isinstance(row, Row):
                yield row
            else:
                report.refuse(self.place(row), row.cause)

    def place(self, row: Row | BrokenRow) -> str:
        return f"{self.source}, line {row.line}"

    def _faults(self, layout: Layout, options: Options) -> str:
        keys = set(map(key_of, _headings(self.header))) if options.required_headings else set()
        if absent := [each for each in options.required_headings if key_of(each) not in keys]:
            return f"It has no column {quoted(absent)}."
        if not (lacking := layout.lacking(set(self.found.values()))):
            return ""
        names = [" or ".join(layout.labels[each].lower() for each in either) for either in lacking]
        return (
            f"No column was recognised as the {', or as the '.join(names)}. "
            f"Say which it is, as in --column {lacking[0][0].name.lower()}=HEADING."
        )

    def _describe(self, report: Report) -> None:
        rows = [row.cells for row in islice(self._read(), HEADER_WITHIN) if isinstance(row, Row)]
        for place, text in enumerate(_headings(self.header)[:MAX_MAPPED]):
            cells = (cells[place] for cells in rows if place < len(cells))
            used_as = self.found[place].name.lower() if place in self.found else ""
            report.met_heading(text, Heading(used_as, next(filter(None, cells), "")[:MAX_HEADING]))

    def _read(self, progress: Progress | None = None) -> Iterator[Row | BrokenRow]:
        size = 0
        columns: dict[Enum, list[int]] = {}
        for place, column in sorted(self.found.items()):
            columns.setdefault(column, []).append(place)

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
                yield Row(line, cells, columns)


def _possible_headers(source: Source) -> Iterator[tuple[str, list[str], int]]:
    """Each with its separator, and the line that it ends on."""
    lines = islice(source.lines(MAX_HEADER), HEADER_WITHIN)
    start = list(map(clean, takewhile(lambda line: len(line) < MAX_HEADER, lines)))
    if not start:
        raise Invalid(f"Its first line is over the limit of {MAX_HEADER:,} characters.")
    for separator in SEPARATORS:
        reader = csv.reader(start, delimiter=separator, skipinitialspace=True)
        for cells in filter(None, map(_trimmed, reader)):
            yield separator, cells, reader.line_num


def _headings(header: Sequence[str]) -> list[str]:
    texts = (" ".join(cell[:MAX_HEADING].split()) for cell in header)
    return [text or f"Column {number}" for number, text in enumerate(texts, 1)]


def _trimmed(cells: list[str]) -> list[str]:
    cells = ["" if cell.strip() in BLANK else cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
