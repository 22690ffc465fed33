"""Work that one worker holds at a time, and that the sweep finds if the worker dies."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from datetime import datetime, timedelta

from django.db import DatabaseError, connection, models
from django.utils import timezone

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
RENEW_EVERY = LEASE / 5
MAX_ATTEMPTS = 6


class Leased(models.Model):
    due_at = models.DateTimeField(
        null=True,
        help_text="When a worker may take this up: now, after a backoff, or as a lease ends.",
    )
    lease = models.UUIDField(null=True, help_text="The holder's token. Its writes must match it.")
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def is_due(self) -> bool:
        return self.due_at is not None and self.due_at <= timezone.now()


def lease_end() -> datetime:
    return timezone.now() + LEASE


def shows_life() -> models.Q:
    """Held by a worker that still renews it. One that doesn't is dead, and holds no one up."""
    return models.Q(lease__isnull=False, due_at__gt=lease_end() - RENEW_EVERY * 1.5)


@contextmanager
def kept_alive(work: Leased) -> Iterator[None]:
    """Renew a lease during a slow outside call, so that leases can be short."""
    if connection.in_atomic_block:
        raise RuntimeError("An outside call must not be made inside a transaction.")
    held = type(work)._default_manager.filter(pk=work.pk, lease=work.lease)
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(RENEW_EVERY.total_seconds()):
            try:
                held.update(due_at=lease_end())
            except DatabaseError:
                logger.warning("Could not renew the lease on %s", work)
            finally:
                connection.close()

    # Many threads wait on outside calls at once; none of them needs the pool's connection.
    if connection.vendor != "sqlite":
        connection.close()
    renewer = threading.Thread(target=copy_context().run, args=[renew], name="lease", daemon=True)
    renewer.start()
    try:
        yield
    finally:
        finished.set()
        renewer.join()
