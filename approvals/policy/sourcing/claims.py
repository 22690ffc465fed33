"""A thing that a text states, in a form that can be looked up in another."""

from collections.abc import Hashable
from dataclasses import dataclass

from approvals.policy.outgoing.text import Span

Key = tuple[Hashable, ...]


@dataclass(frozen=True)
class Claim:
    kind: str
    """Claims of one kind can be mistaken for each other: two durations, or two links."""

    place: Span
    needs: frozenset[Key]
    """In a reply, any of these bears it out. With none, it needs no source."""

    gives: frozenset[Key] = frozenset()
    """What it bears out, in a text that was read."""

    counts: str = ""
    """For a number with no known unit, the word after it."""

    may_be_own: bool = False
    """It counts so few that the writer may have chosen how many, as in "split it into 2 files"."""
