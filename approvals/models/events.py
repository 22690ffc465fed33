"""The audit log's tables. Triggers refuse every change to a row of either."""

from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from approvals.models.mandates import Mandate
from approvals.models.oversight import Incident
from approvals.models.proposals import Decision, Proposal


class AuditEvent(models.Model):
    """One step. It holds no one's words, only a salted digest of those in the rows it names."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    action = models.CharField(max_length=40, db_index=True)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Empty when the gate or the agent acted.",
    )
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        help_text="The account that it is about.",
    )
    mandate = models.ForeignKey(Mandate, models.PROTECT, null=True, related_name="events")
    proposal = models.ForeignKey(Proposal, models.PROTECT, null=True, related_name="events")
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="events")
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
    nonce = models.UUIDField(default=uuid4, help_text="Tells a copy from its original.")
    signature = models.CharField(max_length=64)

    class Meta:
        verbose_name = "event"
        indexes = [
            models.Index(
                fields=["account"], condition=models.Q(account__isnull=False), name="events_about"
            )
        ]

    def __str__(self) -> str:
        return f"Event {self.pk}: {self.action}"


class Seal(models.Model):
    """One link of the chain. Its value rests on its event and on the seal before it."""

    number = models.PositiveBigIntegerField(primary_key=True)
    # No constraint: a seal that outlives its event is how a removal shows.
    event = models.OneToOneField(
        AuditEvent, models.DO_NOTHING, db_constraint=False, related_name="seal"
    )
    value = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Seal {self.number}"
