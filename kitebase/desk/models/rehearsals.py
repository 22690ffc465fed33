"""Rehearsals on past tickets. Their drafts, and all other words of customers, are in their runs."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from approvals.models import Mandate, Proposal, Stage
from approvals.models.fields import ExactJSONField
from kitebase.desk.models.articles import Article
from kitebase.desk.models.messages import Message
from kitebase.desk.models.tickets import MAX_TOPIC


class Rehearsal(models.Model):
    class Ending(models.TextChoices):
        FINISHED = "finished"
        CAPPED = "capped", "Stopped at its cap"
        FAILING = "failing", "Stopped, as its runs fail"
        CANCELLED = "cancelled"

    stage = models.OneToOneField(Stage, models.PROTECT, primary_key=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    title = models.CharField(max_length=100, help_text="Which tickets it takes.")
    baseline = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="What it is compared with."
    )
    model = models.CharField(max_length=100)
    playbook = models.TextField(blank=True, help_text="As its runs are told it.")
    playbook_number = models.PositiveIntegerField(help_text="Of the version that was in force.")
    playbook_is_a_draft = models.BooleanField(default=False)
    article = ExactJSONField(null=True, help_text="The fields of a draft of one.")
    lesson = models.ForeignKey(
        Proposal, models.PROTECT, null=True, related_name="+", help_text="The card of its draft."
    )
    estimate_micros = models.BigIntegerField()
    ending = models.CharField(max_length=10, choices=Ending, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(Stage(self.pk))

    def get_absolute_url(self) -> str:
        return reverse("rehearsal", args=[self.pk])

    @classmethod
    def of(cls, mandate: Mandate) -> "Rehearsal | None":
        return mandate.stage.rehearsal if mandate.stage else None

    @classmethod
    def article_for(cls, mandate: Mandate) -> Article | None:
        """Unsaved. One that would be new has the id 0."""
        rehearsal = cls.of(mandate)
        return Article(**rehearsal.article) if rehearsal and rehearsal.article else None

    @property
    def guidance(self) -> str:
        """What it tries, to follow “with”."""
        saved = f"playbook {self.playbook_number}" if self.playbook_number else "no playbook"
        parts = [
            "a draft playbook" if self.playbook_is_a_draft else saved,
            "a draft article" if self.article else "",
            "a draft policy" if self.stage.policy else "",
        ]
        return " and ".join(filter(None, parts))


class Take(models.Model):
    """One ticket in one rehearsal."""

    class Outcome(models.TextChoices):
        DRAFTED = "drafted"
        BLOCKED = "blocked", "Its drafts were blocked"
        ASKED = "asked", "Would have asked"
        SILENT = "silent", "Wrote no reply"
        FAILED = "failed"
        SKIPPED = "skipped", "Not rehearsed"

    class Rating(models.IntegerChoices):
        AS_IT_IS = 1, "As it is"
        SMALL_EDIT = 2, "With a small edit"
        NO = 3, "No"

    RESULTS = (Outcome.DRAFTED, Outcome.BLOCKED, Outcome.ASKED, Outcome.SILENT)
    """The outcomes that say something of the agent, and so can be rated."""

    rehearsal = models.ForeignKey(Rehearsal, models.PROTECT, related_name="takes", db_index=False)
    answer = models.ForeignKey(
        Message, models.SET_NULL, null=True, related_name="takes", help_text="The team's first."
    )
    topic = models.CharField(max_length=MAX_TOPIC, blank=True)
    mandate = models.OneToOneField(Mandate, models.PROTECT, null=True, related_name="take")
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    call = models.ForeignKey(
        Proposal, models.PROTECT, null=True, related_name="+", help_text="Its draft or question."
    )
    digest = models.CharField(
        max_length=64, blank=True, help_text="Of all that it would have said and done."
    )
    rating = models.PositiveSmallIntegerField(choices=Rating, null=True)
    rated_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["rehearsal", "answer"], name="one_take")]
        indexes = [models.Index(fields=["id"], condition=Q(outcome=""), name="takes_to_come")]

    def __str__(self) -> str:
        return f"Take {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("take", args=[self.rehearsal_id, self.pk])

    @property
    def can_be_rated(self) -> bool:
        """An erasure leaves a rating, and nothing more to rate."""
        is_there = self.answer_id and self.mandate and not self.mandate.erased_at
        return bool(is_there) and self.outcome in self.RESULTS


class Pin(models.Model):
    """A ticket of the standing set, by its first answer, which a merge takes along."""

    answer = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"Pin {self.pk}"
