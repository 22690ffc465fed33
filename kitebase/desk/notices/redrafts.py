"""Has the agent write its waiting drafts again, in the light of a notice that they predate.

Each goes stale, so its own run carries on. No run starts, and no sender's cap is used up.
"""

from dataclasses import dataclass

from django.db.models import QuerySet

from agent import budgets, runs
from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import mandates, stop_switch
from approvals.gate.locks import locked
from approvals.models import Decision, Mandate, Proposal, User
from approvals.models.active_policy import current_policy
from approvals.models.proposals import OPEN, Status
from approvals.plumbing.errors import Conflict
from kitebase.desk.models import Notice
from kitebase.desk.notices import board, news
from kitebase.desk.tools.reply import ReplyToCustomer
from kitebase.desk.workspace import seats

AT_ONCE = 200


@dataclass(frozen=True)
class Offer:
    mandates: list[int]
    in_use: list[str]
    """The tickets that are left alone, since a colleague has them open."""


def offer(notice: Notice, to: User) -> Offer:
    found = list(_predating(notice).order_by("pk").values_list("pk", "subject"))
    taken = seats.of_others(to) & {key for _, key in found}
    return Offer([pk for pk, key in found if key not in taken][:AT_ONCE], sorted(taken))


def redraft(notice: Notice, *, by: User) -> int:
    """Gives how many."""
    board.require_manager(by)
    if not notice.stands:
        raise Conflict("This notice has ended, so the drafts are left as they are.")
    if stop_switch.agent_is_stopped() or budgets.today(current_policy().budget).is_spent:
        raise Conflict("The agent is stopped or out of budget, so the drafts are left as they are.")
    count = 0
    for pk in offer(notice, by).mandates:
        with locked(pk) as mandate:
            if _predating(notice).filter(pk=pk).exists():
                mandates.drop_drafts(
                    mandate, f"{by} asked for a new draft, in the light of {notice}."
                )
                audit.record(AuditAction.NOTICE_REDRAFTED, mandate, by=by, detail=str(notice.pk))
                count += 1
    return count


def _predating(notice: Notice) -> QuerySet[Mandate]:
    """Runs with a draft that waits, of which no person has approved or edited any part."""
    drafts = Proposal.objects.filter(tool=ReplyToCustomer.name, status=Status.PENDING)
    decided = Decision.objects.filter(
        proposal__tool=ReplyToCustomer.name, proposal__status__in=OPEN
    )
    waiting = Mandate.objects.filter(
        pk__in=runs.under_way().filter(pk__in=drafts.values("mandate"))
    )
    return waiting.exclude(news.was_told(notice)).exclude(
        pk__in=decided.values("proposal__mandate")
    )
