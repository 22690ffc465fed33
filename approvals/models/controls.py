"""What people set the gate to: the policy's versions, and the stop switch."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class PolicyVersion(models.Model):
    """Never changed: going back makes a new version. Version 0 is the shipped default."""

    number = models.PositiveIntegerField(primary_key=True)
    source = models.TextField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Empty when it came from the command line.",
    )
    reason = models.TextField()
    evidence = models.TextField(blank=True, help_text="What an adopted suggestion rested on.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Policy version {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("policy_version", args=[self.number])


class Stop(models.Model):
    """One spell for which the agent, or one of its tools, was stopped."""

    tool = models.CharField(max_length=200, blank=True, help_text="Empty for the whole agent.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    reason = models.TextField(blank=True)
    stopped_at = models.DateTimeField(default=timezone.now)
    lifted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tool"], condition=models.Q(lifted_at=None), name="one_stop_in_force"
            )
        ]

    def __str__(self) -> str:
        return f"Stop of {self.what}"

    @property
    def what(self) -> str:
        return self.tool or "the agent"
