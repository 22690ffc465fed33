"""What the gate needs to know of a mandate's subject. The app that owns subjects registers this."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from django.db.models import Subquery

from approvals.models import Mandate, Proposal, User
from approvals.policy.bounds import Catches
from approvals.policy.document import Policy
from approvals.policy.scope import Scope
from approvals.policy.terms import Finding
from approvals.tools.base import Outcome


@dataclass(frozen=True)
class Panel:
    """What is shown beside a card or a run."""

    url: str
    """The subject's own page."""

    template: str
    sources_template: str
    """What else the run read."""

    scope_template: str

    context: Mapping[str, object]

    notice: str = ""
    """Shown on the card."""

    run_url: str = ""


@dataclass(frozen=True)
class Milestone:
    """A change of model, or of what runs are told. Later drafts may be better or worse."""

    at: datetime
    mark: str
    name: str
    reason: str
    url: str


class Subjects(Protocol):
    def panel(self, mandate: Mandate) -> Panel | None: ...

    def captions(self, keys: Collection[str]) -> Mapping[str, str]:
        """A line on each of these subjects, for a list."""

    def customers(self, query: str) -> Collection[str]:
        """The customers that someone who typed this could mean, as scopes name them."""

    def assignee(self, key: str) -> Subquery:
        """The id of the teammate whose subject it is, or null."""

    def assign(self, key: str, to: User, *, by: User) -> Mapping[str, str]:
        """Make it theirs, if they take subjects. Gives the facts of a basis that this changed."""

    def milestones(self, start: datetime, end: datetime) -> Sequence[Milestone]:
        """Those of that time in order, after the last one before it."""

    def news(self, mandate: Mandate) -> Outcome | None:
        """What its run must know without asking, and has not been told. The result is words."""

    def catches(self) -> Mapping[int, Catches]:
        """How each reviewer has lately done on practice cards, by their id."""

    def bindings(self, scope: Scope) -> Mapping[str, str]:
        """The value of each thing that the policy can bind an argument to, if the scope has it."""

    def check_outgoing(self, text: str, call: Proposal, policy: Policy) -> Sequence[Finding]:
        """Hold a text to what the subject's customer may be told."""

    def confidential(self, call: Proposal, policy: Policy) -> Mapping[str, str]:
        """What they may not be told, by the name of its source."""


_registered: list[Subjects] = []


def register_subjects(owner: Subjects) -> None:
    _registered[:] = [owner]


def subjects() -> Subjects:
    return _registered[0]
