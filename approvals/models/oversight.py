"""What managers go by: how each call was counted, and what people found after the fact."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from approvals.models.mandates import MAX_AGENT_NAME, Mandate
from approvals.models.proposals import MAX_TOPIC, Proposal


class Tally(models.Model):
    """One call of the agent's, as the metrics count it.

    It is narrow, so that a month of them is quick to read, and holds no one's words, so that
    erasure changes no figure.
    """

    class Way(models.TextChoices):
        APPROVED = "approved", "Approved unchanged"
        EDITED = "edited"
        REVISED = "revised", "Sent back"
        DENIED = "denied"
        EXPIRED = "expired"
        STALE = "stale"
        BLOCKED = "blocked"
        UNASKED = "unasked", "Ran unasked"
        CONSULTED = "consulted", "Questions, checkpoints and plans"

    proposal = models.OneToOneField(
        Proposal, models.PROTECT, primary_key=True, related_name="tally"
    )
    mandate = models.ForeignKey(Mandate, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(db_index=True)
    way = models.CharField(max_length=20, choices=Way)
    tool = models.CharField(max_length=200, blank=True, help_text="Empty if there is no such tool.")
    agent = models.CharField(max_length=MAX_AGENT_NAME, blank=True, help_text="Empty for ours.")
    kind = models.CharField(max_length=40, blank=True)
    topic = models.CharField(max_length=MAX_TOPIC, blank=True)
    safeguarded = models.BooleanField(default=False, help_text="A topic's rule could let it run.")
    rule = models.CharField(max_length=100, blank=True)
    reason = models.CharField(
        max_length=200, blank=True, help_text="Of a denial or a block; a consultation's ending."
    )
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    wait_ms = models.BigIntegerField(null=True)
    read_ms = models.BigIntegerField(null=True)
    reply_ms = models.BigIntegerField(null=True)
    batched = models.BooleanField(default=False)
    routine = models.BooleanField(default=False)
    incident = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "tallies"

    def __str__(self) -> str:
        return f"Tally of proposal {self.pk}"


class WrongTopic(models.Model):
    """A call that was made under a topic, or that set one, which a person then corrected.

    It stands apart from the tally, since its card may still be waiting, or never be counted.
    """

    proposal = models.OneToOneField(Proposal, models.PROTECT, primary_key=True, related_name="+")
    topic = models.CharField(max_length=MAX_TOPIC)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Wrong topic of proposal {self.pk}"


class SpotCheck(models.Model):
    """A call that ran unasked, drawn for a person to look at afterwards."""

    proposal = models.OneToOneField(
        Proposal, models.PROTECT, primary_key=True, related_name="spot_check"
    )
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    checked_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["proposal"], condition=Q(checked_at=None), name="spot_checks_due")
        ]

    def __str__(self) -> str:
        return f"Spot check of proposal {self.pk}"


class Incident(models.Model):
    """Someone's word that an action should not have happened."""

    proposal = models.ForeignKey(Proposal, models.PROTECT, related_name="incidents")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    description = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    rule = models.CharField(max_length=100, blank=True, help_text="The rule that it suspended.")
    restored_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    restored_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Incident {self.pk}"

    @classmethod
    def suspending(cls) -> models.QuerySet["Incident"]:
        return cls.objects.filter(restored_at=None).exclude(rule="")
