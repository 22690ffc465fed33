"""What people's decisions say about each kind of action, and about each topic of a kind."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.urls import reverse
from django.utils.functional import cached_property

from approvals.metrics.selection import HASTY_MS, Selection
from approvals.models import Incident, Tally, WrongTopic
from approvals.models.proposals import OBJECTIONS
from approvals.policy import bounds
from approvals.policy.bounds import Catches
from approvals.policy.document import Policy
from approvals.tools import NO_KIND, ActionKind, registered
from approvals.tools.subjects import Milestone, subjects

APPROVED = Q(way=Tally.Way.APPROVED)
READ = Q(read_ms__gte=HASTY_MS, batched=False)

Figures = dict[tuple[str, ...], dict[str, Any]]


def counts(*, by_topic: bool = False) -> dict[str, Q]:
    """The tallies behind each figure of the evidence. Corrected topics are counted apart."""
    lax = [pk for pk, catches in subjects().catches().items() if catches.is_under_the_bar]
    heeded = READ & ~Q(reviewer__in=lax) if lax else READ
    freeable = Q(routine=True, safeguarded=True) if by_topic else Q(routine=True)
    counted = ~Q(pk__in=WrongTopic.objects.values("pk")) if by_topic else Q()
    approved = APPROVED & freeable & Q(incident=False) & counted
    return {
        "good": approved & heeded,
        "unread": approved & ~heeded,
        "bad": (freeable & Q(way__in=OBJECTIONS) | Q(incident=True)) & counted,
        "incidents": Q(incident=True),
        "held": ~freeable & Q(wait_ms__isnull=False),
        "unasked": Q(way=Tally.Way.UNASKED),
    }


def corrections(selection: Selection) -> QuerySet[WrongTopic]:
    ours = WrongTopic.objects.filter(proposal__mandate__agent="")
    return ours.filter(at__gte=selection.start, at__lt=selection.end)


class Advice(StrEnum):
    EARNED = "earned"
    SHORT = "short"
    CATCHING = "catching"
    RUNNING = "running"
    SUSPENDED = "suspended"
    UNBOUNDED = "unbounded"
    UNEVEN = "uneven"


@dataclass(frozen=True)
class Evidence:
    tool: str
    kind: ActionKind
    policy: Policy
    suspended: frozenset[str]

    changes: Sequence[Milestone]
    """Of the model, or of what runs are told, within the window."""

    topic: str = ""
    """With one, only the kind's calls on that topic are weighed."""

    good: int = 0
    """Approved unchanged, by someone who had it on screen long enough, and catches faults."""
    unread: int = 0
    bad: int = 0
    """Edited, denied, or reported as an incident, however quickly. For a topic, or corrected."""
    incidents: int = 0
    held: int = 0
    """Cards that would ask whatever was adopted, as those that a flag or a rule held would."""
    unasked: int = 0
    corrected: int = 0
    good_since: int = 0
    """In the runs that began after the last change."""
    bad_since: int = 0
    has_weak_topics: bool = False
    """A rule for the whole kind would free a topic that has not earned it."""

    @property
    def label(self) -> str:
        return f"{self.kind.label}: {self.topic}" if self.topic else self.kind.label

    @property
    def url(self) -> str:
        """Of its suggestion. A topic may hold any character, so it is no part of the path."""
        query = {"topic": self.topic} if self.topic else None
        return reverse("suggestion", args=[self.tool, self.kind.name], query=query)

    @property
    def when(self) -> str:
        if not self.topic:
            return self.kind.when
        return f"{self._on_the_topic} and {registered()[self.tool].topic_safeguard}"

    @property
    def _on_the_topic(self) -> str:
        """A condition's text is written as Python's is."""
        test = f"topic == {self.topic!r}"
        return test if self.kind.when == "true" else f"({self.kind.when}) and {test}"

    @property
    def last_change(self) -> Milestone | None:
        """If any of the evidence is from before it."""
        is_older = self.good + self.bad > self.good_since + self.bad_since
        return self.changes[-1] if self.changes and is_older else None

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
        good = self.selection.tallies().filter(
            counts(by_topic=bool(self.topic))["good"],
            Q(topic=self.topic) if self.topic else Q(),
            kind=self.kind.name,
        )
        reviewers, everyones = good.values_list("reviewer", flat=True), subjects().catches()
        return sum((everyones.get(pk or 0, Catches()) for pk in reviewers.distinct()), Catches())

    @property
    def rule(self) -> str:
        """The rule that already lets just these calls run."""
        alike = [self.when, self.kind.when, "true", *([self._on_the_topic] if self.topic else [])]
        rules = self.policy.run_rules(self.tool)
        return next((rule.name for rule in rules if rule.when in alike), "")

    @property
    def advice(self) -> Advice:
        if self.rule:
            return Advice.SUSPENDED if self.rule in self.suspended else Advice.RUNNING
        if self.has_weak_topics:
            return Advice.UNEVEN
        if self.bad > (self.good + self.bad) * (1 - self.target):
            return Advice.CATCHING
        if self.kind.name == NO_KIND:
            return Advice.UNBOUNDED
        return Advice.SHORT if self.missing else Advice.EARNED


