"""Reads a file that is to be imported."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path

import chardet
from django.utils.functional import cached_property

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean

MEGABYTE = 1_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")

Progress = Callable[[str, float], None]
"""Is told a file's name, and the share of it that has been read."""


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    named_encoding: str = ""
    uploaded: bool = False
    """Then its path is a passing one, and only its name says which file it is."""

    def __str__(self) -> str:
        return self.name

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @cached_property
    def encoding(self) -> str:
        with _explained(), self.path.open("rb") as file:
            return self.named_encoding or _detected(file.read(MEGABYTE + 1))

    def lines(self, longest: int, progress: Progress | None = None) -> Iterator[str]:
        """A longer line comes in pieces, of which only the last has the line's end."""
        if self.suffix in WORKBOOKS:
            raise Invalid("It is a spreadsheet. Save it as CSV, and import that.")
        if self.path.is_fifo():
            raise Invalid("It is a pipe, and has to be read twice. Save it as a file first.")
        with _explained(), self.path.open("rb") as raw:
            if not (size := self.path.stat().st_size):
                raise Invalid("It is empty.")
            file = TextIOWrapper(raw, self.encoding)
            line = file.readline(longest).removeprefix("\ufeff")
            while line:
                if progress:
                    progress(self.name, raw.tell() / size)
                yield line
                line = file.readline(longest)


def read_text(path: Path, *, megabytes: int, encoding: str = "") -> str:
    """All of a small file."""
    with _explained(), path.open("rb") as file:
        content = file.read(megabytes * MEGABYTE + 1)
        if len(content) > megabytes * MEGABYTE:
            raise Invalid(f"It is over the limit of {megabytes} MB. Split it into smaller files.")
        return clean(content.decode(encoding or _detected(content)).removeprefix("\ufeff"))


def known_encoding(name: str) -> str:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise Invalid(f"“{name:.40}” is not an encoding, such as windows-1252.") from None
    return name


def _detected(start: bytes) -> str:
    found = chardet.detect(start, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MEGABYTE)
    # What follows a start that is all ASCII need not be.
    return (found["encoding"] or "utf-8").replace("ascii", "utf-8").upper()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Invalid(f"It can't be read: {error.strerror}.") from None
    except UnicodeError:
        raise Invalid(
            "It is not all text in one known encoding. If it is a spreadsheet, save it as CSV. "
            "Otherwise save it as UTF-8, or name its encoding, as in --encoding windows-1252."
        ) from None
