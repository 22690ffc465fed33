"""CSV in which no cell can act as a formula."""

import csv
import io
from collections.abc import Iterable

from approvals.policy.unicode import normalized

FORMULA_STARTS = ("=", "+", "-", "@")


def csv_line(cells: Iterable[object]) -> str:
    """Text is quoted too, so that a spreadsheet set to another separator can't split a cell."""
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_inert, cells))
    return line.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets skip blanks, and read a full-width sign as the plain one.
    starts_one = normalized("NFKC", cell).lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if starts_one or cell.startswith(("\t", "\r", "\n")) else cell
