"""The one way in which a proposal changes. The caller holds its mandate's lock."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Unpack

from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import tallies
from approvals.models import Decision, Mandate, Proposal, Tally, User
from approvals.models.columns import Columns
from approvals.models.proposals import MAY_HAVE_HAPPENED, OPEN, Action, Ending, Status
from approvals.plumbing import pushes
from approvals.plumbing.pushes import Topic
from approvals.plumbing.text import clean
from approvals.policy.terms import Risk, Ruling
from approvals.tools import declared

TIME_TO_DECIDE_AGAIN = timedelta(hours=1)
MOVES: dict[str, set[Status]] = {
    Status.PENDING: {
        Status.APPROVED,
        Status.DENIED,
        Status.EXPIRED,
        Status.STALE,
        Status.BLOCKED,
        Status.CANCELLED,
    },
    Status.APPROVED: {
        Status.DONE,
        Status.FAILED,
        Status.UNKNOWN,
        Status.REHEARSED,
        Status.STALE,
        Status.BLOCKED,
        Status.CANCELLED,
    },
    # Nothing runs here: a person only records what had already happened.
    Status.UNKNOWN: {Status.DONE, Status.FAILED},
}


def move(
    proposal: Proposal,
    status: Status,
    reason: str = "",
    *,
    by: User | None = None,
    answer: Decision | None = None,
    **columns: Unpack[Columns],
) -> None:
    """`answer` is the decision that settles a card."""
    if status not in MOVES.get(proposal.status, ()):
        raise RuntimeError(f"{proposal} can't go from {proposal.status} to {status}.")
    if proposal.in_doubt and proposal.is_open and status != Status.DONE:
        # Whatever ends it now, no one may be told that nothing happened.
        status = Status.UNKNOWN
    now = timezone.now()
    if reason:
        columns["status_reason"] = clean(reason)
    if was_card := proposal.status == Status.PENDING:
        columns |= {"ending": _ending(proposal, status, answer), "decided_at": now}
    if proposal.is_open and status not in OPEN:
        columns |= {"finished_at": now, "due_at": None, "lease": None}
    columns["in_queue"] = status == Status.UNKNOWN
    if proposal.is_open and status not in MAY_HAVE_HAPPENED:
        columns |= _notice(proposal, status, by)
    _store(proposal, {**columns, "status": status})
    audit.record(AuditAction(f"proposal.{status}"), proposal, by=by)
    if was_card and status != Status.CANCELLED:
        tallies.count(proposal, proposal.ending or Tally.Way.BLOCKED, answer)
    elif status == Status.DONE:
        tallies.count_reply(proposal)


def reopen(proposal: Proposal, *, by: User) -> None:
    """The one move backwards, for a call that has not begun. It is as if it had never ended."""
    if proposal.status != Status.APPROVED or proposal.started_at:
        raise RuntimeError(f"{proposal} can't go back to the queue.")
    soonest = timezone.now() + TIME_TO_DECIDE_AGAIN
    columns = Columns(ending="", decided_at=None, held_until=None, due_at=None, in_queue=True)
    columns |= {"holder_id": by.pk, "expires_at": max(proposal.expires_at or soonest, soonest)}
    _store(proposal, {**columns, "status": Status.PENDING})
    Tally.objects.filter(proposal=proposal).delete()


def cancel_open(mandate: Mandate, reason: str, *, by: User | None) -> list[Proposal]:
    """Cancel each of its calls that is not being delivered at this moment."""
    waiting = [proposal for proposal in mandate.calls if proposal.is_open and not proposal.lease]
    for proposal in waiting:
        move(proposal, Status.CANCELLED, reason, by=by)
    return waiting


def update(proposal: Proposal, **columns: Unpack[Columns]) -> None:
    """Change anything but its status."""
    _store(proposal, columns)


def _store(proposal: Proposal, columns: Mapping[str, object]) -> None:
    if not Proposal.objects.filter(pk=proposal.pk, status=proposal.status).update(**columns):
        raise RuntimeError(f"{proposal} was moved without its mandate's lock.")
    # Both the pages that showed it, and those that will.
    tell_pages(proposal)
    for name, value in columns.items():
        setattr(proposal, name, value)
    tell_pages(proposal)


def tell_pages(proposal: Proposal) -> None:
    """Push to the pages that show it as it stands. A read that runs shows on its run's alone."""
    acts = bool(proposal.risk) and Risk(proposal.risk).acts and not proposal.mandate.is_rehearsed
    shown_on = {
        pushes.ticket(proposal.mandate.subject): acts or proposal.in_queue,
        pushes.tool(proposal.tool): acts,
        Topic.QUEUE: proposal.in_queue,
        Topic.DECIDED: proposal.decided_at is not None,
        Topic.OUTAGES: proposal.status == Status.APPROVED and bool(proposal.status_reason),
        Topic.CHECKS: acts and proposal.verdict == Ruling.RUN,
    }
    pushes.refresh_pages(pushes.run(proposal.mandate_id), *filter(shown_on.get, shown_on))


def _notice(proposal: Proposal, status: Status, by: User | None) -> Columns:
    """Keep a call that won't run in the queue of whoever thinks that it is done."""
    mandate = proposal.mandate
    # A run reads its own refusals, but can't mend a failure.
    failed = status == Status.FAILED and proposal.risk != Risk.READ
    if mandate.by_hand or (failed and not proposal.edits):
        return {"in_queue": True, "holder_id": mandate.holder_id}
    if proposal.edits or proposal.decided_at:
        answers = proposal.decisions.filter(
            action=Action.EDIT if proposal.edits else Action.APPROVE
        )
        if (answer := answers.last()) and not (by and by.pk == answer.by_id):
            return {"in_queue": True, "holder_id": answer.by_id}
    return {}


def _ending(card: Proposal, status: Status, answer: Decision | None) -> str:
    if answer and answer.action == Action.REVISE:
        return Ending.REVISED
    if status == Status.APPROVED and card.edits and not _only_its_sequel_differs(card):
        return Ending.EDITED
    return status.value if status.value in Ending.values else ""


def _only_its_sequel_differs(card: Proposal) -> bool:
    """To choose what follows a call is no objection to the call itself."""
    tool = declared().get(card.tool)
    if tool is None or tool.sequel is None:
        return False
    first, last = (
        tool.arguments.model_validate(each).model_dump(exclude={*tool.sequel.chosen_by})
        for each in (card.proposed_arguments, card.arguments)
    )
    return first == last
