"""Seals, verifies, tells and exports the audit log. docs/audit.md has its limits."""
