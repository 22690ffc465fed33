"""Draws a share of what ran unasked for people to look at afterwards."""

from django.db.models import QuerySet
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.locks import locked_proposal
from approvals.models import Proposal, SpotCheck, User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict
from approvals.policy.document import Policy


def draw(proposal: Proposal, policy: Policy) -> None:
    """The digest is salted, so neither the model nor a customer can tell what will be drawn."""
    lot = int(proposal.digest[:12], 16) / 16**12
    rules = policy.run_rules(proposal.tool)
    if any(rule.name == proposal.rule and lot < rule.spot_check for rule in rules):
        SpotCheck.objects.create(proposal=proposal)


def due() -> QuerySet[SpotCheck]:
    return SpotCheck.objects.filter(checked_at=None, proposal__mandate__erased_at=None).order_by(
        "pk"
    )


def approve(proposal: Proposal, *, by: User) -> None:
    with locked_proposal(proposal) as action:
        if not close(action, by=by):
            raise Conflict("This action is not waiting for a spot check. Someone may have done it.")
        audit.record(AuditAction.SPOT_CHECK_PASSED, action, by=by)
        pushes.refresh_pages(pushes.Topic.CHECKS)


def close(proposal: Proposal, *, by: User) -> bool:
    return bool(due().filter(proposal=proposal).update(by=by, checked_at=timezone.now()))
