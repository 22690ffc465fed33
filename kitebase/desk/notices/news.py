"""What a run is told of notices, and what becomes of its draft when one changes or ends."""

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime
from operator import attrgetter

from django.db.models import Q, QuerySet
from django.utils import timezone

from approvals.gate.sweep import look_again
from approvals.models import Mandate, Proposal
from approvals.plumbing.statements import compiled
from approvals.policy.terms import Finding, Severity
from approvals.tools import Outcome, Source
from kitebase.desk.models import KEY, Notice, NoticeLink, Ticket
from kitebase.desk.scopes import has_read, sources_of

SOURCE = "notice"
ENDED = "ended"
WORDS = "'s words"
HEADING = (
    "Notices from the team's managers. Customers may be told what one says. If this ticket is "
    "about one, answer from it, and call link_notice beside your reply if you have that tool. "
    "Leave out those that it is not about."
)
IS_OVER = "has ended. What it said may no longer be true."


def for_run(mandate: Mandate) -> Outcome | None:
    """What has come, changed or ended since the run was last told, if it is on a ticket."""
    if not KEY.fullmatch(mandate.subject):
        return None
    fresh = [each for each in known_to(mandate) if mandate.seen.get(str(each)) != _version(each)]
    if not fresh:
        return None
    # As JSON a text keeps to its line, and so can't pass for another part of the turn.
    lines = (
        f"{each} says: {json.dumps(each.text, ensure_ascii=False)}"
        if each.stands
        else f"{each} {IS_OVER}"
        for each in fresh
    )
    return Outcome(
        "\n".join([HEADING, *lines]),
        seen=_versions(fresh) | {f"{n}{WORDS}": n.text if n.stands else "" for n in fresh},
        sources=[Source(SOURCE, each.pk) for each in fresh],
        private=False,
    )


def as_told(mandate: Mandate) -> dict[str, str]:
    """The words that its run last had of each notice, by name. One that has ended has none."""
    names = (str(Notice(pk=pk)) for pk in sources_of(mandate, SOURCE))
    return {name: mandate.seen.get(f"{name}{WORDS}", "") for name in names}


def known_to(mandate: Mandate) -> list[Notice]:
    """Those that stand, and those that its run was told of while they did."""
    return [] if mandate.is_rehearsed else _known(timezone.now(), *sources_of(mandate, SOURCE))


def was_told(notice: Notice) -> Q:
    """Of mandates."""
    return has_read(SOURCE, notice.pk)


def public_texts(mandate: Mandate, ticket: Ticket) -> list[str]:
    """A ticket's own notices stay public for it once they end, or no all-clear could cite them."""
    its_own = Notice.objects.filter(pk__in=() if mandate.is_rehearsed else _linked_to(ticket))
    return [notice.text for notice in sorted({*known_to(mandate), *its_own}, key=attrgetter("pk"))]


def basis(draft: Proposal, ticket: Ticket) -> dict[str, str]:
    """Every run is told of every notice, so a draft rests only on those that its ticket is about.

    A change to any other is a flag, unless it came too late for whoever approved the draft to see.
    """
    told = list(_told(draft.mandate))
    if not draft.pk:
        return dict(sorted(_versions(told).items() & draft.mandate.seen.items()))
    linked = set(_linked_to(ticket)) if told else set()
    return _versions(
        [
            each
            for each in told
            if str(each) in draft.basis
            if each.pk in linked or (draft.decided_at and each.changed_at > draft.decided_at)
        ]
    )


def flags(mandate: Mandate) -> Iterator[Finding]:
    for notice in _told(mandate):
        if mandate.seen.get(str(notice)) != (version := _version(notice)):
            words = (
                f"{notice} has {_became(version)} since the agent read it. Does this rely on it?"
            )
            yield Finding("notice", Severity.FLAG, words)


def describe_change(fact: str, now: str) -> str:
    """Nothing, unless the fact is a notice."""
    return f"{fact} has {_became(now)} meanwhile." if fact.startswith("Notice ") else ""


def weigh_drafts_again(notice: Notice) -> None:
    look_again(Proposal.objects.filter(basis__contains=json.dumps(str(notice))))


@compiled
def _known(now: datetime, *told: int) -> QuerySet[Notice]:
    return Notice.objects.filter(Q(ends_at__gt=now) | Q(pk__in=told))


def _told(mandate: Mandate) -> QuerySet[Notice]:
    return Notice.objects.filter(pk__in=sources_of(mandate, SOURCE))


def _linked_to(ticket: Ticket) -> QuerySet[NoticeLink, int]:
    linked = ticket.notice_links.exclude(state=NoticeLink.State.UNLINKED)
    return linked.values_list("notice", flat=True)


def _versions(notices: list[Notice]) -> dict[str, str]:
    return {str(each): _version(each) for each in notices}


def _version(notice: Notice) -> str:
    """Its end time is no part of it: the agent is never told that, lest it promise it."""
    digest = hashlib.sha256(notice.text.encode()).hexdigest()
    return f"version {digest:.8}" if notice.stands else ENDED


def _became(version: str) -> str:
    return ENDED if version == ENDED else "changed"
