"""Customers, their tickets, mail and orders, and the help articles."""

import re
from collections.abc import Collection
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
        messages = self.messages.select_related("author", "proposal__mandate__requester", "mail")
        messages = messages.defer("mail__raw")
        files = Attachment.objects.defer("content")
        return list(messages.prefetch_related(Prefetch("attachments", files)))


class MessageQuerySet(models.QuerySet["Message"]):
    def with_mail_id(self, ids: Collection[str]) -> "MessageQuerySet":
        return self.exclude(mail_id="").filter(mail_id__in=ids)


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
    mail_id = models.CharField(
        max_length=300, blank=True, editable=False, help_text="The Message-ID of its mail."
    )
    bounced = models.BooleanField(default=False, editable=False)
    imported_delivery = models.CharField(
        max_length=10, blank=True, editable=False, help_text="Where a reply stood on another desk."
    )
    created_at = models.DateTimeField(default=timezone.now)

    objects = MessageQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["mail_id"], condition=~Q(mail_id=""), name="by_mail_id")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    @property
    def is_private(self) -> bool:
        return self.kind == self.Kind.NOTE and not self.shareable

    @property
    def by_agent(self) -> bool:
        return self.proposal is not None and not self.proposal.mandate.by_hand

    @property
    def is_unapproved(self) -> bool:
        """The policy let it go with no person's word."""
        return self.proposal is not None and self.by_agent and not self.proposal.decisions.exists()

    @property
    def source(self) -> "Mail | None":
        """The mail that it came in, if any."""
        return getattr(self, "mail", None)

    @property
    def is_third_party(self) -> bool:
        """A bounce or the like, which is on the ticket though its customer didn't send it."""
        return self.automatic and self.source is not None and not self.source.from_customer

    @property
    def delivery(self) -> str:
        """Where a reply stands, which only the gate knows. An imported one was sent long ago."""
        if self.kind != self.Kind.REPLY:
            return ""
        if self.bounced:
            return "bounced"
        if self.proposal is None:
            return self.imported_delivery or "sent"
        return self.DELIVERY.get(self.proposal.status, "failed")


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


class MailManager(models.Manager["Mail"]):
    def get_queryset(self) -> models.QuerySet["Mail"]:
        return super().get_queryset().defer("raw")


class Mail(models.Model):
    """One mail that came in: its bytes as they came, and what became of it."""

    class Road(models.TextChoices):
        MAILBOX = "mailbox"
        WEBHOOK = "webhook"
        IMPORT = "import"

    class State(models.TextChoices):
        SAVED = "saved"
        FILED = "filed"
        SET_ASIDE = "set_aside"

    class Nature(models.TextChoices):
        PERSONAL = "personal"
        AUTO_REPLY = "auto_reply", "Auto-reply"
        BOUNCE = "bounce"
        DELAY = "delay", "Delay warning"
        AUTOMATIC = "automatic"

    class Draft(models.TextChoices):
        NONE = "none"
        WANTED = "wanted", "The agent has not read this yet."
        READ = "read"
        CAPPED = "capped", "No run was started: this sender has had their runs for the day."
        LOOPING = "looping", "No run was started: a person should look at this exchange first."

    raw = models.BinaryField()
    size = models.PositiveBigIntegerField(help_text="In bytes.")
    digest = models.CharField(max_length=64, unique=True, help_text="Of its bytes.")
    road = models.CharField(max_length=10, choices=Road)
    received_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=10, choices=State, default=State.SAVED)
    due_at = models.DateTimeField(null=True, help_text="When the sweep takes it up, if unfiled.")
    attempts = models.PositiveSmallIntegerField(default=0)
    problem = models.TextField(blank=True, help_text="Why it is set aside.")
    sender = models.CharField(max_length=254, blank=True, db_index=True)
    subject = models.CharField(max_length=MAX_SUBJECT, blank=True)

    message = models.OneToOneField(Message, models.CASCADE, null=True, related_name="mail")
    identity = models.CharField(max_length=64, blank=True, help_text="Shared by its copies.")
    nature = models.CharField(max_length=10, choices=Nature, default=Nature.PERSONAL)
    from_customer = models.BooleanField(default=False, help_text="Its ticket's customer sent it.")
    references = models.TextField(blank=True)
    full_text = models.TextField(blank=True, help_text="If history was cut from the message.")
    draft = models.CharField(max_length=10, choices=Draft, default=Draft.NONE)

    objects = MailManager()

    class Meta:
        ordering = ["id"]
        base_manager_name = "objects"
        constraints = [
            models.UniqueConstraint(
                fields=["identity"], condition=~Q(identity=""), name="mail_counts_once"
            )
        ]
        indexes = [
            models.Index(fields=["state"], name="mail_by_state"),
            models.Index(fields=["draft"], name="mail_by_draft"),
        ]

    def __str__(self) -> str:
        return f"Mail {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("original_mail", args=[self.pk])

    @property
    def why_no_draft(self) -> str:
        return "" if self.draft in (self.Draft.NONE, self.Draft.READ) else self.get_draft_display()


class Mailbox(models.Model):
    """How far a mailbox has been read, and how its last polls went."""

    name = models.TextField(unique=True)
    due_at = models.DateTimeField(default=timezone.now)
    uid_validity = models.BigIntegerField(default=0)
    next_uid = models.BigIntegerField(default=1)
    succeeded_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True, help_text="Why the last poll that failed did so.")

    class Meta:
        verbose_name_plural = "mailboxes"

    def __str__(self) -> str:
        return self.name

    @property
    def is_failing(self) -> bool:
        if self.failed_at is None:
            return False
        return self.succeeded_at is None or self.succeeded_at < self.failed_at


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
