"""Finds the table of tickets in a CSV file, and hands out its rows one at a time."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from approvals.errors import Invalid
from kitebase.desk.imports.columns import Column, find_columns

SEPARATORS = ",;\t|"
HEADER_WITHIN = 20
LINE = re.compile(r".*\n|.+")
# Zendesk writes a dash where it has no value.
BLANK = ("", "-")

# A cell that is too long must be read to its end, or the rest of it would be taken for rows.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[Column, str]


@dataclass(frozen=True)
class BrokenRow:
    line: int
    cause: str


@dataclass(frozen=True)
class Table:
    text: str
    separator: str
    header: list[str]
    header_end: int

    @classmethod
    def find(cls, text: str) -> "Table":
        """The header settles the separator: only the right one splits it into known names."""
        for separator in SEPARATORS:
            reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
            for cells in islice(reader, HEADER_WITHIN):
                columns = find_columns(cells)
                if Column.EMAIL in columns and columns.keys() & {Column.SUBJECT, Column.BODY}:
                    return cls(text, separator, _trimmed(cells), reader.line_num)
        raise Invalid(
            f"No header was found in its first {HEADER_WITHIN} rows. It must be a CSV file with "
            "a column named “Email”, and one named “Subject” or “Description”."
        )

    def __iter__(self) -> Iterator[Row | BrokenRow]:
        columns = find_columns(self.header)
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
                yield Row(line, {c: cells[columns[c]] if c in columns else "" for c in Column})


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in LINE.finditer(text))


def _trimmed(cells: list[str]) -> list[str]:
    cells = ["" if cell.strip() in BLANK else cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
