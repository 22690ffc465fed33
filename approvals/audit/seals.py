"""Chains events after they have committed, so that no decision waits on the chain."""

from contextlib import suppress
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Max, QuerySet

from approvals.audit import anchor, signatures
from approvals.audit.anchor import Anchor
from approvals.models import AuditEvent, Seal

AT_ONCE = 5_000
LATE_BY = timedelta(minutes=2)


def seal(*, thorough: bool = False) -> None:
    """Safe in several processes at once: of two seals with one number, the database takes one.

    Events commit out of order, so this looks back a little way, or `thorough`ly all the way.
    """
    with suppress(IntegrityError):
        while _seal_some(thorough) == AT_ONCE:
            pass


def newest() -> Anchor:
    return Anchor(*Seal.objects.values_list("number", "value").order_by("number").last() or ())


def _seal_some(thorough: bool) -> int:
    last = newest()
    # Before as well as after, so that a log with seals never lacks an anchor.
    anchor.advance(last)
    seals = []
    for event in _unsealed(thorough).order_by("pk")[:AT_ONCE]:
        number = last.number + 1
        last = Anchor(number, signatures.sign(signatures.of_seal(number, last.value, event)))
        seals.append(Seal(number=number, event_id=event.pk, value=last.value))
    if seals:
        with transaction.atomic():
            Seal.objects.bulk_create(seals)
        anchor.advance(last)
    return len(seals)


def _unsealed(thorough: bool) -> QuerySet[AuditEvent]:
    events = AuditEvent.objects.filter(seal=None)
    highest = Seal.objects.aggregate(event=Max("event"))["event"]
    known = AuditEvent.objects.filter(pk=highest or 0).values_list("at", flat=True).first()
    if thorough or known is None:
        return events
    # As a range of ids, which either database reads by its index whatever its statistics say.
    recent = AuditEvent.objects.filter(at__gte=known - LATE_BY).order_by("at")
    return events.filter(pk__gte=min([highest, *recent.values_list("pk", flat=True)[:1]]))
