"""Writes, seals, verifies and exports the audit log. docs/audit.md has its limits."""

from approvals.audit.actions import AuditAction
from approvals.audit.writer import atomic, record, undone

__all__ = ["AuditAction", "atomic", "record", "undone"]
