"""Tickets, and the keys that lead to them."""

import re
from collections.abc import Collection

from django.conf import settings
from django.db import models
from django.db.models import Case, Q, When
from django.urls import reverse
from django.utils import timezone

from approvals.models import User, proposals
from approvals.models.fields import ExactJSONField
from approvals.plumbing.errors import Conflict
from approvals.plumbing.statements import compiled, first
from approvals.policy.unicode import normalized
from kitebase.desk.models.customers import Customer
from kitebase.desk.models.messages import Message, said_on

PREFIX, NUMBER = "(?P<prefix>[a-z]{2,10})", "(?P<number>[1-9][0-9]{0,17})"
KEY = re.compile(rf"(?<![a-z]){PREFIX}-{NUMBER}", re.IGNORECASE | re.ASCII)
TYPED_KEY = re.compile(rf"[\[(#]*{PREFIX}?[\W_]{{0,3}}{NUMBER}[\]).,]*", re.IGNORECASE | re.ASCII)
FIRST_PREFIX = "KITE"
MAX_OLD_ID = 64
MAX_SUBJECT = 300
MAX_TOPIC = proposals.MAX_TOPIC
URGENT_FIRST = Case(When(priority="urgent", then=0), default=1)


def key_of(prefix: str, number: int) -> str:
    return f"{prefix}-{number}"


def current_prefix() -> str:
    return settings.TICKET_PREFIX


def is_our_prefix(prefix: str) -> bool:
    """Today's, or one that a ticket here was born with. Any other is a stranger's, as in INV-7."""
    return prefix == current_prefix() or any(
        rows.filter(prefix=prefix).exists() for rows in (Ticket.objects, FormerKey.objects)
    )


def numbers_in(keys: Collection[str]) -> dict[str, int]:
    """Of those that have one of the desk's prefixes."""
    matches = {key: match for key in keys if (match := KEY.fullmatch(key))}
    ours = set(filter(is_our_prefix, {match["prefix"].upper() for match in matches.values()}))
    return {key: int(m["number"]) for key, m in matches.items() if m["prefix"].upper() in ours}


class TicketQuerySet(models.QuerySet["Ticket"]):
    def with_people(self) -> "TicketQuerySet":
        return self.select_related("customer__company", "assignee")

    def with_key(self, key: str) -> "TicketQuerySet":
        if match := KEY.fullmatch(key.strip()):
            return self.filter(pk=int(match["number"]), prefix=match["prefix"].upper())
        return self.none()

    def led_to_by(self, key: str) -> "TicketQuerySet":
        """Any of the desk's prefixes will do, and a merged ticket leads to the one that remains."""
        return self.once_numbered(numbers_in([key.strip()]).values())

    def typed_as(self, text: str) -> "TicketQuerySet":
        """Like `led_to_by`, for a key however a person writes it: 151, #151, kite 151."""
        if match := TYPED_KEY.fullmatch(normalized("NFKC", text).strip()):
            return self.led_to_by(f"{match['prefix'] or current_prefix()}-{match['number']}")
        return self.none()

    def named_in(self, text: str) -> list["Ticket"]:
        """In the order of their keys in it."""
        return list(self.by_any_key([key[0] for key in KEY.finditer(text)]).values())

    def by_any_key(self, keys: Collection[str]) -> dict[str, "Ticket"]:
        """What each of these keys leads to, if anything."""
        numbers = numbers_in(keys)
        merged = dict(FormerKey.objects.filter(pk__in=numbers.values()).values_list("pk", "ticket"))
        now = {key: merged.get(number, number) for key, number in numbers.items()}
        tickets = {ticket.pk: ticket for ticket in self.filter(pk__in=now.values())}
        return {key: tickets[number] for key, number in now.items() if number in tickets}

    def once_numbered(self, numbers: Collection[int]) -> "TicketQuerySet":
        merged = FormerKey.objects.filter(pk__in=numbers).values_list("ticket", flat=True)
        return self.filter(pk__in=[*numbers, *merged])


class Authentication(models.TextChoices):
    """What the mail provider made of a sender's domain, from the worst to the best."""

    FAIL = "fail", "Sender failed its domain's check"
    NONE = "none", "Sender not verified"
    PASS = "pass", "Sender's domain verified"

    @classmethod
    def worst(cls, *results: str) -> "Authentication":
        return cls(min(results, key=cls.values.index))


class Standing(models.TextChoices):
    """Of an address on a ticket, other than its customer's."""

    COPIED = "copied"
    SUGGESTED = "suggested"
    REMOVED = "removed"