def gather(policy: Policy) -> list[Evidence]:
    """For each kind seen within the policy's window, and then its topics. Suggestions first."""
    window = Selection(days=policy.autonomy.days)
    changes = [m for m in subjects().milestones(window.start, window.end) if m.at >= window.start]
    tallies = window.tallies().exclude(way=Tally.Way.BLOCKED)
    seen = _figures(tallies, counts(), changes, "tool", "kind")
    on_topics = _on_topics(tallies, corrections(window), changes)
    suspended = frozenset(Incident.suspending().values_list("rule", flat=True))
    groups = []
    for tool, kind in _kinds():
        if (tool, kind.name) in seen:
            blank = Evidence(tool, kind, policy, suspended, changes)
            topics = [
                replace(blank, topic=key[2], **figures)
                for key, figures in sorted(on_topics.items())
                if key[:2] == (tool, kind.name)
            ]
            is_weak = any(t.missing or t.advice is Advice.SUSPENDED for t in topics)
            whole = replace(blank, has_weak_topics=is_weak, **seen[tool, kind.name])
            groups.append([whole, *sorted(topics, key=_is_unearned)])
    groups.sort(key=lambda group: all(map(_is_unearned, group)))
    return [each for group in groups for each in group]


def _is_unearned(evidence: Evidence) -> bool:
    return evidence.advice is not Advice.EARNED


def _figures(
    tallies: QuerySet[Tally], figures: Mapping[str, Q], changes: Sequence[Milestone], *by: str
) -> Figures:
    if changes:
        since = Q(mandate__created_at__gte=changes[-1].at)
        figures = {
            **figures,
            **{f"{name}_since": figures[name] & since for name in ("good", "bad")},
        }
    rows = tallies.values(*by).annotate(**{n: Count("pk", filter=q) for n, q in figures.items()})
    return {tuple(row[key] for key in by): {name: row[name] for name in figures} for row in rows}


def _on_topics(
    tallies: QuerySet[Tally], wrong: QuerySet[WrongTopic], changes: Sequence[Milestone]
) -> Figures:
    on_one = tallies.exclude(topic="")
    found = _figures(on_one, counts(by_topic=True), changes, "tool", "kind", "topic")
    corrected = list(wrong.values_list("topic", "proposal__mandate__created_at"))
    for (*_, topic), figures in found.items():
        began = [at for name, at in corrected if name == topic]
        figures["corrected"] = len(began)
        figures["bad"] += len(began)
        if changes:
            figures["bad_since"] += sum(at >= changes[-1].at for at in began)
    return found


def _kinds() -> Iterator[tuple[str, ActionKind]]:
    for name, tool in sorted(registered().items()):
        if tool.risk.acts:
            # Calls of no kind have no condition in common, so no rule can be suggested for them.
            rest = ActionKind(NO_KIND, f"Any other call of {name}", "false")
            yield from ((name, kind) for kind in (*tool.action_kinds(), rest))
