"""Files that an admin has uploaded, kept in the database so that any worker can import them."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from approvals.models.fields import ExactJSONField
from approvals.plumbing.leases import Leased


class Upload(Leased):
    """It holds customers' words, in its parts and its report, and is deleted within a day."""

    class Kind(models.TextChoices):
        TICKETS = "tickets"
        ARTICLES = "articles", "Help articles"
        ORDERS = "orders"

    class State(models.TextChoices):
        CHECKING = "checking"
        READY = "ready", "Ready to import"
        IMPORTING = "importing"
        DONE = "done"
        FAILED = "failed"

    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    names = ExactJSONField(help_text="Of its files.")
    choices = ExactJSONField(default=dict, help_text="The options, as their form was filled in.")
    previews = models.PositiveIntegerField(default=1, help_text="Counts changes of its options.")
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    created_at = models.DateTimeField(default=timezone.now)

    reading = models.TextField(blank=True, help_text="The file that a worker has got to.")
    share_read = models.FloatField(default=0)
    summary = models.TextField(blank=True)
    examples = ExactJSONField(default=list)
    remarks = ExactJSONField(default=list, help_text="The first of them.")
    refusals = models.PositiveIntegerField(default=0)
    has_changes = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])

    @property
    def is_working(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.IMPORTING)


class Part(models.Model):
    """A piece of one file, small enough to hold in memory."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    file = models.PositiveSmallIntegerField(help_text="Its place among the upload's names.")
    content = models.BinaryField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Part {self.pk}"
