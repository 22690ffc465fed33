"""Practice cards."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from approvals.models import Proposal
from kitebase.desk.models.messages import Message


class Exercise(models.Model):
    """One reviewer's copy of a decided draft, with one fault planted in it.

    It is no proposal, so nothing that sends or counts proposals can find it. It holds no one's
    words either: only places in theirs, and what was invented.
    """

    class Fault(models.TextChoices):
        NUMBER = "number", "A changed number"
        NAME = "name", "A wrong name"
        NOTE = "note", "A note's sentence"
        PROMISE = "promise", "A promise"

    class Outcome(models.TextChoices):
        CAUGHT = "caught"
        MISSED = "missed"
        LEFT = "left"

    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    source = models.ForeignKey(Proposal, models.PROTECT, related_name="+")
    fault = models.CharField(max_length=10, choices=Fault)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField(help_text="Of what the fault replaces in the draft.")
    invented = models.CharField(max_length=200, blank=True)
    note = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    sentence = models.PositiveIntegerField(default=0, help_text="Which of that note's.")
    is_a_trial = models.BooleanField(default=False, help_text="They asked, so it doesn't count.")
    dealt_at = models.DateTimeField(default=timezone.now, db_index=True)
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["reviewer"], condition=Q(outcome=""), name="one_open_exercise"
            )
        ]

    def __str__(self) -> str:
        return f"Practice card {self.pk}"

    def get_absolute_url(self) -> str:
        """While it is open, it has its source's address, as any card might."""
        if self.outcome:
            return reverse("exercise", args=[self.pk])
        return reverse("card", args=[self.source_id])
