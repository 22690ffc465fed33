"""What is said on a ticket."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from approvals.models import Proposal
from approvals.models.proposals import Status as ProposalStatus
from approvals.plumbing.statements import compiled
from kitebase.desk.models.customers import Customer

if TYPE_CHECKING:
    from kitebase.desk.models.mail import Mail

MAX_MESSAGE = 100_000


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

    ticket = models.ForeignKey("Ticket", models.CASCADE, related_name="messages")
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
    writer = models.ForeignKey(
        Customer,
        models.PROTECT,
        null=True,
        editable=False,
        related_name="messages",
        help_text="Who wrote it, if they are not on the team.",
    )
    unconfirmed = models.BooleanField(
        default=False, help_text="It came by mail in its author's name, which anyone could forge."
    )
    place = models.IntegerField(
        default=0, editable=False, help_text="A merge puts the messages so far in order, below 0."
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
        ordering = ["place", "id"]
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
        if self.unconfirmed:
            return "unconfirmed"
        if self.proposal is None:
            return self.imported_delivery or "sent"
        return self.DELIVERY.get(self.proposal.status, "failed")

    @property
    def went_to(self) -> str:
        """Who else got it."""
        if self.proposal and self.kind == self.Kind.REPLY:
            return self.proposal.card.lines.get("Cc", "")
        return ", ".join(self.source.recipients.split()) if self.source else ""

    @property
    def is_an_answer(self) -> bool:
        """A reply that has left, or may have, or is on its way."""
        return self.delivery not in ("", "failed", "unconfirmed")


@compiled
def said_on(ticket_id: int) -> models.QuerySet[Message]:
    linked = ("author", "writer", "proposal__mandate__requester", "mail")
    messages = Message.objects.filter(ticket=ticket_id).select_related(*linked)
    return messages.defer("mail__raw").prefetch_related("attachments")
