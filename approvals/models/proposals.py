"""Each call that was proposed, and what people decided about it."""

import math
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from pydantic import TypeAdapter

from approvals.models.cards import Card
from approvals.models.fields import ExactJSONField, choices
from approvals.models.mandates import Batch, Mandate
from approvals.plumbing.leases import Leased
from approvals.policy.terms import Finding, Risk, Role, Ruling

FINDINGS = TypeAdapter(tuple[Finding, ...])
MAX_TOPIC = 40


class Status(models.TextChoices):
    BLOCKED = "blocked"
    PENDING = "pending", "Waiting"
    DENIED = "denied"
    EXPIRED = "expired"
    STALE = "stale"
    CANCELLED = "cancelled"
    APPROVED = "approved"
    DONE = "done"
    FAILED = "failed"
    UNKNOWN = "unknown"
    REHEARSED = "rehearsed"


OPEN = (Status.PENDING, Status.APPROVED)
TO_DECIDE = (Status.PENDING, Status.UNKNOWN)
MAY_HAVE_HAPPENED = (Status.APPROVED, Status.UNKNOWN, Status.DONE)


class Ending(models.TextChoices):
    """How a card left the queue."""

    APPROVED = "approved", "Approved unchanged"
    EDITED = "edited"
    REVISED = "revised", "Sent back"
    DENIED = "denied"
    EXPIRED = "expired"
    STALE = "stale"


OBJECTIONS = (Ending.EDITED, Ending.REVISED, Ending.DENIED)


class Proposal(Leased):
    """One call. Within a batch, ids follow the model's order, but for clerical calls."""

    mandate = models.ForeignKey(Mandate, models.PROTECT, related_name="proposals", db_index=False)
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="proposals")
    call_id = models.CharField(max_length=200)
    tool = models.CharField(max_length=200)
    risk = models.CharField(max_length=20, choices=choices(Risk), blank=True)
    proposed_arguments = ExactJSONField(null=True)
    arguments = ExactJSONField(null=True, help_text="As they stand after any edit.")

    verdict = models.CharField(max_length=10, choices=choices(Ruling))
    cause = models.CharField(max_length=30)
    verdict_reason = models.TextField()
    rule = models.CharField(max_length=100, blank=True)
    policy_version = models.PositiveIntegerField()
    facts = ExactJSONField(default=dict)
    findings = ExactJSONField(default=list)
    opinion = ExactJSONField(default=list, help_text="A second model's flags on the agent's text.")
    overridden = ExactJSONField(default=list, help_text="The blocks that its writer overrode.")
    basis = ExactJSONField(default=dict)
    first_case = ExactJSONField(null=True, help_text="What its first verdict rested on.")
    kind = models.CharField(max_length=40, blank=True, help_text="Which of its tool's kinds.")
    topic = models.CharField(max_length=MAX_TOPIC, blank=True, help_text="As it was proposed.")
    routine = models.BooleanField(default=False, help_text="It asked only for want of a rule.")

    shown = ExactJSONField(null=True, help_text="The card.")
    digest = models.CharField(max_length=64, blank=True)
    edits = models.PositiveIntegerField(default=0)
    approvers = models.CharField(max_length=20, choices=choices(Role), default=Role.REVIEWER.value)
    approvals_needed = models.PositiveSmallIntegerField(default=1)
    holder = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Whose queue the card is in, if they can decide it.",
    )
    in_queue = models.BooleanField(
        default=False, help_text="A person must decide it, settle it, or learn that it failed."
    )
    escalates_at = models.DateTimeField(null=True)
    escalated = models.BooleanField(default=False, help_text="It has gone to the managers too.")
    expires_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=20, choices=Ending, blank=True)
    decided_at = models.DateTimeField(null=True)
    held_until = models.DateTimeField(null=True, help_text="Its approval can be undone till then.")

    status = models.CharField(max_length=20, choices=Status)
    status_reason = models.TextField(blank=True)
    in_doubt = models.BooleanField(default=False, help_text="An attempt may have gone through.")
    result = ExactJSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    started_at = models.DateTimeField(null=True)
    awaited_since = models.DateTimeField(null=True, help_text="By the customer whom it answers.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["mandate", "call_id"], name="one_proposal_per_call"),
            models.CheckConstraint(
                condition=~Q(status=Status.PENDING) | Q(expires_at__isnull=False),
                name="every_card_expires",
            ),
            models.CheckConstraint(
                condition=~Q(verdict=Ruling.BLOCK.value) | Q(status=Status.BLOCKED),
                name="a_block_stays_blocked",
            ),
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(in_queue=True), name="the_queue"),
            models.Index(fields=["status", "id"], name="proposals_by_status"),
            models.Index(fields=["risk", "status", "tool"], name="proposals_to_count"),
            models.Index(
                fields=["expires_at"], condition=Q(status=Status.PENDING), name="cards_by_expiry"
            ),
            models.Index(
                fields=["escalates_at"],
                condition=Q(status=Status.PENDING, escalated=False),
                name="cards_to_escalate",
            ),
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="effects_due"),
            models.Index(
                fields=["decided_at"], condition=Q(decided_at__isnull=False), name="cards_decided"
            ),
        ]

    def __str__(self) -> str:
        return f"Proposal {self.pk}: {self.tool}"

    def get_absolute_url(self) -> str:
        return reverse("card", args=[self.pk])

    @property
    def card(self) -> Card:
        """A call that was blocked before its card could be drawn goes by its tool's name."""
        return Card(**self.shown) if self.shown else Card(self.tool)

    def first_card(self) -> Card:
        """As it was before anyone edited it."""
        edit = self.decisions.filter(action=Action.EDIT).first() if self.edits else None
        return Card(**edit.shown) if edit and edit.shown else self.card

    def approvals(self) -> "models.QuerySet[Decision]":
        """Of those who approved, or wrote, the card as it stands."""
        return self.decisions.filter(STANDING, edits=self.edits)

    @property
    def can_be_undone(self) -> bool:
        return self.status == Status.APPROVED and bool(self.held_until) and not self.started_at

    @property
    def hold_left(self) -> int:
        """In seconds."""
        left = self.held_until - timezone.now() if self.held_until else timedelta()
        return max(math.ceil(left.total_seconds()), 0)

    @property
    def found(self) -> tuple[Finding, ...]:
        return FINDINGS.validate_python(self.findings)

    @property
    def reason(self) -> str:
        """Why the proposal stands as it does."""
        return self.status_reason or self.verdict_reason

    @property
    def complaint(self) -> object:
        """What the other side said of a delivery that went wrong, if anything."""
        is_error = isinstance(self.result, dict) and "error" in self.result
        has_words = self.status == Status.FAILED or (self.status == Status.UNKNOWN and is_error)
        return self.result if has_words else None

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def would_have_asked(self) -> bool:
        """Its rehearsed run would need a person's answer to go on."""
        return self.status == Status.REHEARSED and not Risk(self.risk).acts

    @property
    def was_denied(self) -> bool:
        """Outright. A draft that was sent back has the same status, since it didn't run either."""
        return self.status == Status.DENIED and self.ending != Ending.REVISED

    @property
    def is_notice(self) -> bool:
        """It is in the queue only so that someone learns that it didn't happen."""
        return self.in_queue and self.status not in TO_DECIDE


