from dataclasses import replace

import pytest

from approvals.policy.document import Policy
from approvals.policy.scope import Scope
from approvals.policy.terms import Finding, Mode, Risk, Severity
from approvals.policy.verdict import Case, reach_verdict

CASE = Case("act", Risk.WRITE, Scope("T-1", "c", tools=("act",)))


@pytest.mark.parametrize(
    ("risk", "ruling", "approvers"),
    [
        (Risk.READ, "run", "reviewer"),
        (Risk.WRITE, "ask", "reviewer"),
        (Risk.IRREVERSIBLE, "ask", "reviewer"),
        (Risk.CRITICAL, "ask", "manager"),
    ],
)
def test_with_no_rule_the_risk_decides(risk, ruling, approvers):
    verdict = reach_verdict(replace(CASE, risk=risk), Policy())
    assert (verdict.ruling, verdict.cause, verdict.approvers) == (ruling, "risk", approvers)


FAULTS = [
    ("unknown_tool", {"risk": None}),
    ("not_granted", {"mode": Mode.READ_ONLY}),
    ("closed", {"closed": True}),
    ("bad_arguments", {"argument_fault": "No."}),
    ("out_of_scope", {"scope_fault": "No."}),
    ("check_failed", {"check_failed": True}),
    ("repeat", {"repeats_denial": True}),
    ("over_cap", {"earlier_calls": 2}),
    ("unread", {"unread": ("T-1",)}),
    ("check", {"findings": (Finding("x", Severity.BLOCK, "No."),)}),
]


@pytest.mark.parametrize("first", range(len(FAULTS)))
def test_the_first_fault_blocks_and_is_named(first):
    faults = {name: value for _, fault in FAULTS[first:] for name, value in fault.items()}
    verdict = reach_verdict(replace(CASE, **faults), Policy(tools={"act": {"max_per_run": 2}}))
    assert (verdict.ruling, verdict.cause) == ("block", FAULTS[first][0])


def test_a_flagged_read_is_asked_about():
    case = replace(CASE, risk=Risk.READ, findings=(Finding("x", Severity.FLAG, "Hm."),))
    assert reach_verdict(case, Policy()).ruling == "ask"
