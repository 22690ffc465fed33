"""What the gate's pages show of a mandate's subject. The app that owns subjects registers this."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Protocol

from approvals.models import Mandate


@dataclass(frozen=True)
class Panel:
    """What is shown beside a card or a run."""

    url: str
    """The subject's own page."""

    template: str
    sources_template: str
    """What else the run read, and its scope."""

    context: Mapping[str, object]

    notice: str = ""
    """Shown on the card."""

    run_url: str = ""


class Subjects(Protocol):
    def panel(self, mandate: Mandate) -> Panel | None: ...

    def captions(self, keys: Collection[str]) -> Mapping[str, str]:
        """A line on each of these subjects, for a list."""

    def customers(self, query: str) -> Collection[str]:
        """The customers that someone who typed this could mean, as scopes name them."""


_registered: list[Subjects] = []


def register_subjects(owner: Subjects) -> None:
    _registered[:] = [owner]


def subjects() -> Subjects:
    return _registered[0]
