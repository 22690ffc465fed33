"""What each import did, and the uploaded files that wait for a worker to import them."""

from django.conf import settings
from django.db import models
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from approvals.models.fields import ExactJSONField
from approvals.plumbing.leases import Leased
from kitebase.desk.models import Article, Order, Ticket


class Import(models.Model):
    """It holds no one's words, not even its files' names, and so is kept for good."""

    class Kind(models.TextChoices):
        TICKETS = "tickets"
        ARTICLES = "articles"
        ORDERS = "orders"
        MAILS = "mails"

    kind = models.CharField(max_length=10, choices=Kind)
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Empty for a command.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    summary = models.TextField(blank=True, help_text="Empty until it has finished.")

    due_at = models.DateTimeField(null=True, help_text="When a worker may take up its undoing.")
    undone_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("import_record", args=[self.pk])

    @property
    def outcome(self) -> str:
        return self.summary or f"{self.get_kind_display()}: not finished."

    def what_stayed(self) -> models.QuerySet["Entry"]:
        """One entry for each row."""
        rows = self.entries.exclude(kept="").values("ticket", "article", "order")
        last = rows.annotate(last=models.Max("pk")).values("last")
        return Entry.objects.filter(pk__in=last).select_related("ticket", "article", "order")

    def outcome_of_undoing(self) -> str:
        if not (count := self.what_stayed().count()):
            return "Nothing of it is left."
        things = "ticket" if self.kind == self.Kind.MAILS else self.kind.removesuffix("s")
        return f"{count:,} {things}{pluralize(count, ' stays,s stay')}."


class Entry(models.Model):
    """One row that an import added or changed. It goes with its row, when that is erased."""

    class Reason(models.TextChoices):
        CHANGED = "changed", "It has changed since."
        RUN = "run", "The agent or a teammate has worked on it."
        REFUNDED = "refunded", "It has refunds."

    record = models.ForeignKey(Import, models.CASCADE, related_name="entries")
    ticket = models.ForeignKey(Ticket, models.CASCADE, null=True, related_name="+")
    article = models.ForeignKey(Article, models.CASCADE, null=True, related_name="+")
    order = models.ForeignKey(Order, models.CASCADE, null=True, related_name="+")
    key = models.CharField(
        max_length=64,
        blank=True,
        db_index=True,
        help_text="What its file knew it by: a ticket's id, or a digest of an article's text.",
    )
    requester = models.BigIntegerField(null=True, help_text="A ticket's customer's old id.")
    before = ExactJSONField(null=True, help_text="Empty if the import added the row.")
    after = ExactJSONField()
    kept = models.CharField(
        max_length=10, blank=True, choices=Reason, help_text="Why it could not be undone."
    )

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return f"Entry {self.pk}"

    @property
    def row(self) -> Ticket | Article | Order | None:
        return self.ticket or self.article or self.order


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

    record = models.ForeignKey(Import, models.PROTECT, null=True, related_name="uploads")

    reading = models.TextField(blank=True, help_text="The file that a worker has got to.")
    share_read = models.FloatField(default=0)
    summary = models.TextField(blank=True)
    examples = ExactJSONField(default=list)
    account = ExactJSONField(default=list, help_text="How its files were read.")
    headings = ExactJSONField(default=dict)
    statuses = ExactJSONField(default=dict)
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
