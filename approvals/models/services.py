"""What the desk depends on, and whether each is working."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import models


@dataclass(frozen=True)
class Service:
    """It is declared by the code that calls it."""

    name: str
    label: str
    meanwhile: str
    """What an outage means for the team."""

    patience: timedelta = timedelta(days=1)
    """For how long work waits for it, before that work fails."""

    at_once: int | None = None
    """The most deliveries that it may be given together, by all workers."""


class ServiceState(models.Model):
    """A service with no row is working. The row is also the lock on its deliveries' turns."""

    name = models.CharField(primary_key=True, max_length=20)
    failing_since = models.DateTimeField(null=True)
    words = models.TextField(blank=True, help_text="Its last answer, with contacts masked.")
    retry_at = models.DateTimeField(null=True, help_text="When the next delivery may try again.")

    def __str__(self) -> str:
        return self.name
