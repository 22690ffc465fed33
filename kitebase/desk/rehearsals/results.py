"""What came of one ticket's run, and what people make of it."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from agent.models import Run
from approvals import audit
from approvals.audit import AuditAction, writer
from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.plumbing.errors import Conflict, NoAuthority
from approvals.policy.terms import Risk
from approvals.tools import is_clerical
from kitebase.desk import past
from kitebase.desk.models import Pin, Take
from kitebase.desk.rehearsals import plans
from kitebase.desk.tools.reply import ReplyToCustomer

Outcome = Take.Outcome
ERASED = "Its words have been erased, or it has no result to rate."


def settle(take: Take) -> None:
    """Its run is over. A result that was rated in another rehearsal is not rated again."""
    run = Run.objects.select_related("mandate").defer("system", "tools").get(pk=take.mandate_id)
    take.mandate = mandate = run.mandate
    take.outcome, take.call = _outcome(run, mandate.calls)
    take.topic = take.topic or past.triaged_in(mandate).get("topic", "")
    if take.can_be_rated:
        take.digest = _digest(take)
        if twin := _twins(take).exclude(rating=None).last():
            take.rating, take.rated_by_id = twin.rating, twin.rated_by_id
    columns = ("outcome", "call_id", "topic", "digest", "rating", "rated_by_id")
    Take.objects.filter(pk=take.pk, outcome="").update(**{c: getattr(take, c) for c in columns})


def other_actions(take: Take) -> list[Proposal]:
    """All that it would have done or asked, beside its draft."""
    calls = take.mandate.calls if take.mandate else []
    return [
        call
        for call in calls
        if call.pk != take.call_id
        and call.risk
        and (call.risk != Risk.READ or call.would_have_asked)
    ]


@transaction.atomic
def rate(take: Take, rating: Take.Rating, *, by: User) -> None:
    """It is the draft that is rated, in whichever rehearsals it came."""
    if by.is_auditor:
        raise NoAuthority("An auditor can't rate a draft.")
    if not (take.can_be_rated and take.digest):
        raise Conflict(ERASED)
    _twins(take).update(rating=rating, rated_by=by)
    detail = f"take {take.pk}, {rating.label.lower()}"
    plans.record(AuditAction.REHEARSAL_RATED, take.rehearsal, by, detail)


@transaction.atomic
def pin(take: Take, pinned: bool, *, by: User) -> None:
    plans.require_manager(by)
    if take.answer is None:
        raise Conflict(ERASED)
    if pinned:
        is_news = Pin.objects.get_or_create(answer=take.answer)[1]
    else:
        is_news = bool(Pin.objects.filter(answer=take.answer).delete()[0])
    if is_news:
        action = AuditAction.TICKET_PINNED if pinned else AuditAction.TICKET_UNPINNED
        audit.record(action, None, by=by, detail=take.answer.ticket.key)


def _outcome(run: Run, calls: Sequence[Proposal]) -> tuple[Take.Outcome, Proposal | None]:
    replies = [call for call in calls if call.tool == ReplyToCustomer.name and call.shown]
    if draft := next((call for call in replies if call.status == Status.REHEARSED), None):
        return Outcome.DRAFTED, draft
    if question := next((call for call in calls if call.would_have_asked), None):
        return Outcome.ASKED, question
    if run.status == Run.Status.CANCELLED or run.limit == Run.Limit.CAP:
        return Outcome.SKIPPED, None
    if run.status == Run.Status.FAILED:
        return Outcome.FAILED, None
    return (Outcome.BLOCKED, replies[-1]) if replies else (Outcome.SILENT, None)


def _digest(take: Take) -> str:
    done = (each for each in other_actions(take) if each.status == Status.REHEARSED)
    calls = [*filter(None, [take.call]), *(each for each in done if not is_clerical(each.tool))]
    cards = [[call.card.title, call.card.lines, call.card.text.split()] for call in calls]
    return writer.digest("", [take.outcome, cards])


def _twins(take: Take) -> QuerySet[Take]:
    return Take.objects.filter(answer=take.answer_id, digest=take.digest)
