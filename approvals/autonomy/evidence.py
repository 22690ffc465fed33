"""What people's decisions say about each kind of action."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count, Q
from django.utils.functional import cached_property

from approvals.metrics.selection import HASTY_MS, Selection
from approvals.models import Incident, Tally
from approvals.models.proposals import OBJECTIONS
from approvals.policy import bounds
from approvals.policy.bounds import Catches
from approvals.policy.document import Policy
from approvals.tools import NO_KIND, ActionKind, registered
from approvals.tools.subjects import subjects

ROUTINE = Q(routine=True, incident=False)
APPROVED = Q(way=Tally.Way.APPROVED)
READ = Q(read_ms__gte=HASTY_MS, batched=False)


def counts() -> dict[str, Q]:
    """The calls behind each figure of the evidence."""
    lax = [pk for pk, catches in subjects().catches().items() if catches.is_under_the_bar]
    heeded = READ & ~Q(reviewer__in=lax) if lax else READ
    return {
        "good": ROUTINE & APPROVED & heeded,
        "unread": ROUTINE & APPROVED & ~heeded,
        "bad": Q(routine=True, way__in=OBJECTIONS) | Q(incident=True),
        "incidents": Q(incident=True),
        "held": Q(routine=False, wait_ms__isnull=False),
        "unasked": Q(way=Tally.Way.UNASKED),
    }


class Advice(StrEnum):
    EARNED = "earned"
    SHORT = "short"
    CATCHING = "catching"
    RUNNING = "running"
    SUSPENDED = "suspended"
    UNBOUNDED = "unbounded"


@dataclass(frozen=True)
class Evidence:
    tool: str
    kind: ActionKind
    policy: Policy
    suspended: frozenset[str]

    good: int
    """Approved unchanged, by someone who had it on screen long enough, and catches faults."""
    unread: int
    bad: int
    """Edited, denied, or reported as an incident, however quickly."""
    incidents: int
    held: int
    """Cards that a flag or a rule held. They would ask whatever was adopted."""
    unasked: int

    @property
    def selection(self) -> Selection:
        return Selection(days=self.policy.autonomy.days, tool=self.tool)

    @property
    def target(self) -> float:
        return float(self.policy.autonomy.approved_unchanged)

    @property
    def confidence(self) -> float:
        return float(self.policy.autonomy.confidence)

    @cached_property
    def bound(self) -> float | None:
        return bounds.lower_bound(self.good, self.bad, self.confidence) if self.good else None

    @cached_property
    def missing(self) -> int:
        return bounds.missing(self.good, self.bad, self.target, self.confidence)

    @cached_property
    def catches(self) -> Catches:
        """How those whose approvals are counted have done on practice cards."""
        good = self.selection.tallies().filter(counts()["good"], kind=self.kind.name)
        reviewers, everyones = good.values_list("reviewer", flat=True), subjects().catches()
        return sum((everyones.get(pk or 0, Catches()) for pk in reviewers.distinct()), Catches())

    @property
    def rule(self) -> str:
        """The rule that already lets just these calls run."""
        rules = self.policy.run_rules(self.tool)
        return next((rule.name for rule in rules if rule.when in (self.kind.when, "true")), "")

    @property
    def advice(self) -> Advice:
        if self.rule:
            return Advice.SUSPENDED if self.rule in self.suspended else Advice.RUNNING
        if self.bad > (self.good + self.bad) * (1 - self.target):
            return Advice.CATCHING
        if self.kind.name == NO_KIND:
            return Advice.UNBOUNDED
        return Advice.SHORT if self.missing else Advice.EARNED


def gather(policy: Policy) -> list[Evidence]:
    """For each kind that has been seen within the policy's window, suggestions first."""
    tallies = Selection(days=policy.autonomy.days).tallies().exclude(way=Tally.Way.BLOCKED)
    figures = {name: Count("pk", filter=q) for name, q in counts().items()}
    rows = tallies.values_list("tool", "kind").annotate(**figures)
    seen = {(tool, kind): numbers for tool, kind, *numbers in rows}
    suspended = frozenset(Incident.suspending().values_list("rule", flat=True))
    found = [
        Evidence(tool, kind, policy, suspended, *seen[tool, kind.name])
        for tool, kind in _kinds()
        if (tool, kind.name) in seen
    ]
    return sorted(found, key=lambda evidence: evidence.advice is not Advice.EARNED)


def _kinds() -> Iterator[tuple[str, ActionKind]]:
    for name, tool in sorted(registered().items()):
        if tool.risk.acts:
            # Calls of no kind have no condition in common, so no rule can be suggested for them.
            rest = ActionKind(NO_KIND, f"Any other call of {name}", "false")
            yield from ((name, kind) for kind in (*tool.action_kinds(), rest))
