"""Keeps each topic's evidence true as people correct a subject's topic, or rename one."""

from collections.abc import Collection, Mapping

from django.db.models import Case, Value, When

from approvals.models import Proposal, SpotCheck, Tally, WrongTopic
from approvals.models.proposals import MAY_HAVE_HAPPENED, Status
from approvals.plumbing import pushes
from approvals.policy.terms import Ruling


def correct(subjects: Collection[str], was: str, now: str, *, set_by: int | None) -> None:
    """Count it against the topic that was, unless it is put back.

    `subjects` are one subject's keys, and `set_by` is the call that gave it that topic, if one did.
    """
    WrongTopic.objects.filter(proposal__mandate__subject__in=subjects, topic=now).delete()
    if not was:
        return
    live = Proposal.objects.filter(mandate__by_hand=False, mandate__agent="", mandate__stage=None)
    calls = live.filter(mandate__subject__in=subjects, topic=was).order_by("pk")
    standing = calls.filter(status__in=(Status.PENDING, *MAY_HAVE_HAPPENED))
    # Drafts that came to nothing, however many, are one mistake. So is a label with no draft.
    wrong = [*standing.values_list("pk", flat=True)]
    if not wrong and (last := calls.values_list("pk", flat=True).last() or set_by):
        wrong = [last]
    rows = [WrongTopic(proposal_id=pk, topic=was) for pk in wrong]
    WrongTopic.objects.bulk_create(rows, ignore_conflicts=True)
    if unasked := standing.filter(verdict=Ruling.RUN).exclude(started_at=None).only("pk"):
        checks = [SpotCheck(proposal=each) for each in unasked]
        SpotCheck.objects.bulk_create(checks, ignore_conflicts=True)
        pushes.refresh_pages(pushes.Topic.CHECKS)


def rename(names: Mapping[str, str]) -> None:
    """One statement for each table, so that two topics can swap names."""
    new = Case(*(When(topic=was, then=Value(name)) for was, name in names.items()))
    for table in (Proposal, Tally, WrongTopic):
        table.objects.filter(topic__in=names).update(topic=new)
