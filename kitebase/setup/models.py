"""The last test of each part of the desk."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

# How long a test may go untouched before that is its answer.
PATIENCE = timedelta(seconds=15)


class Probe(models.Model):
    class Part(models.TextChoices):
        MODEL = "model"
        MAILBOX = "mailbox"
        SENDING = "sending"
        NOTIFICATIONS = "notifications"
        RUNS = "runs", "Workers for runs"
        EFFECTS = "effects", "Workers for replies and refunds"
        SWEEP = "sweep"

    part = models.CharField(unique=True, max_length=20, choices=Part)
    address = models.EmailField(blank=True, help_text="Of the admin who asked, for a test mail.")
    asked_at = models.DateTimeField(null=True)
    taken_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)
    passed = models.BooleanField(default=False)
    answer = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.get_part_display()

    @property
    def is_open(self) -> bool:
        return self.asked_at is not None and self.answered_at is None

    @property
    def is_overdue(self) -> bool:
        if self.asked_at is None or not self.is_open:
            return False
        return timezone.now() - self.asked_at > PATIENCE * (8 if self.taken_at else 1)
