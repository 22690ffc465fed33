"""Records sign-ins and changes to accounts, by whichever page or command they come."""

from typing import Any

from django.contrib.auth import user_logged_in, user_logged_out, user_login_failed
from django.db.models.signals import post_save, pre_save
from django.dispatch import receiver

from approvals import audit
from approvals.audit import writer
from approvals.audit.actions import AuditAction
from approvals.models import User
from approvals.plumbing.text import clean

WATCHED = ("role", "is_active", "username", "email", "password")


@receiver(user_logged_in)
def signed_in(user: User, **_: Any) -> None:
    audit.record(AuditAction.ACCOUNT_SIGNED_IN, user, by=user)


@receiver(user_logged_out)
def signed_out(user: User | None, **_: Any) -> None:
    if user:
        audit.record(AuditAction.ACCOUNT_SIGNED_OUT, user, by=user)


@receiver(user_login_failed)
def refused(credentials: dict[str, Any], **_: Any) -> None:
    """A name that is no one's is left out: it may be a password, typed in the wrong field."""
    name = clean(str(credentials.get("username", "")))
    if user := User.objects.filter(username=name).first():
        audit.record(AuditAction.ACCOUNT_SIGN_IN_FAILED, user)


@receiver(pre_save, sender=User)
def changing(instance: User, update_fields: frozenset[str] | None, **_: Any) -> None:
    watched = [name for name in WATCHED if update_fields is None or name in update_fields]
    stored = User.objects.filter(pk=instance.pk).values(*watched).first() if watched else None
    for name, old in (stored or {}).items():
        if (new := getattr(instance, name)) != old:
            action, detail = _change(name, old, new)
            audit.record(action, instance, by=writer.actor.get(), detail=detail)


@receiver(post_save, sender=User)
def created(instance: User, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:
        audit.record(
            AuditAction.ACCOUNT_CREATED, instance, by=writer.actor.get(), detail=str(instance.role)
        )


def _change(name: str, old: object, new: object) -> tuple[AuditAction, str]:
    if name == "is_active":
        return AuditAction.ACCOUNT_ACTIVATED if new else AuditAction.ACCOUNT_DEACTIVATED, ""
    detail = f"{old} → {new}" if name in ("role", "username") else ""
    return AuditAction(f"account.{name}_changed"), detail
