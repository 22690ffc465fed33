"""Template tags for the audit log."""

from django import template

from approvals.audit import verification
from approvals.views.audit_entries import Entry

register = template.Library()


@register.simple_tag
def last_verification() -> Entry | None:
    event = verification.last_verification()
    return Entry(event) if event else None
