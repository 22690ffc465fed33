"""Whether a call is, near enough, one that a person has already denied."""

import re
from collections.abc import Mapping
from decimal import Decimal
from difflib import SequenceMatcher

from approvals.policy.unicode import normalized

SAME_TEXT = 0.85
# Matching words in their order takes cubic time at worst, so in longer texts any order counts.
MOST_WORDS_IN_ORDER = 2_000
SAME_AMOUNT = Decimal("0.1")
# Scripts written without spaces are compared a character at a time.
WORD = re.compile(r"[\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff]|\w+")


def is_repeat(call: Mapping[str, object], denied: Mapping[str, object]) -> bool:
    return all(_alike(value, denied.get(name)) for name, value in call.items())


def _alike(one: object, other: object) -> bool:
    if isinstance(one, Decimal) and isinstance(other, Decimal):
        return abs(one - other) <= SAME_AMOUNT * abs(other)
    if isinstance(one, str) and isinstance(other, str):
        ours, theirs = _words(one), _words(other)
        matcher = SequenceMatcher(None, ours, theirs)
        in_order = len(ours) + len(theirs) <= MOST_WORDS_IN_ORDER
        return (matcher.ratio() if in_order else matcher.quick_ratio()) >= SAME_TEXT
    return one == other


def _words(text: str) -> list[str]:
    return WORD.findall(normalized("NFKC", text).casefold())
