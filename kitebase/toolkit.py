"""All that a package needs to add a tool. docs/tools.md describes it; these names keep working."""

from approvals.models.cards import Card
from approvals.policy.terms import Finding, Risk, Severity
from approvals.tools import (
    ActionKind,
    Arguments,
    Facts,
    NoEffect,
    Outcome,
    OutOfScope,
    OutsideTool,
    Tool,
    register,
)
from kitebase.desk.scopes import customer_email

__all__ = [
    "ActionKind",
    "Arguments",
    "Card",
    "Facts",
    "Finding",
    "NoEffect",
    "OutOfScope",
    "Outcome",
    "OutsideTool",
    "Risk",
    "Severity",
    "Tool",
    "customer_email",
    "register",
]
