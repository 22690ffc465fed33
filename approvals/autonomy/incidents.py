"""An incident suspends the rule that let its action run, until a manager restores it."""

from django.db import transaction
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.audit.erasure import ERASED
from approvals.gate import spot_checks
from approvals.gate.locks import locked_proposal
from approvals.gate.sweep import look_again
from approvals.models import Incident, Proposal, Tally, User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, NoAuthority
from approvals.plumbing.text import accept
from approvals.policy.terms import Ruling
from approvals.policy.verdict import Cause

MAX_DESCRIPTION = 2_000


def report(proposal: Proposal, *, by: User, description: str) -> Incident:
    description = accept(description, name="description", limit=MAX_DESCRIPTION)
    with locked_proposal(proposal) as action:
        if action.started_at is None:
            raise Conflict("This call has not run, so there is no incident to report.")
        if action.mandate.is_rehearsed:
            raise Conflict("This call was part of a rehearsal, so there is no incident to report.")
        if action.mandate.erased_at:
            # No later erasure would find these words.
            description = ERASED
        rule = action.rule if action.verdict == Ruling.RUN else ""
        incident = action.incidents.create(by=by, description=description, rule=rule)
        Tally.objects.filter(proposal=action).update(incident=True)
        spot_checks.close(action, by=by)
        audit.record(AuditAction.INCIDENT_REPORTED, incident, by=by)
        pushes.refresh_pages(pushes.Topic.CHECKS, pushes.run(action.mandate_id))
        if rule:
            audit.record(AuditAction.RULE_SUSPENDED, action, by=by, detail=rule)
    return incident


@transaction.atomic
def restore(incident: Incident, *, by: User) -> None:
    """Each incident is cleared by itself, so none is cleared by a manager who hasn't seen it."""
    if not by.is_manager:
        raise NoAuthority("Only a manager can restore a rule.")
    suspending = Incident.suspending().filter(pk=incident.pk)
    if not suspending.update(restored_by=by, restored_at=timezone.now()):
        raise Conflict("This incident is not holding any rule.")
    action = (
        AuditAction.INCIDENT_CLEARED if is_suspended(incident.rule) else AuditAction.RULE_RESTORED
    )
    audit.record(action, incident, by=by, detail=incident.rule)
    look_again(Proposal.objects.filter(cause=Cause.SUSPENDED, rule=incident.rule))
    pushes.refresh_pages(pushes.Topic.CHECKS)


def is_suspended(rule: str) -> bool:
    return Incident.suspending().filter(rule=rule).exists()


def suspended_rules() -> list[str]:
    return sorted({*Incident.suspending().values_list("rule", flat=True)})
