"""Records the issue and the revocation of API tokens, by whichever page or command they come."""

from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from approvals import audit
from approvals.audit import AuditAction, writer
from kitebase.models import Token


@receiver(post_save, sender=Token)
def issued(instance: Token, created: bool, **_: Any) -> None:
    if created:
        _record(AuditAction.TOKEN_ISSUED, instance)


@receiver(post_delete, sender=Token)
def revoked(instance: Token, **_: Any) -> None:
    _record(AuditAction.TOKEN_REVOKED, instance)


def _record(action: AuditAction, token: Token) -> None:
    audit.record(action, token.user, by=writer.actor.get(), detail=f"token {token.pk}")
