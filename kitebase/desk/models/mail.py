"""The mail that came in, and the mailbox that it came from."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from approvals.plumbing.leases import Leased
from kitebase.desk.models.messages import Message
from kitebase.desk.models.tickets import MAX_SUBJECT, Authentication
from kitebase.encryption import CiphertextField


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
        BULK = "bulk", "Newsletter"
        RECEIPT = "receipt"
        REACTION = "reaction"
        LOOP = "loop", "The desk's own mail"
        NO_REPLY = "no_reply", "From a no-reply address"
        AUTOMATIC = "automatic"

    class Draft(models.TextChoices):
        NONE = "none"
        WANTED = "wanted", "The agent has not read this yet."
        READ = "read"
        CAPPED = "capped", "No run was started: this sender has had their runs for the day."
        LOOPING = "looping", "No run was started: a person should look at this exchange first."
        NEWCOMER = "newcomer", "No run was started: its writer is not on the ticket."
        NAMELESS = "nameless", "No run was started: it doesn't say who wrote it."
        SPAM = "spam", "No run was started: it was taken for spam."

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
    relay = models.CharField(
        max_length=254, blank=True, help_text="The form, list or teammate that passed it on."
    )
    reply_to = models.CharField(
        max_length=254, blank=True, help_text="Someone else whom it names, if it is no relay's."
    )
    recipients = models.TextField(blank=True, help_text="Who else it went to, one to a line.")
    is_spam = models.BooleanField(default=False, help_text="The provider flagged it.")
    authentication = models.CharField(
        max_length=4, choices=Authentication, default=Authentication.NONE
    )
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


class Mailbox(Leased):
    """How far a mailbox has been read. A poll holds its lease."""

    name = models.TextField(unique=True)
    uid_validity = models.BigIntegerField(default=0)
    next_uid = models.BigIntegerField(default=1)
    succeeded_at = models.DateTimeField(null=True)

    started_at = models.DateTimeField(
        null=True, help_text="When an admin connected it, if one did."
    )
    first_uid = models.BigIntegerField(default=1, help_text="What is below this was there before.")
    old_uid = models.BigIntegerField(
        null=True, help_text="The next old mail that is to be imported."
    )
    import_id = models.BigIntegerField(null=True, help_text="The record of that import.")

    class Meta:
        verbose_name_plural = "mailboxes"

    def __str__(self) -> str:
        return self.name


class Connection(Leased):
    """A mailbox that is reached by OAuth. Whoever is renewing its token holds its lease."""

    class Provider(models.TextChoices):
        MICROSOFT = "microsoft", "Microsoft 365"
        GOOGLE = "google"

    class Grant(models.TextChoices):
        APPLICATION = "application", "As the application (client credentials)"
        CONSENT = "consent", "As a person who signs in (consent)"

    in_use = models.BooleanField(
        default=False, unique=True, help_text="If not, it is being set up beside the one that is."
    )
    provider = models.CharField(max_length=10, choices=Provider)
    grant = models.CharField(max_length=12, choices=Grant, default=Grant.CONSENT)
    address = models.CharField(max_length=254)
    tenant = models.CharField(max_length=254, blank=True)
    client_id = models.CharField(max_length=254)
    client_secret = CiphertextField()

    access_token = CiphertextField(blank=True)
    refresh_token = CiphertextField(blank=True)
    renew_at = models.DateTimeField(null=True, help_text="A little before the access token ends.")
    mails = models.PositiveIntegerField(null=True, help_text="In its inbox, once it passed a test.")

    def __str__(self) -> str:
        return f"{self.address} at {self.get_provider_display()}"

    @classmethod
    def current(cls) -> "Connection | None":
        """The demo never reads a real mailbox, even from the data folder of a real desk."""
        return None if settings.DEMO else cls.objects.filter(in_use=True).first()

    @property
    def is_by_consent(self) -> bool:
        return self.grant == self.Grant.CONSENT
