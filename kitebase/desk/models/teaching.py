"""What the team has taught the agent, and where it has not."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from approvals.models import Mandate, Proposal
from kitebase.desk.models.articles import Article
from kitebase.desk.models.messages import Message
from kitebase.desk.models.tickets import Ticket


class PlaybookVersion(models.Model):
    """It is never changed. The newest is in force, and version 0 is the outline."""

    number = models.PositiveIntegerField(primary_key=True)
    text = models.TextField()
    reason = models.TextField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Playbook version {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("playbook_version", args=[self.number])


class Lesson(models.Model):
    """The subject of a run that may propose one change. Its words are in that run's rows."""

    PREFIX = "Lesson "

    mandate = models.OneToOneField(Mandate, models.PROTECT, null=True, related_name="+")
    correction = models.ForeignKey(
        Proposal,
        models.PROTECT,
        null=True,
        related_name="lessons",
        help_text="The card whose edit, denial or answer it is drawn from.",
    )
    replies = models.ManyToManyField(
        Message, related_name="lessons", help_text="Or the replies that a manager picked."
    )
    learned_at = models.DateTimeField(null=True)
    version = models.OneToOneField(
        PlaybookVersion, models.PROTECT, null=True, help_text="The one that it made."
    )
    article = models.ForeignKey(
        Article, models.SET_NULL, null=True, related_name="+", help_text="The one that it changed."
    )

    def __str__(self) -> str:
        return f"{self.PREFIX}{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("lesson", args=[self.pk])

    @property
    def outcome(self) -> PlaybookVersion | Article | None:
        return self.version or self.article


class Gap(models.Model):
    """A search that no article answered. Its words are the call's."""

    search = models.OneToOneField(Proposal, models.PROTECT, primary_key=True, related_name="+")
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="gaps")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Gap {self.pk}"
