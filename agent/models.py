"""Runs and their transcripts."""

from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from approvals.leases import Leased
from approvals.models import Batch, Mandate
from approvals.models.fields import ExactJSONField
from approvals.text import clean

OFFLINE = "offline"


class Run(Leased):
    """One request, worked to its end. A run has the id of its mandate."""

    class Status(models.TextChoices):
        RUNNING = "running"
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Limit(models.TextChoices):
        STEPS = "steps", "its limit of steps"
        CARDS = "cards", "its limit of cards"
        SECONDS = "seconds", "its limit of working time"
        USD = "usd", "its limit of cost"
        DAY = "usd_per_day", "the desk's limit of cost for the day"

    mandate = models.OneToOneField(Mandate, models.PROTECT, primary_key=True, related_name="+")

    # Frozen: each thinking block is signed over these, so a deploy must not change them mid-run.
    model = models.CharField(max_length=100)
    system = models.TextField()
    tools = ExactJSONField()

    max_tokens = models.PositiveIntegerField(default=8_192)
    thinking_from = models.BigIntegerField(
        default=0, help_text="Thinking in turns before this id was refused, and is left out."
    )
    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    problem = models.TextField(blank=True, help_text="Why it failed, or is waiting to try again.")
    answer = models.TextField(blank=True)
    steps = models.PositiveIntegerField(default=0)
    seconds_worked = models.FloatField(default=0, help_text="Spent waiting on the model.")
    limit = models.CharField(
        max_length=20, choices=Limit, blank=True, help_text="What it stopped at."
    )
    limited_at = models.DateTimeField(
        null=True, help_text="Since when it has awaited an extension."
    )
    past_daily_limit = models.BooleanField(default=False, help_text="A manager let it go on.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(status="running") | models.Q(due_at__isnull=False),
                name="the_sweep_sees_every_running_run",
            )
        ]
        indexes = [
            models.Index(
                fields=["limited_at"],
                condition=models.Q(limited_at__isnull=False),
                name="runs_limited",
            ),
            models.Index(
                fields=["due_at"], condition=models.Q(due_at__isnull=False), name="runs_due"
            ),
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def is_over(self) -> bool:
        return self.status not in (self.Status.RUNNING, self.Status.WAITING)

    @property
    def is_offline(self) -> bool:
        return self.model == OFFLINE


class Turn(models.Model):
    """One message to or from the model, exactly as it was sent or received. It is never changed."""

    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"

    run = models.ForeignKey(Run, models.PROTECT, related_name="turns")
    role = models.CharField(max_length=10, choices=Role)
    content = ExactJSONField()
    stop_reason = models.CharField(max_length=50, blank=True)
    discarded = models.CharField(
        max_length=200,
        blank=True,
        help_text="Why it is kept only for the record, and not replayed.",
    )
    batch = models.OneToOneField(Batch, models.PROTECT, null=True, related_name="+")

    request_id = models.CharField(max_length=100, blank=True)
    input_tokens = models.PositiveIntegerField(default=0)
    cache_write_tokens = models.PositiveIntegerField(default=0)
    cache_read_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Turn {self.pk}"

    def blocks(self, kind: str) -> list[dict[str, Any]]:
        return [block for block in self.content if block["type"] == kind]

    @property
    def text(self) -> str:
        return clean("\n\n".join(block["text"] for block in self.blocks("text"))).strip()


class Opinion(models.Model):
    """What a second model made of one outgoing call. It is asked for once."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="opinions", db_index=False)
    call_id = models.CharField(max_length=200)
    flags = ExactJSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "call_id"], name="one_opinion")]

    def __str__(self) -> str:
        return f"Opinion {self.pk}"


class DailySpend(models.Model):
    day = models.DateField(primary_key=True)
    micros = models.BigIntegerField(default=0, help_text="In millionths of a US dollar.")

    def __str__(self) -> str:
        return f"Spent on {self.day}"
