"""Who is told things, and what each has been told."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Recipient(models.Model):
    """A teammate at their own address, or one of NOTIFY_URLS."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    channel = models.CharField(
        max_length=64, blank=True, help_text="A digest of its URL, which is a secret."
    )
    muted = models.BooleanField(default=False)
    due_at = models.DateTimeField(default=timezone.now, help_text="When to look for news next.")
    quiet_until = models.DateTimeField(default=timezone.now)
    problem = models.TextField(blank=True, help_text="Why the last message did not go.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["channel"], condition=~Q(channel=""), name="one_recipient_per_channel"
            )
        ]

    def __str__(self) -> str:
        return f"Recipient {self.pk}"


class Told(models.Model):
    recipient = models.ForeignKey(Recipient, models.CASCADE, related_name="told", db_index=False)
    news = models.CharField(max_length=100)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recipient", "news"], name="told_once")]

    def __str__(self) -> str:
        return self.news
