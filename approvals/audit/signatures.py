"""What the audit key signs. Stored logs rest on these forms, so neither may ever change."""

import hmac
import json
from datetime import UTC
from operator import attrgetter

from django.conf import settings

from approvals.models import AuditEvent

SIGNED = (
    *("action", "actor_id", "account_id", "mandate_id", "proposal_id", "decision_id"),
    *("incident_id", "verdict", "cause", "rule", "policy_version", "detail", "digest"),
)
_signed_columns = attrgetter(*SIGNED)


def of_event(event: AuditEvent) -> str:
    at = event.at.astimezone(UTC).isoformat(timespec="microseconds")
    return json.dumps(["event", event.nonce.hex, at, *_signed_columns(event)])


def of_seal(number: int, previous: str, event: AuditEvent, signed: str = "") -> str:
    """`signed` is `of_event(event)`, for a caller that has it already."""
    signed = signed or of_event(event)
    return json.dumps(["seal", number, previous, event.pk, signed, event.signature])


def sign(message: str, key: str = "") -> str:
    return hmac.digest((key or settings.AUDIT_KEYS[0]).encode(), message.encode(), "sha256").hex()


def is_signed(message: str, signature: str) -> bool:
    return any(sign(message, key) == signature for key in settings.AUDIT_KEYS)


def is_genuine(event: AuditEvent) -> bool:
    return is_signed(of_event(event), event.signature)
