"""What a person is told about their own version, before they send it."""

from typing import Any

from approvals.gate.assessment import Assessment
from approvals.gate.policy_summary import whom
from approvals.models import User
from approvals.policy.terms import Ruling
from approvals.policy.verdict import Cause


def outlook(weighed: Assessment, user: User) -> dict[str, Any]:
    """The context of approvals/preview.html."""
    verdict = weighed.verdict
    outgoing = weighed.call is not None and weighed.call.outgoing
    needs_others = verdict.approvals > 1 or not user.has_role(verdict.approvers)
    told_by_findings = verdict.ruling is not Ruling.BLOCK or verdict.cause is Cause.CHECK
    return {
        "card": weighed.card,
        "findings": weighed.case.findings,
        "outgoing": outgoing,
        "is_a_letter": weighed.call is not None and weighed.call.is_a_letter,
        "problem": "" if told_by_findings else verdict.reason,
        "can_override": outgoing and verdict.cause is Cause.CHECK,
        "needs": whom(verdict.approvers, verdict.approvals) if needs_others else "",
    }
