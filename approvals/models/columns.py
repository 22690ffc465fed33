"""The columns of a proposal that the gate writes, so that their names and types are checked."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID


class Columns(TypedDict, total=False):
    """Its status is not among them: only a move changes that."""

    # Its verdict
    risk: str
    verdict: str
    cause: str
    verdict_reason: str
    rule: str
    policy_version: int
    facts: Mapping[str, object]
    findings: list[dict[str, Any]]
    overridden: list[str]
    basis: Mapping[str, str]

    # What evidence and replay go by
    first_case: Mapping[str, object]
    kind: str
    topic: str
    routine: bool

    # Its card
    arguments: Mapping[str, object]
    shown: Mapping[str, object]
    digest: str
    edits: int
    approvers: str
    approvals_needed: int
    holder_id: int | None
    in_queue: bool
    escalates_at: datetime
    escalated: bool
    expires_at: datetime
    ending: str
    decided_at: datetime | None
    held_until: datetime | None

    # Its effect
    status_reason: str
    started_at: datetime
    awaited_since: datetime | None
    due_at: datetime | None
    lease: UUID | None
    attempts: int
    in_doubt: bool
    result: object
    finished_at: datetime
