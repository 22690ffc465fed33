"""Checks a new policy against the registered tools, and puts it in force."""

import re
from collections.abc import Mapping
from datetime import timedelta
from decimal import Decimal
from enum import StrEnum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from django.db import IntegrityError, transaction
from pydantic.fields import FieldInfo

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.sweep import look_again
from approvals.models import PolicyVersion, Proposal, User
from approvals.models.active_policy import current_version, policy_of
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.plumbing.text import accept, clean
from approvals.policy import source as reading
from approvals.policy.conditions import Kind, Name
from approvals.policy.document import Policy
from approvals.policy.terms import Role
from approvals.tools import RunFacts, Tool, declared, registered, suppliers

MAX_REASON = 500
LONG_WEEKEND = timedelta(days=4)
KINDS = {
    int: Kind.NUMBER,
    float: Kind.NUMBER,
    Decimal: Kind.NUMBER,
    str: Kind.TEXT,
    bool: Kind.YES_OR_NO,
}


def vocabulary() -> reading.Vocabulary:
    return _vocabulary_of(registered())


def check(source: str) -> Policy:
    try:
        return reading.check(tidy(source), _vocabulary_of(declared()), _served())
    except reading.PolicyError as error:
        raise Invalid(clean(str(error))) from None


def require_admin(user: User) -> None:
    if not user.has_role(Role.ADMIN):
        raise NoAuthority("Only an admin can change the policy.")


def apply(
    source: str, *, by: User | None, reason: str, after: int | None = None, evidence: str = ""
) -> PolicyVersion:
    """`by` is None on the command line. `after` is the version that the author was looking at."""
    if by:
        require_admin(by)
    policy, current = check(source), current_version()
    overtaken = Conflict("Someone changed the policy meanwhile. Look at the differences again.")
    if after not in (None, current.number):
        raise overtaken
    if tidy(source) == current.source:
        return current
    reason = accept(reason, name="reason", limit=MAX_REASON)
    try:
        with transaction.atomic():
            new = PolicyVersion.objects.create(
                number=current.number + 1,
                source=tidy(source),
                author=by,
                reason=reason,
                evidence=evidence,
            )
            audit.record(AuditAction.POLICY_APPLIED, None, by=by, policy_version=new.number)
            look_again(
                Proposal.objects.filter(tool__in=_affected(policy_of(current.source), policy))
            )
            pushes.refresh_pages(pushes.Topic.EVERYTHING)
    except IntegrityError:
        raise overtaken from None
    return new


def with_lasting_drafts(source: str) -> str | None:
    """For a policy that doesn't say how long drafts last, and would lose them over a weekend."""
    policy = policy_of(source)
    if policy.drafts_expire_after or policy.expires_after >= LONG_WEEKEND:
        return None
    opening = re.match(r"(\s*#.*\n|\s*(format|expires_after)\s*=.*\n)*", source)
    end = opening.end() if opening else 0
    return f'{source[:end]}drafts_expire_after = "{LONG_WEEKEND.days}d"\n{source[end:]}'


def tidy(source: str) -> str:
    return clean(source).removeprefix("\ufeff").rstrip() + "\n"


def _affected(old: Policy, new: Policy) -> list[str]:
    def terms(policy: Policy, tool: str) -> object:
        return policy.rules_for(tool), policy.tools.get(tool), policy.currency, policy.outgoing

    return [
        name
        for name, tool in registered(old).items()
        if any(terms(old, each) != terms(new, each) for each in tool.governed_as())
    ]


def _vocabulary_of(tools: Mapping[str, type[Tool[Any]]]) -> reading.Vocabulary:
    return {
        name: _names(
            tool.arguments.testable_fields(), tool.facts_model.model_fields, RunFacts.model_fields
        )
        for name, tool in sorted(tools.items())
    }


def _served() -> reading.Served:
    return reading.Served(
        arguments={
            name: _names(arguments.testable_fields())
            for supplier in suppliers
            for name, arguments in supplier.candidates().items()
        },
        facts=_names(RunFacts.model_fields),
        unheard=[server for supplier in suppliers for server in supplier.unheard()],
    )


def _names(*models: Mapping[str, FieldInfo]) -> dict[str, Name]:
    return {
        name: _name(field.annotation, field.description or "")
        for fields in models
        for name, field in fields.items()
    }


def _name(annotation: Any, description: str) -> Name:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated or (origin in (Union, UnionType) and parts[1:] == (NoneType,)):
        return _name(parts[0], description)
    if origin is Literal and all(isinstance(part, str) for part in parts):
        return Name(Kind.TEXT, description, parts)
    if isinstance(annotation, type) and issubclass(annotation, StrEnum):
        return Name(Kind.TEXT, description, tuple(map(str, annotation)))
    return Name(KINDS.get(annotation, Kind.OTHER), description)
