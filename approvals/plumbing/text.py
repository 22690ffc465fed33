"""Makes outside text and JSON safe to store, on either database."""

import math
import re
from typing import Any

from approvals.plumbing.errors import Invalid

MAX_DEPTH = 20
SURROGATE = re.compile("[\ud800-\udfff]")


def clean(text: str) -> str:
    """Give NULs and lone surrogates the replacement character, and line ends one spelling."""
    return _replaced(text).replace("\r\n", "\n").replace("\r", "\n")


def accept(text: str, *, name: str, limit: int, required: bool = True) -> str:
    """Clean what a person or a program typed, or say why it can't be taken."""
    text = clean(text).strip()
    if required and not text:
        raise Invalid(f"The {name} is empty.")
    if len(text) > limit:
        raise Invalid(f"The {name} has {len(text):,} characters; the limit is {limit:,}.")
    return text


def storable(value: Any, depth: int = 0) -> Any:
    """A copy of a JSON value without what a page or database can't hold. Sound values are equal."""
    if depth > MAX_DEPTH:
        return "(nested too deeply)"
    match value:
        case str():
            return _replaced(value)
        case float() if not math.isfinite(value):
            return str(value)
        case list():
            return [storable(item, depth + 1) for item in value]
        case dict():
            return {storable(key): storable(item, depth + 1) for key, item in value.items()}
    return value


def as_a_sentence(words: str) -> str:
    """Another system's words, which ours may follow."""
    return words if words.endswith((".", "!", "?")) else f"{words}."


def _replaced(text: str) -> str:
    return (text if text.isascii() else SURROGATE.sub("\ufffd", text)).replace("\x00", "\ufffd")
