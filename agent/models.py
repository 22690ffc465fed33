"""Runs and their transcripts, and what is known of MCP servers."""

from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from agent.mcp.definitions import Definition
from approvals.models import Batch, Mandate
from approvals.models.fields import ExactJSONField
from approvals.plumbing.leases import Leased
from approvals.plumbing.text import clean

OFFLINE = "offline"
STAND_IN = "This is the work of the offline stand-in, which is not Claude."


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
        CAP = "cap", "its rehearsal's limit of cost"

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
    failing_since = models.DateTimeField(
        null=True, help_text="While it waits out an outage, or has failed and awaits a person."
    )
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
    staked_micros = models.BigIntegerField(
        default=0, help_text="In a rehearsal, the most that its unanswered calls may have cost."
    )
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(status="running") | models.Q(due_at__isnull=False),
                name="the_sweep_sees_every_running_run",
            )
        ]
        indexes = [
            models.Index(fields=["status"], name="runs_by_status"),
            models.Index(
                fields=["limited_at"],
                condition=models.Q(limited_at__isnull=False),
                name="runs_limited",
            ),
            models.Index(
                fields=["due_at"], condition=models.Q(due_at__isnull=False), name="runs_due"
            ),
            models.Index(
                fields=["failing_since"],
                condition=models.Q(failing_since__isnull=False),
                name="runs_failing",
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


class Server(models.Model):
    """An MCP server, as the workers last found it. How to reach it is never stored."""

    name = models.CharField(max_length=30, unique=True)
    retired = models.BooleanField(default=False, help_text="It has left the configuration.")
    asked_at = models.DateTimeField(null=True, help_text="When a worker was told to list it.")
    tried_at = models.DateTimeField(null=True)
    listed_at = models.DateTimeField(null=True)
    trouble = models.TextField(blank=True, help_text="Why the last try failed.")
    printed = models.TextField(blank=True, help_text="What it said as it failed to start.")

    def __str__(self) -> str:
        return self.name

    @property
    def is_awaited(self) -> bool:
        return self.tried_at is None or bool(self.asked_at and self.asked_at > self.tried_at)


class ServerTool(models.Model):
    server = models.ForeignKey(Server, models.PROTECT, related_name="tools")
    name = models.CharField(max_length=200, unique=True, help_text="SERVER__TOOL")
    accepted = ExactJSONField(null=True, help_text="The definition that the gate goes by.")
    seen = ExactJSONField(null=True, help_text="The one that its server last gave, if usable.")
    fault = models.CharField(max_length=200, blank=True, help_text="Why none is usable.")
    hints = ExactJSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    @property
    def pinned(self) -> Definition | None:
        return Definition(**self.accepted) if self.accepted else None

    @property
    def offered(self) -> Definition | None:
        return Definition(**self.seen) if self.seen else None

    @property
    def has_changed(self) -> bool:
        return self.seen is not None and self.offered != self.pinned

    @property
    def shut(self) -> str:
        """Why it can't be called, whatever the policy says."""
        if self.server.retired:
            return "Its server is no longer configured."
        if self.has_changed:
            return "Its server has changed it, and no admin has accepted the change."
        return self.fault
