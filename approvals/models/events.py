"""The audit log's table."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from approvals.models.mandates import Mandate
from approvals.models.oversight import Incident
from approvals.models.proposals import Decision, Proposal


class AuditEvent(models.Model):
    """One step. It holds no one's words, only a salted digest of those in the rows it names."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    action = models.CharField(max_length=40)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Empty when the gate or the agent acted.",
    )
    mandate = models.ForeignKey(Mandate, models.PROTECT, null=True, related_name="events")
    proposal = models.ForeignKey(Proposal, models.PROTECT, null=True, related_name="events")
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="+")
    incident = models.ForeignKey(
        Incident, models.PROTECT, null=True, related_name="+", db_index=False
    )
    verdict = models.CharField(max_length=10, blank=True)
    cause = models.CharField(max_length=30, blank=True)
    rule = models.CharField(max_length=100, blank=True)
    policy_version = models.PositiveIntegerField(null=True)
    detail = models.CharField(
        max_length=200, blank=True, help_text="A tool, a limit or a user's id."
    )
    digest = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"Event {self.pk}: {self.action}"
