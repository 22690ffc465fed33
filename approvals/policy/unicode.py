"""Normalizes text in time that follows its length."""

import unicodedata
from typing import Literal

import regex

# The two halfwidth letters become marks as they are normalized.
EXCESS_MARKS = regex.compile(r"[\p{M}\uff9e\uff9f]{30}\K[\p{M}\uff9e\uff9f]+")


def normalized(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """Python sorts a letter's marks in quadratic time. No language has 30, so the rest go."""
    return text if text.isascii() else unicodedata.normalize(form, EXCESS_MARKS.sub("", text))
