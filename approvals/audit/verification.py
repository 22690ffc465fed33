"""Finds where the log, or the words that it vouches for, have been tampered with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import (
    Count,
    Exists,
    Max,
    Min,
    OuterRef,
    Q,
    QuerySet,
)

from approvals import audit
from approvals.audit import anchor, erasure, seals, signatures, writer
from approvals.audit.actions import AuditAction
from approvals.audit.anchor import Anchor
from approvals.models import (
    AuditEvent,
    Decision,
    Incident,
    Mandate,
    PolicyVersion,
    Proposal,
    Seal,
    User,
)
from approvals.models.active_policy import FIRST_DEFAULT
from approvals.plumbing.chunks import Progress, chunks

MOST_NAMED = 100
SLIPPED_IN = "slipped in, or changed before it was sealed"
OUTCOMES = (AuditAction.AUDIT_VERIFIED, AuditAction.AUDIT_FAILED)
WORDS: dict[str, QuerySet[Any]] = {
    "mandate": Mandate.objects.only("salt", "request"),
    "proposal": Proposal.objects.select_related("batch").only(
        *("tool", "proposed_arguments", "batch__claim", "arguments", "shown", "result"),
        *("status", "status_reason", "verdict_reason"),
    ),
    "decision": Decision.objects.only("shown", "arguments", "reason"),
    "incident": Incident.objects.only("description"),
}
"""What `writer.words_of` reads."""


@dataclass
class Verification:
    newest: Anchor
    events: int = 0
    faults: int = 0
    named: list[str] = field(default_factory=list)
    """The first of the faults, each with its place."""

    def __str__(self) -> str:
        found = f"faults: {self.faults:,}" if self.faults else "no fault"
        return f"{self.events:,} events, up to seal {self.newest.number:,}; {found}."


def verify(
    *, kept: Anchor | None = None, by: User | None = None, progress: Progress | None = None
) -> Verification:
    """`kept` is a seal that was noted down elsewhere. The outcome is itself an event."""
    # Anchors are read before the log, which only grows, so no writer can cause a false alarm.
    sealed_before = seals.newest().number > 0
    anchors = [each for each in (anchor.read(), kept) if each]
    if anchors or not sealed_before:
        seals.seal(thorough=True)
    found = Verification(seals.newest())
    checks = [
        _tail(anchors, sealed_before),
        _chain(found, progress),
        _unsealed(found),
        _copies(),
        _unrecorded(),
    ]
    for check in checks:
        for fault in check:
            found.faults += 1
            if len(found.named) < MOST_NAMED:
                found.named.append(fault)
    detail = " ".join([str(found), *found.named[:1]])
    audit.record(OUTCOMES[bool(found.faults)], None, by=by, detail=detail)
    return found


def last_verification() -> AuditEvent | None:
    newest = [AuditEvent.objects.filter(action=action).order_by("pk").last() for action in OUTCOMES]
    return max(filter(None, newest), key=lambda event: event.pk, default=None)


def _tail(anchors: Sequence[Anchor], sealed_before: bool) -> Iterator[str]:
    if sealed_before and not anchors:
        yield (
            "No seal is kept outside the database here, so a cut tail can't be ruled out. "
            "Verify where a worker runs, or give --seal."
        )
    for each in anchors:
        if not each.is_in_the_log():
            yield f"Seal {each.number} was kept outside, and the log has lost it: its tail was cut."


def _chain(found: Verification, progress: Progress | None) -> Iterator[str]:
    previous = Anchor()
    for chunk in chunks(Seal.objects.filter(number__lte=found.newest.number), progress):
        events = AuditEvent.objects.in_bulk([seal.event_id for seal in chunk])
        _fetch_words(list(events.values()))
        for seal in chunk:
            yield from _link(seal, previous, events.get(seal.event_id))
            previous = Anchor(seal.number, seal.value)
        found.events += len(events)


def _link(seal: Seal, previous: Anchor, event: AuditEvent | None) -> Iterator[str]:
    place = f"Event {seal.event_id} (seal {seal.number})"
    follows = seal.number == previous.number + 1
    if not follows:
        yield f"Seals {previous.number + 1} to {seal.number - 1} were removed, before {place}."
    if event is None:
        yield f"{place} was removed."
        return
    signed = signatures.of_event(event)
    message = signatures.of_seal(seal.number, previous.value, event, signed)
    holds = not follows or signatures.is_signed(message, seal.value)
    if signatures.is_signed(signed, event.signature):
        if not holds:
            yield f"{place} was moved, or its seal or the one before was changed."
        yield from _words(event, place)
    else:
        yield f"{place} was {SLIPPED_IN if holds else 'changed'}."


def _unsealed(found: Verification) -> Iterator[str]:
    sealed = Seal.objects.filter(event=OuterRef("pk"), number__lte=found.newest.number)
    for chunk in chunks(AuditEvent.objects.filter(~Exists(sealed))):
        for event in chunk:
            if signatures.is_genuine(event):
                yield from _words(event, f"Event {event.pk}")
            else:
                yield f"Event {event.pk} was {SLIPPED_IN}."
        found.events += len(chunk)


def _copies() -> Iterator[str]:
    alike = AuditEvent.objects.values("nonce").alias(count=Count("pk")).filter(count__gt=1)
    for first, last in alike.values_list(Min("pk"), Max("pk"))[:MOST_NAMED]:
        yield f"Event {last} and event {first} are copies: one was slipped in."


def _unrecorded() -> Iterator[str]:
    events = AuditEvent.objects.all()
    made = {
        Proposal: events.filter(proposal=OuterRef("pk"), action=AuditAction.PROPOSAL_MADE),
        Decision: events.filter(decision=OuterRef("pk"), actor=OuterRef("by")),
        PolicyVersion: events.filter(
            policy_version=OuterRef("pk"), action=AuditAction.POLICY_APPLIED
        ),
    }
    shipped: dict[type, Q] = {PolicyVersion: Q(number=0, source=FIRST_DEFAULT)}
    for model, event in made.items():
        rows = model._default_manager.exclude(shipped.get(model, Q()))
        for row in rows.filter(~Exists(event))[:MOST_NAMED]:
            yield f"{row} has no event: it was slipped in or changed, or its event was removed."


def _fetch_words(events: list[AuditEvent]) -> None:
    """As `prefetch_related` would, without its work for each row."""
    vouching = [event for event in events if event.digest]
    for name, rows in WORDS.items():
        ids = [getattr(event, f"{name}_id") for event in vouching]
        found, keep = rows.in_bulk(set(ids)), getattr(AuditEvent, name).field.set_cached_value
        for event, pk in zip(vouching, ids, strict=True):
            keep(event, found.get(pk))


def _words(event: AuditEvent, place: str) -> Iterator[str]:
    if (
        not event.digest
        or writer.digest(writer.salt_of(event), writer.words_of(event)) == event.digest
    ):
        return
    if not erasure.accounts_for(event):
        what = event.decision or event.incident or event.proposal or event.mandate or "the policy"
        yield f"{place}, {event.action}: the words of {what} no longer match their digest."
