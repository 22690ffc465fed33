"""What a tool is made of. Each app keeps its own tools in its own `tools` package."""

from approvals.tools.base import (
    NO_KIND,
    ActionKind,
    Arguments,
    Facts,
    NoEffect,
    Outcome,
    OutOfScope,
    OutsideTool,
    RunFacts,
    Sequel,
    Source,
    Tool,
)
from approvals.tools.registry import declared, is_clerical, register, registered, suppliers

__all__ = [
    "NO_KIND",
    "ActionKind",
    "Arguments",
    "Facts",
    "NoEffect",
    "OutOfScope",
    "Outcome",
    "OutsideTool",
    "RunFacts",
    "Sequel",
    "Source",
    "Tool",
    "declared",
    "is_clerical",
    "register",
    "registered",
    "suppliers",
]
