"""Tickets, and what is said on them."""

import mimetypes
import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models import Prefetch, Q
from django.urls import reverse
from django.utils import timezone

from approvals.models import Proposal
from approvals.models.proposals import Status as ProposalStatus
from kitebase.desk.models.customers import Customer

if TYPE_CHECKING:
    from kitebase.desk.models.mail import Mail

KEY = re.compile(r"KITE-([1-9][0-9]{0,17})", re.IGNORECASE)
MAX_SUBJECT = 300
MAX_MESSAGE = 100_000
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
MAX_FILE_NAME = 255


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

    @property
    def is_a_picture(self) -> bool:
        """By what it claims. Its thumbnail goes by its bytes."""
        kinds = (self.content_type, mimetypes.guess_type(self.name)[0])
        return any(kind in PICTURES for kind in kinds)


class TicketText(models.Model):
    """All of a ticket's words in one row, for the full-text index."""

    id = models.BigIntegerField(primary_key=True, help_text="The ticket's.")
    title = models.TextField()
    body = models.TextField()

    def __str__(self) -> str:
        return f"Text of ticket {self.pk}"