class Action(models.TextChoices):
    APPROVE = "approve", "approved"
    EDIT = "edit", "edited"
    REVISE = "revise", "sent back"
    ANSWER = "answer", "answered"
    DENY = "deny", "denied"
    HAPPENED = "happened", "confirmed"
    DID_NOT_HAPPEN = "did_not_happen", "ruled out"


APPROVING = (Action.APPROVE, Action.EDIT, Action.ANSWER)
STANDING = Q(action__in=APPROVING, undone_at=None)


class Decision(models.Model):
    """One person's answer to a card. It is never changed, but to mark an approval as undone."""

    proposal = models.ForeignKey(Proposal, models.PROTECT, related_name="decisions")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    role = models.CharField(max_length=20, choices=choices(Role), help_text="Theirs at the time.")
    action = models.CharField(max_length=20, choices=Action)
    reason = models.TextField(blank=True)
    shown = ExactJSONField(help_text="The card that they saw.")
    digest = models.CharField(max_length=64, help_text="Of the card that they saw.")
    arguments = ExactJSONField(help_text="The arguments that they decided on, or wrote.")
    edits = models.PositiveIntegerField(help_text="Which version of the card this counts for.")
    read_ms = models.PositiveIntegerField(null=True, help_text="How long the card was on screen.")
    batched = models.BooleanField(default=False, help_text="It was one of several in one click.")
    undone_at = models.DateTimeField(null=True, help_text="An edit stays on the card all the same.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["proposal", "by", "edits"],
                condition=STANDING,
                name="one_approval_per_person",
            )
        ]

    def __str__(self) -> str:
        return f"Decision {self.pk}: {self.action}"
