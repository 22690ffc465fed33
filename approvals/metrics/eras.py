"""The rate of unchanged approvals under each version of what runs are told."""

from dataclasses import dataclass

from django.db.models import Count, Q

from approvals.metrics.figures import share
from approvals.metrics.selection import COUNTED, Selection
from approvals.tools.subjects import Milestone, subjects

MOST_ERAS = 12


@dataclass(frozen=True)
class Era:
    milestone: Milestone | None
    """None for the time before the first."""

    approved: int
    cards: int

    @property
    def rate(self) -> float | None:
        return share(self.approved, self.cards)


def eras(selection: Selection) -> tuple[list[Milestone], list[Era]]:
    """The period's milestones, and its last eras. A draft counts where its run began."""
    milestones = list(subjects().milestones(selection.start, selection.end))
    if not milestones:
        return [], []
    spans = list(zip([None, *milestones], [*milestones, None], strict=True))[-MOST_ERAS:]
    counts = {}
    for at, (first, last) in enumerate(spans):
        within = Q(mandate__created_at__gte=first.at) if first else Q()
        within &= Q(mandate__created_at__lt=last.at) if last else Q()
        for name in ("approved", "cards"):
            counts[f"{name}_{at}"] = Count("pk", filter=within & COUNTED[name])
    row = selection.tallies().aggregate(**counts)
    found = [Era(s[0], row[f"approved_{at}"], row[f"cards_{at}"]) for at, s in enumerate(spans)]
    return milestones, [era for era in reversed(found) if era.milestone or era.cards]
