"""Translations of what is said on a ticket."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from approvals.models.fields import ExactJSONField
from approvals.plumbing.leases import Leased
from kitebase.desk.models.tickets import Ticket


class Translation(Leased):
    """Of one text into one language. It is kept so that it is paid for once."""

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64, help_text="Of the text.")
    into = models.CharField(max_length=20)
    masked = models.TextField(blank=True, help_text="What the model is sent, until it has been.")
    withheld = ExactJSONField(default=list, help_text="The places of the text that are masked.")
    words = models.TextField(blank=True)
    language = models.CharField(max_length=3, blank=True, help_text="The text's, by the model.")
    problem = models.TextField(blank=True)
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ticket", "digest", "into"], name="translated_once")
        ]
        indexes = [
            models.Index(
                fields=["due_at"], condition=Q(due_at__isnull=False), name="translations_due"
            )
        ]

    def __str__(self) -> str:
        return f"Translation {self.pk}"
