"""A rehearsal's figures: how its drafts were rated, what to mend, and what has changed since."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.utils.functional import cached_property

from agent.budgets import MILLION
from approvals.models import Proposal
from approvals.models.proposals import Status
from approvals.plumbing.spreadsheets import csv_line
from approvals.policy import bounds
from approvals.policy.sourcing.check import UNSOURCED
from approvals.policy.terms import Ruling
from approvals.tools import declared
from kitebase.desk.models import Lesson, Rehearsal, Take, Ticket
from kitebase.desk.teaching import gaps
from kitebase.desk.tools.help import SearchHelp

Outcome, Rating = Take.Outcome, Take.Rating
NO_TOPIC = "No topic"


@dataclass(frozen=True)
class Row:
    take: Take
    before: Take | None
    """The same ticket's, in the rehearsal that this one is compared with."""

    is_taught: bool
    """A lesson was drawn from its ticket, so the agent may have been told the answer."""

    @property
    def ticket(self) -> Ticket | None:
        return self.take.answer.ticket if self.take.answer else None

    @property
    def draft(self) -> Proposal | None:
        has_one = self.take.outcome in (Outcome.DRAFTED, Outcome.BLOCKED) and self.take.can_be_rated
        return self.take.call if has_one else None

    @property
    def verdict(self) -> str:
        """Its draft's, or what it came to instead."""
        return self.draft.verdict if self.draft else self.take.get_outcome_display().lower()

    @property
    def usd(self) -> Decimal:
        return Decimal(self.take.mandate.cost_micros if self.take.mandate else 0) / MILLION

    @property
    def unsourced(self) -> int:
        return sum(each.kind == UNSOURCED for each in self.draft.found) if self.draft else 0

    @property
    def is_a_slip(self) -> bool:
        call = self.take.call
        return call is not None and call.verdict == Ruling.RUN and self.take.rating == Rating.NO

    @property
    def is_unrated(self) -> bool:
        return self.take.can_be_rated and self.take.rating is None

    @property
    def change(self) -> str:
        """Empty if there is nothing to compare. It is `changed` until both are rated."""
        if self.before is None or not (self.before.digest and self.take.digest):
            return ""
        if self.before.digest == self.take.digest:
            return "same"
        if self.before.rating is None or self.take.rating is None:
            return "changed"
        gain = self.before.rating - self.take.rating
        return "better" if gain > 0 else "worse" if gain < 0 else "as good"


LISTS: dict[str, tuple[str, Callable[[Row], object]]] = {
    "all": ("All tickets", lambda row: True),
    "unrated": ("Not rated yet", lambda row: row.is_unrated),
    "slips": ("Would have gone unasked, and rated no", lambda row: row.is_a_slip),
    "unsourced": ("Drafts with an unsourced claim", lambda row: row.unsourced),
    "asked": ("Would have asked the team", lambda row: row.take.outcome == Outcome.ASKED),
    "changed": ("Changed", lambda row: row.change not in ("", "same")),
    "better": ("Better", lambda row: row.change == "better"),
    "worse": ("Worse", lambda row: row.change == "worse"),
}
"""The tickets behind each figure. The figure and its list both come from here."""


@dataclass(frozen=True)
class Score:
    ratings: Counter[int]

    @classmethod
    def of(cls, takes: Iterable[Take]) -> "Score":
        return cls(Counter(take.rating for take in takes if take.rating))

    @property
    def rated(self) -> int:
        return self.ratings.total()

    @property
    def good(self) -> int:
        return self.ratings[Rating.AS_IT_IS]

    @property
    def share(self) -> float | None:
        return self.good / self.rated if self.rated else None

    @cached_property
    def interval(self) -> tuple[float, float]:
        return bounds.interval(self.good, self.rated - self.good)

    def bars(self) -> Iterator[tuple[Take.Rating, int, float, float]]:
        """Each rating that was given, with its count, and where its bar starts and its width."""
        start = 0.0
        for rating in filter(self.ratings.get, Rating):
            width = 100 * self.ratings[rating] / self.rated
            yield rating, self.ratings[rating], start, width
            start += width


