"""Records the issue and the revocation of API tokens, by whichever page or command they come."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from approvals import audit
from approvals.audit import AuditAction, writer
from approvals.gate import outside_agents
from kitebase.models import Token


@receiver(post_save, sender=Token)
def issued(instance: Token, created: bool, **_: Any) -> None:
    if created:
        _record(AuditAction.TOKEN_ISSUED, instance)


@receiver(post_delete, sender=Token)
def revoked(instance: Token, **_: Any) -> None:
    _record(AuditAction.TOKEN_REVOKED, instance)
    if instance.agent:
        transaction.on_commit(partial(outside_agents.revoked, instance.pk), robust=True)


def _record(action: AuditAction, token: Token) -> None:
    detail = f"token {token.pk}" + (f", for the agent {token.agent}" if token.agent else "")
    audit.record(action, token.user, by=writer.actor.get(), detail=detail)
