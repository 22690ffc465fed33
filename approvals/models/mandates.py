"""Who asked for what, and the turns of calls made under it."""

import secrets
from typing import TYPE_CHECKING

from django.apps import apps
from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from approvals.models.fields import ExactJSONField, choices
from approvals.plumbing.statements import compiled
from approvals.policy.scope import Scope
from approvals.policy.terms import Mode

if TYPE_CHECKING:
    from approvals.models.proposals import Proposal


MAX_AGENT_NAME = 50


def new_salt() -> str:
    return secrets.token_hex(16)


class Stage(models.Model):
    """What the mandates of one rehearsal share. No call that is made on it has an effect."""

    cap_micros = models.BigIntegerField(help_text="Their budget, in place of the day's.")
    policy = models.TextField(blank=True, help_text="A draft, whose rules give their verdicts.")

    def __str__(self) -> str:
        return f"Rehearsal {self.pk}"


class Mandate(models.Model):
    """The gate's record of one run, of an outside agent's work, or of one action taken by hand.

    Its row is the lock under which all of its proposals move.
    """

    requester = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Empty when a customer's mail started the run.",
    )
    holder = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Whose queue its cards go to first. Empty for everyone's.",
    )
    request = models.TextField()
    by_hand = models.BooleanField(default=False)
    agent = models.CharField(
        max_length=MAX_AGENT_NAME, blank=True, help_text="If an outside agent opened it, its name."
    )
    credential = models.BigIntegerField(null=True, help_text="And the id of that agent's token.")
    mode = models.CharField(max_length=20, choices=choices(Mode))

    subject = models.CharField(max_length=64, db_index=True)
    customer = models.CharField(max_length=64, db_index=True)
    tools = ExactJSONField()
    team = ExactJSONField()

    # A rehearsal is its mandates' subject, so that nothing which looks for a ticket's finds them.
    stage = models.ForeignKey(Stage, models.PROTECT, null=True, related_name="mandates")
    stands_for = models.CharField(
        max_length=64, blank=True, help_text="In a rehearsal, the subject that its tools see."
    )
    as_of = models.DateTimeField(null=True, help_text="And the moment at which they see it.")

    contacts = ExactJSONField(default=list)
    seen = ExactJSONField(default=dict, help_text="Facts as the run's results last gave them.")
    sources = ExactJSONField(default=list, help_text="What the run has read.")
    read_private = models.BooleanField(
        default=False, help_text="The run has read something that its customer may not see."
    )
    preconditions = ExactJSONField(
        default=list, help_text="The tools that a person must say yes to before the run may act."
    )
    resumed_after = models.BigIntegerField(
        default=0, help_text="The id of its last proposal before the newest follow-up."
    )
    closed_tools = ExactJSONField(default=list)
    allowances = models.PositiveIntegerField(
        default=1, help_text="How many times over the run may use the policy's budget."
    )
    cost_micros = models.BigIntegerField(default=0, help_text="In millionths of a US dollar.")
    tokens = models.BigIntegerField(default=0, help_text="In and out, cached ones too.")
    cancelled_at = models.DateTimeField(null=True)
    erased_at = models.DateTimeField(null=True)

    salt = models.CharField(max_length=32, default=new_salt, editable=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(stage=None, as_of=None)
                | models.Q(stage__isnull=False, as_of__isnull=False),
                name="only_a_rehearsal_sees_the_past",
            )
        ]
        indexes = [
            models.Index(
                fields=["created_at"], condition=models.Q(erased_at=None), name="mandates_unerased"
            )
        ]

    def __str__(self) -> str:
        return f"Mandate {self.pk} on {self.subject}"

    @cached_property
    def calls(self) -> list["Proposal"]:
        """Its proposals in order. Under its lock, all who read or move them share this list."""
        calls = _calls_under(self.pk) if self.pk else []
        for call in calls:
            call.mandate = self
        return calls

    @property
    def from_mail(self) -> bool:
        return self.requester_id is None

    @property
    def is_rehearsed(self) -> bool:
        return self.stage_id is not None

    @property
    def asker(self) -> str:
        if self.agent:
            return f"{self.agent} (for {self.requester})"
        return "A rehearsal" if self.is_rehearsed else str(self.requester or "New mail")

    @property
    def proposer(self) -> str:
        """What pages call the agent that makes its calls."""
        return self.agent or "The agent"

    @property
    def scope(self) -> Scope:
        tools, team, contacts = map(tuple, (self.tools, self.team, self.contacts))
        subject = self.stands_for or self.subject
        return Scope(subject, self.customer, tools, team, contacts, self.from_mail, self.as_of)


@compiled
def _calls_under(mandate_id: int) -> "models.QuerySet[Proposal]":
    proposals: type[Proposal] = apps.get_model("approvals.Proposal")
    return proposals.objects.filter(mandate=mandate_id).select_related("batch").order_by("pk")


class FollowUp(models.Model):
    """A further request under a mandate whose run had finished."""

    mandate = models.ForeignKey(Mandate, models.PROTECT, related_name="follow_ups")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    request = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Follow-up {self.pk}"


class Batch(models.Model):
    """The calls of one model turn. It is settled when all of them are final."""

    mandate = models.ForeignKey(Mandate, models.PROTECT, related_name="batches")
    claim = models.TextField(blank=True, help_text="What the model said as it made these calls.")
    settled_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "batches"
        constraints = [
            models.UniqueConstraint(
                fields=["mandate"], condition=models.Q(settled_at=None), name="one_open_batch"
            )
        ]

    def __str__(self) -> str:
        return f"Batch {self.pk}"
