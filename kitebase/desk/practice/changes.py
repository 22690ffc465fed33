"""Saves a manager's settings, and carries a topic's new name to its tickets and evidence."""

from collections import Counter
from collections.abc import Iterator, Mapping

from django.db.models import Case, Count, Value, When
from django.template.defaultfilters import pluralize

from approvals import audit
from approvals.audit import AuditAction
from approvals.autonomy import topics
from approvals.models import User
from approvals.plumbing import pushes
from kitebase.desk.models import WEEKDAYS, Practice, Ticket
from kitebase.desk.practice import notation


def locked() -> Practice:
    """Call it in a transaction."""
    return Practice.objects.select_for_update().get_or_create(pk=1)[0]


def tickets_by_topic() -> dict[str, int]:
    return dict(Ticket.objects.exclude(topic="").values_list("topic").annotate(Count("pk")))


def save(old: Practice, new: Practice, renamed: Mapping[str, str], *, by: User) -> list[str]:
    """Says what became of each topic's tickets. Those of one that is removed keep it."""
    new.save()
    counts = tickets_by_topic() if renamed else {}
    moves = {was: name for was, name in renamed.items() if name}
    topics.rename(_keeping_their_evidence(old, moves))
    # One statement, so that two topics can swap names.
    names = Case(*(When(topic=was, then=Value(name)) for was, name in moves.items()))
    Ticket.objects.filter(topic__in=moves).update(topic=names)
    for detail in _differences(old, new, renamed):
        audit.record(AuditAction.SETTINGS_CHANGED, None, by=by, detail=detail)
    pushes.refresh_pages(pushes.Topic.TICKETS)
    return [_fate(was, name, counts.get(was, 0)) for was, name in renamed.items()]


def _keeping_their_evidence(old: Practice, moves: Mapping[str, str]) -> dict[str, str]:
    """Not those that join another, since what one topic has earned says nothing of the other."""
    names = Counter(moves.get(topic, topic) for topic in old.topics)
    return {was: name for was, name in moves.items() if names[name] == 1}


def _differences(old: Practice, new: Practice, renamed: Mapping[str, str]) -> Iterator[str]:
    for day, was, shifts in zip(WEEKDAYS, old.week, new.week, strict=True):
        if shifts != was:
            yield f"{day.title()}: {notation.write_shifts(shifts) or 'no hours'}"
    for verb, one, other in [("added", new, old), ("removed", old, new)]:
        if days := one.holidays - other.holidays:
            yield f"holidays {verb}: {', '.join(notation.write_days(days).splitlines())}"
    if new.target != old.target:
        yield f"target for a reply: {notation.write_length(new.target) or 'none'}"
    for topic, name in renamed.items():
        yield f"topic {topic} renamed to {name}" if name else f"topic {topic} removed"
    for topic in new.topics:
        if topic not in (*old.topics, *renamed.values()):
            yield f"topic {topic} added"


def _fate(was: str, name: str, count: int) -> str:
    tickets = f"{count:,} ticket{pluralize(count)}"
    if name:
        return f"“{was}” is now “{name}”" + (f", on its {tickets} too." if count else ".")
    kept = f" Its {tickets} will keep it, so that past reports stay true." if count else ""
    return f"“{was}” can no longer be chosen.{kept}"
