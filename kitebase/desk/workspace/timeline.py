"""A ticket's conversation, with what people and the agent did between its messages."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from operator import attrgetter

from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from django.utils import timezone
from django.utils.text import get_text_list

from agent.models import Run
from approvals.gate.explanations import what_became_of
from approvals.models import Decision, Proposal
from approvals.models.proposals import APPROVING, Action, Ending, Status
from approvals.plumbing.statements import compiled
from approvals.policy.terms import Risk
from approvals.tools import is_clerical
from kitebase.desk.models import Change, Message, Ticket
from kitebase.desk.teaching.lessons import can_teach
from kitebase.desk.teaching.progress import Progress, progress_of
from kitebase.desk.tools.reply import ReplyToCustomer
from kitebase.desk.translation.languages import language_name

MOST_CALLS, MOST_RUNS, MOST_CHANGES = 200, 50, 200
FATES: dict[str, str] = {
    Status.DONE: "",
    Status.APPROVED: ", and under way",
    Status.FAILED: ", and failed",
}
CHANGES = {
    "assignee": ("assigned it to {}", "left it unassigned"),
    "status": ("marked it {}", ""),
    "priority": ("set the priority to {}", ""),
    "topic": ("set the topic to {}", "cleared the topic"),
    "language": ("set the language to {}", "cleared the language"),
    "spam": ("marked it as spam", "brought it back from spam"),
    "looks_like_spam": ("thought that it may be spam", "no longer took it for spam"),
    "needs_reply": ("put it back in Needs reply", "said that no reply is needed"),
    "merged": ("merged {} into it", ""),
    "linked": ("linked it to notice {}", ""),
    "unlinked": ("unlinked it from notice {}", ""),
}
"""What was done, with a value and with none."""


@dataclass(frozen=True)
class Item:
    kind: str
    """Names its template."""

    at: datetime
    about: Message | Proposal | Run | None = None
    words: str = ""
    quote: str = ""
    teaches: int | None = None
    """The id of its call, if a lesson can be drawn from that."""

    lesson: Progress | None = None


def timeline(ticket: Ticket, keys: Sequence[str], messages: Sequence[Message]) -> list[Item]:
    """`keys` are its own, and those of the tickets that were merged into it."""
    calls = {call.pk: call for call in _newest_calls(*keys)}
    decisions = Decision.objects.select_related("by").defer("shown", "arguments")
    prefetch_related_objects([*calls.values()], Prefetch("decisions", decisions))
    changes = _newest_changes(ticket.pk)[::-1]
    told = {each.proposal_id for each in messages} | {each.proposal_id for each in changes}
    events = [
        *_of_changes(changes, calls),
        *(item for call in calls.values() if call.pk not in told and (item := _of_call(call))),
        *_of_runs(keys, {c.mandate_id for c in calls.values() if c.tool == ReplyToCustomer.name}),
    ]
    said = (
        Item("message", each.created_at, each, _approval(calls.get(each.proposal_id or 0)))
        for each in messages
    )
    items = heapq.merge(said, sorted(events, key=attrgetter("at")), key=attrgetter("at"))
    return _with_lessons(items, [pk for pk, call in calls.items() if can_teach(call)])


def _with_lessons(items: Iterable[Item], corrections: Collection[int]) -> list[Item]:
    progress = progress_of(corrections)

    def marked(item: Item) -> Item:
        pk = item.about.pk if isinstance(item.about, Proposal) else None
        pk = item.about.proposal_id if isinstance(item.about, Message) else pk
        return replace(item, teaches=pk, lesson=progress.get(pk)) if pk in corrections else item

    return list(map(marked, items))


def _of_changes(changes: Sequence[Change], calls: Mapping[int, Proposal]) -> Iterator[Item]:
    """Those of one call are one line."""
    for _, group in groupby(changes, lambda change: change.proposal_id or -change.pk):
        together = list(group)
        first = together[0]
        if not (first.by or first.proposal_id) and first.field == "status":
            yield Item("event", first.created_at, words="The wait ended with no answer")
            continue
        call = calls.get(first.proposal_id or 0)
        agent = call.mandate.proposer if call else "The agent"
        who = first.by or (agent if first.proposal_id else "Kitebase")
        said = [_what_was_done(each) for each in together]
        if all(words.startswith("set ") for words in said):
            said[1:] = [words.removeprefix("set ") for words in said[1:]]
        did = get_text_list([*said], "and")
        yield Item("event", first.created_at, words=f"{who} {did}")


def _what_was_done(change: Change) -> str:
    if change.field == "assignee" and change.value == str(change.by):
        return "took it"
    if (change.field, change.value) == ("status", Ticket.Status.PENDING):
        return "left it waiting on the customer"
    with_one, with_none = CHANGES.get(change.field, (f"changed its {change.field}", ""))
    value = language_name(change.value) if change.field == "language" else change.value
    return with_one.format(value) if change.value or not with_none else with_none


def _of_call(call: Proposal) -> Item | None:
    """One that waits is a card, and the agent has mended one that was blocked or went stale."""
    title, last = call.card.title, next(reversed([*call.decisions.all()]), None)
    at = call.decided_at or call.created_at
    if call.in_queue:
        return None
    if call.status == Status.APPROVED and not call.started_at and call.decided_at:
        return Item("held", timezone.now(), call, what_became_of(call))
    if call.tool == ReplyToCustomer.name:
        title = f"{call.mandate.agent}'s draft" if call.mandate.agent else "the draft"
    elif call.mandate.agent:
        title = f"{title}, by {call.mandate.agent}"
    if call.status == Status.DENIED and last:
        verb = "sent back" if call.ending == Ending.REVISED else "denied"
        return Item("event", at, call, f"{last.by} {verb} {title}", last.reason)
    if call.status == Status.EXPIRED:
        return Item("event", at, call, f"No one decided in time on {title}")
    if last and last.action == Action.ANSWER:
        asker = call.mandate.agent or "the agent"
        return Item("event", at, call, f"{last.by} answered {asker}", last.reason)
    if call.status not in FATES or is_clerical(call.tool):
        return None
    return Item("event", at, call, f"{title}: {_approval(call) or 'done'}{FATES[call.status]}")


def _approval(call: Proposal | None) -> str:
    if call is None:
        return ""
    standing = (d for d in call.decisions.all() if d.action in APPROVING and not d.undone_at)
    approvals = [d for d in standing if d.edits == call.edits]
    names = [
        str(d.by)
        for d in approvals
        if not (call.mandate.by_hand and d.by_id == call.mandate.requester_id)
    ]
    if not names:
        return "" if call.mandate.by_hand else "ran unasked"
    return (
        f"{'edited and approved' if call.edits else 'approved'} by {get_text_list([*names], 'and')}"
    )


def _of_runs(keys: Sequence[str], have_drafted: set[int]) -> Iterator[Item]:
    """A mail's run that has drafted a reply speaks through its card."""
    for run in _newest_runs(*keys):
        is_plain = run.status in (Run.Status.DONE, Run.Status.WAITING) and not run.limit
        is_quiet = run.status == Run.Status.CANCELLED or (
            is_plain and (run.pk in have_drafted or run.status == Run.Status.WAITING)
        )
        if not (run.mandate.from_mail and is_quiet):
            yield Item("run", run.mandate.created_at, run)


@compiled
def _newest_calls(*keys: str) -> QuerySet[Proposal]:
    proposed = Proposal.objects.filter(mandate__subject__in=keys).exclude(risk=Risk.READ)
    newest = proposed.select_related("mandate").defer("result", "first_case").order_by("-pk")
    return newest[:MOST_CALLS]


@compiled
def _newest_changes(ticket_id: int) -> QuerySet[Change]:
    changes = Change.objects.filter(ticket=ticket_id).select_related("by")
    return changes.order_by("-pk")[:MOST_CHANGES]


@compiled
def _newest_runs(*keys: str) -> QuerySet[Run]:
    runs = Run.objects.filter(mandate__subject__in=keys).select_related("mandate__requester")
    return runs.defer("system", "tools").order_by("-pk")[:MOST_RUNS]
