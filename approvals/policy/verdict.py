"""The verdict on one call: run, ask or block, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from approvals.policy.document import Policy
from approvals.policy.scope import Scope
from approvals.policy.terms import Finding, Mode, Risk, Role, Ruling, Severity


class Cause(StrEnum):
    UNKNOWN_TOOL = "unknown_tool"
    NOT_GRANTED = "not_granted"
    BAD_ARGUMENTS = "bad_arguments"
    OUT_OF_SCOPE = "out_of_scope"
    OVER_CAP = "over_cap"
    UNREAD = "unread"
    CHECK = "check"
    CHECK_FAILED = "check_failed"
    RISK = "risk"
    FLAGGED = "flagged"


@dataclass(frozen=True)
class Case:
    """All that is known about one call. Once a fault is set, the fields after it are unfilled."""

    tool: str
    risk: Risk | None
    scope: Scope
    mode: Mode = Mode.ASK
    argument_fault: str = ""
    scope_fault: str = ""
    check_failed: bool = False
    earlier_calls: int = 0
    unread: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    facts: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Verdict:
    ruling: Ruling
    cause: Cause
    reason: str
    rule: str = ""
    approvers: Role = Role.REVIEWER
    approvals: int = 1


HELD_FOR_RISK = {
    Risk.WRITE: "It changes something, and no rule in the policy lets it run.",
    Risk.IRREVERSIBLE: "It can't be undone, and no rule in the policy lets it run.",
    Risk.CRITICAL: "It is a critical action, and no rule in the policy lets it run.",
}


def reach_verdict(case: Case, policy: Policy) -> Verdict:
    if case.risk is None:
        return _block(Cause.UNKNOWN_TOOL, f"There is no tool named {case.tool!r}.")
    if not is_granted(case.tool, case.risk, case.scope, case.mode):
        return _block(Cause.NOT_GRANTED, f"This run may not use {case.tool}.")
    return _obstacle(case, policy) or _by_risk(case, case.risk)


def is_granted(tool: str, risk: Risk, scope: Scope, mode: Mode) -> bool:
    return tool in scope.tools and (risk is Risk.READ or mode is not Mode.READ_ONLY)


def _obstacle(case: Case, policy: Policy) -> Verdict | None:
    """The first of the blocks that no rule or person can lift."""
    cap = policy.max_per_run.get(case.tool)
    blocking = [found.message for found in case.findings if found.severity is Severity.BLOCK]
    if case.argument_fault:
        return _block(Cause.BAD_ARGUMENTS, f"The arguments are not valid. {case.argument_fault}")
    if case.scope_fault:
        return _block(Cause.OUT_OF_SCOPE, case.scope_fault)
    if case.check_failed:
        return _block(Cause.CHECK_FAILED, "A safety check could not run, so the call did not.")
    if cap is not None and case.earlier_calls >= cap:
        return _block(Cause.OVER_CAP, f"The limit for {case.tool} is {cap} in one run.")
    if case.unread:
        unread = ", ".join(case.unread)
        return _block(Cause.UNREAD, f"Read it first, in an earlier turn. Not yet read: {unread}.")
    if blocking:
        return _block(Cause.CHECK, " ".join(dict.fromkeys(blocking)))
    return None


def _by_risk(case: Case, risk: Risk) -> Verdict:
    if risk is not Risk.READ:
        approvers = Role.MANAGER if risk is Risk.CRITICAL else Role.REVIEWER
        return Verdict(Ruling.ASK, Cause.RISK, HELD_FOR_RISK[risk], approvers=approvers)
    if case.findings:
        return Verdict(Ruling.ASK, Cause.FLAGGED, "A flagged call never runs unasked.")
    return Verdict(Ruling.RUN, Cause.RISK, "It only reads.")


def _block(cause: Cause, reason: str) -> Verdict:
    return Verdict(Ruling.BLOCK, cause, reason)
