"""Customers, their tickets and orders, and the help articles."""

import re
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, validate_email
from django.db import models
from django.db.models import Prefetch, Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from approvals.models import Proposal
from approvals.models.proposals import Status as ProposalStatus
from kitebase.desk import money

KEY = re.compile(r"KITE-([1-9][0-9]{0,17})", re.IGNORECASE)
MAX_SUBJECT = 300
MAX_MESSAGE = 100_000
MAX_FILE_NAME = 255
MAX_ARTICLE = 200_000


def validate_address(address: str) -> None:
    validate_email(address)
    # A mail library would decode =?...?= into an address that no one had seen.
    if "=?" in address:
        raise ValidationError("An address can't hold an encoded word.")


class Company(models.Model):
    """Addresses that an admin has put together. A run may read the tickets of all of them."""

    name = models.CharField(max_length=200, unique=True)

    class Meta:
        verbose_name_plural = "companies"

    def __str__(self) -> str:
        return self.name


class Customer(models.Model):
    email = models.EmailField(unique=True, validators=[validate_address])
    name = models.CharField(max_length=200, blank=True)
    company = models.ForeignKey(
        Company,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="customers",
        help_text="A run on this customer's ticket may read the whole company's tickets.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("email"),
                name="one_customer_per_address",
                violation_error_message="There is already a customer with this address.",
            )
        ]

    def __str__(self) -> str:
        return self.name or self.email

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.email = self.email.lower()
        super().save(*args, **kwargs)

    @property
    def account(self) -> str:
        """The name that the team knows them by."""
        return str(self.company or self)


class TicketQuerySet(models.QuerySet["Ticket"]):
    def with_key(self, key: str) -> "TicketQuerySet":
        match = KEY.fullmatch(key.strip())
        return self.filter(pk=int(match[1])) if match else self.none()


class Ticket(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        PENDING = "pending"
        SOLVED = "solved"
        CLOSED = "closed"

    customer = models.ForeignKey(Customer, models.PROTECT, related_name="tickets")
    subject = models.CharField(max_length=MAX_SUBJECT)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    imported_as = models.CharField(
        max_length=200,
        blank=True,
        editable=False,
        help_text="Keeps an import from adding it twice.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    objects = TicketQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["imported_as"], condition=~Q(imported_as=""), name="imported_once"
            )
        ]
        indexes = [
            models.Index(fields=["-updated_at", "-id"], name="tickets_by_activity"),
            models.Index(fields=["status", "-updated_at", "-id"], name="tickets_by_status"),
        ]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("ticket", args=[self.key])

    @property
    def key(self) -> str:
        return f"KITE-{self.pk}"

    def conversation(self) -> list["Message"]:
        messages = self.messages.select_related("author", "proposal__mandate__requester")
        files = Attachment.objects.defer("content")
        return list(messages.prefetch_related(Prefetch("attachments", files)))


class Message(models.Model):
    class Kind(models.TextChoices):
        CUSTOMER = "customer", "customer message"
        REPLY = "reply", "reply"
        NOTE = "note", "internal note"

    DELIVERY: dict[str, str] = {
        ProposalStatus.APPROVED: "queued",
        ProposalStatus.DONE: "sent",
        ProposalStatus.UNKNOWN: "unknown",
    }

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="messages")
    kind = models.CharField(max_length=10, choices=Kind)
    body = models.TextField()
    shareable = models.BooleanField(
        default=False, help_text="A note that the customer may be told."
    )
    automatic = models.BooleanField(
        default=False, help_text="An auto-reply, a bounce or the like, which no person wrote."
    )
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    proposal = models.OneToOneField(
        Proposal, models.PROTECT, null=True, blank=True, editable=False, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    @property
    def is_private(self) -> bool:
        return self.kind == self.Kind.NOTE and not self.shareable

    @property
    def by_agent(self) -> bool:
        return self.proposal is not None and not self.proposal.mandate.by_hand

    @property
    def delivery(self) -> str:
        """Where a reply stands, which only the gate knows. An imported one was sent long ago."""
        if self.kind != self.Kind.REPLY:
            return ""
        return self.DELIVERY.get(self.proposal.status, "failed") if self.proposal else "sent"


class Attachment(models.Model):
    """A file that came with a message. Staff can download it; the agent is told only its name."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=MAX_FILE_NAME)
    content_type = models.CharField(max_length=MAX_FILE_NAME, help_text="As its sender gave it.")
    size = models.PositiveIntegerField(help_text="In bytes.")
    content = models.BinaryField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("attachment", args=[self.pk])


class Order(models.Model):
    key = models.CharField("order id", max_length=100, unique=True)
    customer = models.ForeignKey(Customer, models.PROTECT, related_name="orders")
    total = models.DecimalField(max_digits=12, decimal_places=3, validators=[MinValueValidator(0)])
    currency = models.CharField(max_length=3, validators=[money.validate_currency])

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(total__gte=0), name="total_not_negative")]

    def __str__(self) -> str:
        return self.key


class Refund(models.Model):
    """A refund that was started. Whether it was paid is its proposal's status."""

    order = models.ForeignKey(Order, models.PROTECT, related_name="refunds")
    proposal = models.OneToOneField(Proposal, models.PROTECT, related_name="+")
    amount = models.DecimalField(max_digits=12, decimal_places=3)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(amount__gt=0), name="amount_positive")]

    def __str__(self) -> str:
        return f"Refund {self.pk}"


class TicketText(models.Model):
    """All of a ticket's words in one row, for the full-text index."""

    id = models.BigIntegerField(primary_key=True, help_text="The ticket's.")
    title = models.TextField()
    body = models.TextField()

    def __str__(self) -> str:
        return f"Text of ticket {self.pk}"


class Article(models.Model):
    title = models.CharField(max_length=300)
    body = models.TextField(max_length=MAX_ARTICLE, help_text="Plain text.")
    public = models.BooleanField(
        default=False, help_text="Customers may read it. Otherwise it is for staff only."
    )
    url = models.URLField(max_length=500, blank=True, help_text="Where customers can read it.")
    imported_as = models.CharField(
        max_length=500, blank=True, editable=False, help_text="Lets an import update it."
    )
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["imported_as"], condition=~Q(imported_as=""), name="article_imported_once"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.pk])

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}\n{self.url}"
