"""The log as JSON lines or CSV. It holds no one's words, so it needs no erasing."""

import json
from collections.abc import Iterator
from datetime import UTC, date, timedelta

from django.db.models import F, OuterRef, Subquery

from approvals import audit
from approvals.audit.actions import AuditAction
from approvals.audit.signatures import SIGNED
from approvals.models import AuditEvent, Seal, User
from approvals.plumbing.chunks import Progress, chunks
from approvals.plumbing.days import midnight
from approvals.plumbing.spreadsheets import csv_line

FORMAT = 1
# With a join, PostgreSQL would read the seals from the first again for each chunk.
SEAL = Seal.objects.filter(event=OuterRef("pk"))
JOINED: dict[str, F | Subquery] = {
    "actor_name": F("actor__username"),
    "account_name": F("account__username"),
    "subject": F("mandate__subject"),
    "seal_number": Subquery(SEAL.values("number")),
    "seal_value": Subquery(SEAL.values("value")),
}
COLUMNS = ("id", *SIGNED, *JOINED, "signature")


def export(
    *,
    as_csv: bool,
    since: date | None = None,
    until: date | None = None,
    by: User | None = None,
    progress: Progress | None = None,
) -> Iterator[str]:
    audit.record(
        AuditAction.EXPORT_AUDIT, None, by=by, detail=f"{since or 'start'} to {until or 'now'}"
    )
    events = AuditEvent.objects.annotate(**JOINED)
    if since:
        events = events.filter(at__gte=midnight(since))
    if until:
        events = events.filter(at__lt=midnight(until + timedelta(days=1)))
    if as_csv:
        yield csv_line(["format", "at", *COLUMNS, "nonce"])
    for chunk in chunks(events, progress):
        for row in map(_row, chunk):
            yield csv_line(row.values()) if as_csv else f"{json.dumps(row)}\n"


def _row(event: AuditEvent) -> dict[str, object]:
    return {
        "format": FORMAT,
        "at": event.at.astimezone(UTC).isoformat(timespec="microseconds"),
        **{name: getattr(event, name) for name in COLUMNS},
        "nonce": event.nonce.hex,
    }
