"""The team, and the gate's record, in Django admin."""

from approvals.admin import record, team
from approvals.admin.base import ReadOnly, RecordAdmin

__all__ = ["ReadOnly", "RecordAdmin", "record", "team"]