class Ticket(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        PENDING = "pending"
        SOLVED = "solved"
        CLOSED = "closed"

    class Priority(models.TextChoices):
        LOW = "low"
        NORMAL = "normal"
        HIGH = "high"
        URGENT = "urgent"

    KEY_COLUMNS = ("id", "prefix")
    FINISHED = (Status.SOLVED, Status.CLOSED)

    prefix = models.CharField(
        max_length=10,
        default=current_prefix,
        db_index=True,
        editable=False,
        help_text="It never changes, since runs, mails and the audit log hold the key.",
    )
    old_id = models.CharField(
        max_length=MAX_OLD_ID, blank=True, editable=False, help_text="Where it was imported from."
    )
    customer = models.ForeignKey(
        Customer,
        models.PROTECT,
        null=True,
        related_name="tickets",
        help_text="Empty if its mail came through a relay that named no one.",
    )
    participants = ExactJSONField(default=dict, help_text="The standing of each other address.")
    reply_to = models.CharField(
        max_length=254, blank=True, help_text="Someone else whom the customer's mail has named."
    )
    authentication = models.CharField(
        max_length=4,
        choices=Authentication,
        default=Authentication.NONE,
        help_text="The worst result among the mails that people have written on it.",
    )
    spam = models.BooleanField(default=False)
    subject = models.CharField(max_length=MAX_SUBJECT)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    priority = models.CharField(max_length=10, choices=Priority, default=Priority.NORMAL)
    topic = models.CharField(max_length=MAX_TOPIC, blank=True)
    language = models.CharField(max_length=35, blank=True, help_text="A code such as de or pt-BR.")
    looks_like_spam = models.BooleanField(default=False, help_text="The agent thinks so.")
    chosen = ExactJSONField(default=list, help_text="The fields that a person has set.")
    waiting_since = models.DateTimeField(
        null=True, help_text="When the customer wrote, if they are owed an answer."
    )
    wait_until = models.DateTimeField(null=True, help_text="When a wait for the customer ends.")
    solved_at = models.DateTimeField(null=True)
    solved_by = models.ForeignKey(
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

    said_by_then: list[Message] | None = None
    """All of its conversation, if this is a copy of the ticket as it once stood."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["imported_as"], condition=~Q(imported_as=""), name="imported_once"
            )
        ]
        indexes = [
            models.Index(fields=["-updated_at", "-id"], name="tickets_by_activity"),
            models.Index(fields=["status", "-updated_at", "-id"], name="tickets_by_status"),
            models.Index(fields=["waiting_since"], name="tickets_by_wait"),
            models.Index(
                *(URGENT_FIRST, "waiting_since", "updated_at", "id"),
                condition=Q(waiting_since__isnull=False),
                name="owed_in_turn",
            ),
            models.Index(
                fields=["waiting_since"],
                condition=Q(waiting_since__isnull=False, priority="urgent"),
                name="owed_urgently",
            ),
            models.Index(
                fields=["wait_until"], condition=Q(wait_until__isnull=False), name="waits_by_end"
            ),
            models.Index(fields=["-updated_at"], condition=Q(spam=True), name="spam_by_activity"),
        ]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("ticket", args=[self.key])

    @property
    def key(self) -> str:
        return key_of(self.prefix, self.pk)

    def has_taken_in(self, key: str) -> bool:
        """Of a key that leads here: whether it was another ticket's."""
        return key.strip().rpartition("-")[2] != str(self.pk)

    @property
    def needs_reply(self) -> bool:
        return self.waiting_since is not None and not self.spam

    @property
    def customer_email(self) -> str:
        return self.customer.email if self.customer else ""

    @property
    def customer_name(self) -> str:
        return self.customer.name if self.customer else ""

    @property
    def company(self) -> str:
        return str(self.customer.company or "") if self.customer else ""

    def known_customer(self) -> Customer:
        if self.customer is None:
            raise Conflict(f"{self.key} has no customer yet. Say who it is first.")
        return self.customer

    def set_status(self, status: str, by: User | None = None) -> None:
        """With the columns that follow from it. This saves nothing."""
        if status not in self.FINISHED:
            self.solved_at, self.solved_by = None, None
        elif self.status not in self.FINISHED:
            self.solved_at, self.solved_by = timezone.now(), by
        self.wait_until = self.wait_until if status == self.status == self.Status.PENDING else None
        self.status = status

    def addresses(self, standing: Standing) -> list[str]:
        return [address for address, theirs in self.participants.items() if theirs == standing]

    def conversation(self) -> list[Message]:
        if self.said_by_then is not None:
            return self.said_by_then
        messages = said_on(self.pk)
        for message in messages:
            message.ticket = self
        return messages


def ticket_with_key(key: str) -> Ticket | None:
    """With its customer, their company and its assignee."""
    match = KEY.fullmatch(key.strip())
    return first(_numbered(int(match["number"]), match["prefix"].upper())) if match else None


def ticket_led_to_by(key: str) -> Ticket | None:
    return ticket_with_key(key) or Ticket.objects.with_people().led_to_by(key).first()


@compiled
def _numbered(number: int, prefix: str) -> TicketQuerySet:
    return Ticket.objects.with_people().filter(pk=number, prefix=prefix)


class FormerKey(models.Model):
    """What is left of a ticket that was merged into another."""

    id = models.BigIntegerField(primary_key=True, help_text="The number in its key.")
    prefix = models.CharField(max_length=10, default=current_prefix, db_index=True)
    old_id = models.CharField(max_length=MAX_OLD_ID, blank=True)
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="former_keys")
    imported_as = models.CharField(max_length=200, blank=True, db_index=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return Ticket(self.pk, prefix=self.prefix).key


class TicketText(models.Model):
    """All of a ticket's words in one row, for the full-text index."""

    id = models.BigIntegerField(primary_key=True, help_text="The ticket's.")
    title = models.TextField()
    body = models.TextField()
    terms = models.TextField(default="", help_text="As `kitebase.desk.terms` cuts them.")

    def __str__(self) -> str:
        return f"Text of ticket {self.pk}"
