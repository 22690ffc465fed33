"""What a person can say about the files of an import, by command or on the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from kitebase.desk.imports.readers.amounts import Mark
from kitebase.desk.imports.readers.dates import Order


@dataclass(frozen=True)
class Options:
    columns: Sequence[tuple[str, str]] = ()
    """Each a column's name, and a heading that is to be read as that column."""
    required_headings: Sequence[str] = ()
    """Those that were typed, and so may be mistyped."""
    statuses: Sequence[tuple[str, str]] = ()
    """Each a file's word, and what it is to mean here."""
    descriptions_as_notes: bool = False
    order: Order | None = None
    mark: Mark | None = None
    staff_only: bool = False
    base_url: str = ""
