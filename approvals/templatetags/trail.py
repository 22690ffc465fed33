"""Template tags for the audit log."""

from django import template

from approvals.trail import verification
from approvals.trail.story import Entry

register = template.Library()


@register.simple_tag
def last_verification() -> Entry | None:
    event = verification.last_verification()
    return Entry(event) if event else None
