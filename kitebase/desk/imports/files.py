"""Reads a file that is to be imported."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path

from bs4 import UnicodeDammit

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean

MEGABYTE = 1_000_000
USUAL = ["utf-8", "windows-1252"]
NOT_ASCII = bytes(range(128, 256))

Progress = Callable[[str, float], None]
"""Is told a file's name, and the share of it that has been read."""


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    encoding: str = ""
    uploaded: bool = False
    """Then its path is a passing one, and only its name says which file it is."""

    def __str__(self) -> str:
        return self.name

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def lines(self, longest: int, progress: Progress | None = None) -> Iterator[str]:
        """A longer line comes in pieces, of which only the last has the line's end."""
        if self.path.is_fifo():
            raise Invalid("It is a pipe, and has to be read twice. Save it as a file first.")
        with _explained(), self.path.open("rb") as raw:
            if not (size := self.path.stat().st_size):
                raise Invalid("It is empty.")
            file = TextIOWrapper(raw, self.encoding or self._likely_encoding())
            line = file.readline(longest).removeprefix("\ufeff")
            while line:
                if progress:
                    progress(self.name, raw.tell() / size)
                yield line
                line = file.readline(longest)

    def _likely_encoding(self) -> str:
        with self.path.open("rb") as file:
            # Half a character at the end would rule UTF-8 out.
            start = file.read(MEGABYTE).rstrip(NOT_ASCII)
        return UnicodeDammit(start, user_encodings=USUAL).original_encoding or "utf-8"


def read_text(path: Path, *, megabytes: int, encoding: str = "") -> str:
    """All of a small file."""
    with _explained(), path.open("rb") as file:
        content = file.read(megabytes * MEGABYTE + 1)
    if len(content) > megabytes * MEGABYTE:
        raise Invalid(f"It is over the limit of {megabytes} MB. Split it into smaller files.")
    if not content:
        return ""
    decoded = UnicodeDammit(content, user_encodings=[encoding] if encoding else USUAL)
    return clean(decoded.unicode_markup or "")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Invalid(f"It can't be read: {error.strerror}.") from None
    except UnicodeError:
        raise Invalid(
            "Not all of it is text in one known encoding. Save it as UTF-8, "
            "or name its encoding, as in --encoding windows-1252."
        ) from None


def known_encoding(name: str) -> str:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise Invalid(f"“{name:.40}” is not an encoding, such as windows-1252.") from None
    return name
