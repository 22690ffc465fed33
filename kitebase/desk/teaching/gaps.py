"""Where the agent lacks what it needs: questions with no article, and topics that get edited."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from approvals.models import Proposal
from approvals.models.proposals import OBJECTIONS, Ending
from approvals.policy.outgoing.draft import Prose
from kitebase.desk.help.finding import find
from kitebase.desk.models import Gap, Lesson, Message, Ticket
from kitebase.desk.teaching import lessons

PERIOD = timedelta(days=30)
MOST_SEARCHES = 3_000
MOST_LISTED = 15
TICKETS_LOOKED_AT = 20
ALIKE = 0.5
"""The share of their words that two questions must have in common to count as one."""


@dataclass
class Need:
    """A question or a topic, with the tickets on which it came up, the newest first."""

    name: str
    tickets: dict[int, datetime] = field(default_factory=dict)
    """Each with the time at which it did."""

    drafts: int = 0
    """For a topic: all that were decided."""

    changed: int = 0
    replies: list[Message] = field(default_factory=list)
    lesson: Lesson | None = None
    """One that is under way, from those replies."""


def searched(call: Proposal, query: str, *, answered: bool) -> None:
    """A run that finds its answer in other words has shown no gap."""
    if not answered:
        if ticket := Ticket.objects.with_key(call.mandate.subject).only("pk").first():
            Gap.objects.create(search=call, ticket=ticket)
        return
    earlier = (each for each in call.mandate.calls if each.tool == call.tool and each.result)
    missed = (each for each in earlier if each.result.get("answered") is False)
    if reworded := [each for each in missed if _is_reworded(each.arguments["query"], query)]:
        Gap.objects.filter(search__in=reworded).delete()


def never_answered(searches: Sequence[tuple[str, bool]]) -> list[str]:
    """Of one run's queries in order, each with whether an article answered it."""
    return [
        query
        for at, (query, answered) in enumerate(searches)
        if not answered
        if not any(found and _is_reworded(query, later) for later, found in searches[at:])
    ]


def questions() -> list[Need]:
    recent = Gap.objects.filter(created_at__gte=timezone.now() - PERIOD, ticket__spam=False)
    rows = recent.order_by("-created_at").values_list("search__arguments", "ticket", "created_at")
    return commonest((words["query"], pk, at) for words, pk, at in rows[:MOST_SEARCHES] if words)


def commonest(asked: Iterable[tuple[str, int, datetime]]) -> list[Need]:
    """Of queries, each with its ticket and time. One that an article now answers is left out."""
    grouped = sorted(_grouped(asked), key=lambda need: -len(need.tickets))[: MOST_LISTED * 2]
    needs = [need for need in grouped if not find(need.name, limit=1).answered]
    return _with_replies(needs[:MOST_LISTED])


def topics() -> list[Need]:
    """By how many of their drafts were edited, sent back or denied."""
    decided = Proposal.objects.filter(
        tool="reply_to_customer",
        mandate__by_hand=False,
        mandate__agent="",
        ending__in=[Ending.APPROVED, *OBJECTIONS],
        decided_at__gte=timezone.now() - PERIOD,
    )
    rows = list(decided.order_by("-pk").values_list("mandate__subject", "ending", "created_at"))
    labelled = Ticket.objects.only(*Ticket.KEY_COLUMNS, "topic")
    tickets, needs = labelled.by_any_key({key for key, *_ in rows}), dict[str, Need]()
    for key, ending, at in rows:
        if ticket := tickets.get(key):
            need = needs.setdefault(ticket.topic, Need(ticket.topic))
            need.drafts += 1
            if ending in OBJECTIONS:
                need.changed += 1
                need.tickets[ticket.pk] = at
    edited = sorted((n for n in needs.values() if n.changed), key=lambda n: (-n.changed, n.name))
    return _with_replies(edited[:MOST_LISTED])


def _grouped(asked: Iterable[tuple[str, int, datetime]]) -> list[Need]:
    """Each joins the group whose first question is most like it, and the usual wording names it."""
    groups: list[tuple[set[str], Counter[str], Need]] = []
    holding: dict[str, list[int]] = defaultdict(list)
    for query, ticket, at in asked:
        stems = _stems(query)
        shared = Counter(index for stem in stems for index in holding[stem])
        likeness = {i: 2 * count / (len(stems) + len(groups[i][0])) for i, count in shared.items()}
        best = max(likeness, key=likeness.__getitem__, default=0)
        if likeness.get(best, 0) <= ALIKE:
            best = len(groups)
            groups.append((stems, Counter(), Need(query)))
            for stem in stems:
                holding[stem].append(best)
        _, wordings, need = groups[best]
        wordings[query] += 1
        need.name, need.tickets[ticket] = wordings.most_common(1)[0][0], at
    return [need for *_, need in groups]


def _is_reworded(query: str, later: str) -> bool:
    return bool(_stems(query) & _stems(later))


def _stems(query: str) -> set[str]:
    return set(Prose(query).content) or {query}


def _with_replies(needs: Sequence[Need]) -> list[Need]:
    """The team's first answer on each ticket, after the need came up there."""
    newest = {pk for need in needs for pk in [*need.tickets][:TICKETS_LOOKED_AT]}
    sent = Message.objects.filter(ticket__in=newest, kind=Message.Kind.REPLY)
    on_ticket = defaultdict(list)
    sent = sent.select_related("ticket", "proposal__mandate")
    for reply in sent.prefetch_related("proposal__decisions"):
        if lessons.is_the_teams_own(reply):
            on_ticket[reply.ticket_id].append(reply)
    waiting = (
        lessons.standing().filter(learned_at=None, correction=None).prefetch_related("replies")
    )
    used = {reply.pk: lesson for lesson in waiting for reply in lesson.replies.all()}
    for need in needs:
        after = (
            [r for r in on_ticket[pk] if r.created_at >= at] for pk, at in need.tickets.items()
        )
        need.replies = [replies[0] for replies in after if replies][: lessons.MOST_REPLIES]
        need.lesson = next((used[reply.pk] for reply in need.replies if reply.pk in used), None)
    return list(needs)
