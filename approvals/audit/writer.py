"""Writes the audit log. Call it in the transaction that makes the change."""

import hashlib
import hmac
import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction

from approvals.audit import signatures
from approvals.audit.actions import AuditAction
from approvals.models import AuditEvent, Decision, Incident, Mandate, PolicyVersion, Proposal, User
from approvals.models.proposals import OPEN, Status
from approvals.plumbing import log_context
from approvals.policy.verdict import Verdict

FINAL_ACTIONS = {AuditAction(f"proposal.{status}") for status in Status if status not in OPEN}

About = Mandate | Proposal | Decision | Incident | User | None

actor: ContextVar[User | None] = ContextVar("actor", default=None)
"""Whoever made this request, for changes that are recorded as a row is saved."""


_unsaved: ContextVar[list[AuditEvent] | None] = ContextVar("unsaved", default=None)


@contextmanager
def atomic() -> Iterator[None]:
    """A transaction whose events are inserted together, as it ends.

    Inside one, use this for any savepoint that records and may be rolled back by itself.
    """
    outer, events = _unsaved.get(), list[AuditEvent]()
    with transaction.atomic():
        token = _unsaved.set(events)
        try:
            yield
        finally:
            # Before the commit, whose callbacks may record events of their own.
            _unsaved.reset(token)
        if outer is None:
            AuditEvent.objects.bulk_create(events)
    if outer is not None:
        outer.extend(events)


@contextmanager
def undone() -> Iterator[None]:
    """A savepoint that is always rolled back, with its events and what was to follow the commit."""
    token = _unsaved.set([])
    try:
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
    finally:
        _unsaved.reset(token)


@contextmanager
def acting(user: User) -> Iterator[None]:
    token = actor.set(user)
    try:
        yield
    finally:
        actor.reset(token)


def record(
    action: AuditAction,
    about: About,
    *,
    by: User | None = None,
    verdict: Verdict | None = None,
    policy_version: int | None = None,
    detail: str = "",
) -> None:
    columns = {"actor": by, "policy_version": policy_version, "detail": detail[:200]}
    if verdict:
        columns |= {"verdict": verdict.ruling, "cause": verdict.cause, "rule": verdict.rule}
    event = draft(action, about, **columns)
    if (unsaved := _unsaved.get()) is None:
        event.save()
    else:
        unsaved.append(event)
    log_context.announce(
        action, run=event.mandate_id, proposal=event.proposal_id, user=event.actor_id
    )


def draft(action: AuditAction, about: About, **columns: object) -> AuditEvent:
    event = AuditEvent(action=action, **columns)
    if isinstance(about, Decision):
        event.decision, about = about, about.proposal
    if isinstance(about, Incident):
        event.incident, about = about, about.proposal
    if isinstance(about, Proposal):
        event.proposal, about = about, about.mandate
    if isinstance(about, User):
        event.account = about
    else:
        event.mandate = about
    words = words_of(event)
    event.digest = "" if words is None else digest(salt_of(event), words)
    event.signature = signatures.sign(signatures.of_event(event))
    return event


def words_of(event: AuditEvent) -> list[object] | None:
    """The content that an event vouches for. Only erasure changes these columns afterwards."""
    if decision := event.decision:
        return [decision.shown, decision.arguments, decision.reason]
    if incident := event.incident:
        return [incident.description]
    if proposal := event.proposal:
        if event.action == AuditAction.PROPOSAL_MADE:
            return [proposal.tool, proposal.proposed_arguments, proposal.batch.claim]
        if event.action in FINAL_ACTIONS:
            return [proposal.arguments, proposal.shown, proposal.result, proposal.reason]
    elif event.mandate and event.action == AuditAction.MANDATE_GRANTED:
        return [event.mandate.request]
    elif event.mandate and event.action == AuditAction.MANDATE_FOLLOWED_UP:
        return [*event.mandate.follow_ups.filter(pk=event.detail).values_list("request", flat=True)]
    elif event.action == AuditAction.POLICY_APPLIED:
        versions = PolicyVersion.objects.filter(number=event.policy_version or 0)
        return list(versions.values_list("source", "reason", "evidence").first() or ())
    return None


def salt_of(event: AuditEvent) -> str:
    """Only a mandate's words are a customer's, and may have to be erased with their salt."""
    return event.mandate.salt if event.mandate else ""


def digest(salt: str, content: object) -> str:
    message = json.dumps(content, sort_keys=True).encode()
    return hmac.new(salt.encode(), message, hashlib.sha256).hexdigest()
