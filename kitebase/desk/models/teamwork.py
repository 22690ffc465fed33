"""How the team works its tickets: its settings, who changed what, and who is wanted where."""

from datetime import date

from django.conf import settings
from django.db import models
from django.utils import timezone

from approvals.models import Proposal
from approvals.models.fields import ExactJSONField
from approvals.plumbing.statements import compiled, first
from kitebase.desk.models.messages import Message
from kitebase.desk.models.tickets import Ticket
from kitebase.desk.practice.hours import Shift, Week

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Practice(models.Model):
    """What a manager has settled for the whole desk. There is at most one row."""

    topics = ExactJSONField(default=list)
    hours = ExactJSONField(default=dict, help_text="The working hours. With none, all hours count.")
    closed_days = ExactJSONField(default=list, help_text="Holidays, as ISO dates.")
    target = models.DurationField(null=True, blank=True, help_text="For a reply, in working hours.")
    exercise_one_in = models.PositiveSmallIntegerField(
        default=0, help_text="A practice card follows one in so many drafts. With 0, none does."
    )

    def __str__(self) -> str:
        return "The desk's settings"

    @classmethod
    def current(cls) -> "Practice":
        return first(_stored()) or cls(pk=1)

    @property
    def week(self) -> Week:
        return tuple(tuple(Shift(*each) for each in self.hours.get(day, ())) for day in WEEKDAYS)

    @property
    def holidays(self) -> frozenset[date]:
        return frozenset(map(date.fromisoformat, self.closed_days))


@compiled
def _stored() -> models.QuerySet[Practice]:
    return Practice.objects.all()


class Change(models.Model):
    """A change to one of a ticket's fields, as its conversation shows it."""

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="changes")
    field = models.CharField(max_length=20)
    value = models.CharField(max_length=150, blank=True, help_text="Never a customer's words.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    proposal = models.ForeignKey(
        Proposal, models.PROTECT, null=True, related_name="+", help_text="If a call made it."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Change {self.pk}"


class Mention(models.Model):
    """A note names a teammate, who has not opened its ticket since."""

    note = models.ForeignKey(Message, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Mention {self.pk}"


class Seat(models.Model):
    """The ticket that someone has open, so that Next leads their colleagues elsewhere."""

    subject = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.subject
