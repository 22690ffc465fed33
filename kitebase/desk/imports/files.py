"""Reads a file that is to be imported."""

from pathlib import Path

from bs4 import UnicodeDammit

from approvals.errors import Invalid
from approvals.text import clean

MEGABYTE = 1_000_000


def read_text(path: Path, *, megabytes: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(megabytes * MEGABYTE + 1)
    except OSError as error:
        raise Invalid(f"It can't be read: {error.strerror}.") from None
    if len(content) > megabytes * MEGABYTE:
        raise Invalid(f"It is over the limit of {megabytes} MB. Split it into smaller files.")
    if not content:
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    return clean(decoded.unicode_markup or "")