@dataclass(frozen=True)
class Summary:
    rehearsal: Rehearsal

    @cached_property
    def rows(self) -> list[Row]:
        takes = self.rehearsal.takes.select_related("answer__ticket", "call", "mandate", "rated_by")
        earlier = Take.objects.filter(rehearsal=self.rehearsal.baseline_id or 0)
        before = {take.answer_id: take for take in earlier.exclude(answer=None)}
        taught = _taught(self.rehearsal)
        rows = []
        for take in takes:
            is_taught = take.answer is not None and take.answer.ticket_id in taught
            rows.append(Row(take, before.get(take.answer_id), is_taught))
        return rows

    def listed(self, name: str) -> list[Row]:
        return list(filter(LISTS[name][1], self.rows))

    @cached_property
    def counts(self) -> dict[str, int]:
        outcomes = Counter(row.take.outcome for row in self.rows)
        return {name: len(self.listed(name)) for name in LISTS} | {
            "over": len(self.rows) - outcomes[""],
            "results": sum(outcomes[each] for each in Take.RESULTS),
            "failed": outcomes[Outcome.FAILED],
            "skipped": outcomes[Outcome.SKIPPED],
            "taught": sum(row.is_taught for row in self.rows),
            "same": sum(row.change == "same" for row in self.rows),
            "undecided": sum(row.change == "changed" for row in self.rows),
        }

    @cached_property
    def score(self) -> Score:
        return Score.of(row.take for row in self.rows)

    @cached_property
    def untaught_score(self) -> Score:
        return Score.of(row.take for row in self.rows if not row.is_taught)

    @cached_property
    def compared(self) -> tuple[Score, Score]:
        """Then and now, over the tickets that are rated in both."""
        pairs = [
            (r.before, r.take) for r in self.rows if r.before and r.before.rating and r.take.rating
        ]
        return Score.of(then for then, _ in pairs), Score.of(now for _, now in pairs)

    @cached_property
    def topics(self) -> list[tuple[str, Score]]:
        """The best first."""
        takes = defaultdict(list)
        for row in (row for row in self.rows if row.take.rating):
            takes[row.take.topic or NO_TOPIC].append(row.take)
        scores = ((topic, Score.of(each)) for topic, each in takes.items())
        return sorted(scores, key=lambda pair: (-(pair[1].share or 0), pair[0]))

    @cached_property
    def usd(self) -> Decimal:
        return sum((row.usd for row in self.rows), Decimal(0))

    @property
    def usd_each(self) -> Decimal | None:
        results = [row.usd for row in self.rows if row.take.outcome in Take.RESULTS]
        return sum(results, Decimal(0)) / len(results) if results else None

    @property
    def cap(self) -> Decimal:
        return Decimal(self.rehearsal.stage.cap_micros) / MILLION

    @property
    def has_read_orders(self) -> bool:
        return self._calls("get_orders").exists()

    @cached_property
    def other_reads(self) -> list[str]:
        """The tools that it has used which see today."""
        used = self._calls().values_list("tool", flat=True).order_by("tool").distinct()
        return [
            name for name in used if not (name in declared() and declared()[name].keeps_to_the_past)
        ]

    @cached_property
    def gaps(self) -> list[gaps.Need]:
        missed = ExpressionWrapper(Q(result__contains='"answered": false'), BooleanField())
        searches = (
            self._calls(SearchHelp.name).filter(mandate__erased_at=None).annotate(missed=missed)
        )
        by_run = defaultdict(list)
        for mandate, arguments, is_missed in searches.order_by("pk").values_list(
            "mandate", "arguments", "missed"
        ):
            by_run[mandate].append((arguments["query"], not is_missed))
        return gaps.commonest(
            (query, answer.ticket_id, answer.created_at)
            for row in self.rows
            if (answer := row.take.answer)
            for query in gaps.never_answered(by_run[row.take.mandate_id or 0])
        )

    def as_csv(self) -> Iterator[str]:
        yield csv_line(
            [
                *("ticket", "subject", "topic", "outcome", "verdict", "rating", "rated_by"),
                *("change", "unsourced_claims", "taught_a_lesson", "usd", "draft", "team_reply"),
            ]
        )
        for row in self.rows:
            take, ticket = row.take, row.ticket
            yield csv_line(
                [
                    *((ticket.key, ticket.subject) if ticket else ("", "")),
                    take.topic,
                    take.get_outcome_display().lower(),
                    row.draft.verdict if row.draft else "",
                    Rating(take.rating).label.lower() if take.rating else "",
                    str(take.rated_by or ""),
                    row.change,
                    row.unsourced,
                    "yes" if row.is_taught else "no",
                    row.usd,
                    row.draft.card.text if row.draft else "",
                    take.answer.body if take.answer else "",
                ]
            )

    def _calls(self, *tools: str) -> QuerySet[Proposal]:
        done = Proposal.objects.filter(mandate__stage=self.rehearsal.pk, status=Status.DONE)
        return done.filter(tool__in=tools) if tools else done


def _taught(rehearsal: Rehearsal) -> set[int]:
    """The tickets behind the lessons that were learned before it, and behind the one it tries."""
    tried = Q(mandate__proposals=rehearsal.lesson_id or 0)
    lessons = Lesson.objects.filter(Q(learned_at__lte=rehearsal.created_at) | tried)
    about = lessons.values_list("correction__mandate__subject", "correction__mandate__stands_for")
    keys = {stands_for or subject for subject, stands_for in about if subject}
    corrected = Ticket.objects.only("pk").by_any_key(keys).values()
    return {
        *(ticket.pk for ticket in corrected),
        *lessons.values_list("replies__ticket", flat=True),
    }
