"""What the whole desk must know for a while, the tickets that are about it, and its all-clear."""

from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from approvals.models import Proposal
from kitebase.desk.models.tickets import Ticket


class NoticeQuerySet(models.QuerySet["Notice"]):
    def standing(self) -> "NoticeQuerySet":
        return self.filter(ends_at__gt=timezone.now())


class Notice(models.Model):
    """It stands until `ends_at`, whether or not any process is there to see that moment."""

    text = models.TextField(help_text="Customers may be told it.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    worded_at = models.DateTimeField(default=timezone.now)
    ends_at = models.DateTimeField(db_index=True)
    end_is_recorded = models.BooleanField(default=False, db_index=True)
    ended_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Empty if it stands, or has lapsed.",
    )

    objects = NoticeQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Notice {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("notice", args=[self.pk])

    @property
    def stands(self) -> bool:
        return self.ends_at > timezone.now()

    @property
    def changed_at(self) -> datetime:
        return self.worded_at if self.stands else self.ends_at


class AllClear(models.Model):
    """One text that a manager has sent to some of a notice's tickets."""

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="all_clears")
    text = models.TextField(help_text="With no one's name filled in.")
    solves = models.BooleanField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(
        null=True, db_index=True, help_text="While it has tickets queued: when to go on."
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"All-clear {self.pk}"


class NoticeLink(models.Model):
    """Where a ticket stands with a notice. The row outlives an unlinking, so no run undoes that."""

    class State(models.TextChoices):
        UNLINKED = "unlinked"
        OWED = "owed"
        QUEUED = "queued"
        PROPOSED = "proposed"
        LEFT_OUT = "left_out"

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="links", db_index=False)
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="notice_links")
    state = models.CharField(max_length=10, choices=State, default=State.OWED, db_index=True)
    linked_after = models.BigIntegerField(default=0, help_text="The ticket's newest message then.")

    all_clear = models.ForeignKey(AllClear, models.PROTECT, null=True, related_name="links")
    shown = models.CharField(
        max_length=64, blank=True, help_text="While queued: a digest of the row that was ticked."
    )
    proposal = models.ForeignKey(
        Proposal, models.PROTECT, null=True, related_name="+", help_text="Its newest all-clear."
    )
    hindrance = models.CharField(
        max_length=200, blank=True, help_text="Why none was proposed. Never a customer's words."
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["notice", "ticket"], name="one_link"),
            models.CheckConstraint(
                condition=~Q(state="queued") | Q(all_clear__isnull=False),
                name="a_queued_link_has_its_text",
            ),
        ]

    def __str__(self) -> str:
        return f"Link {self.pk}"
