"""Ends all that an account had open, by whichever page or command it is deactivated."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db.models.signals import pre_save
from django.dispatch import receiver

from approvals.gate.sweep import void_approvals
from approvals.models import User
from approvals.plumbing import pushes
from kitebase.accounts import passwords
from kitebase.models import Token


@receiver(pre_save, sender=User)
def end(instance: User, update_fields: frozenset[str] | None, **_: Any) -> None:
    """On the way back too, since Kitebase 0.1.0 only put these out of use."""
    is_saved = update_fields is None or "is_active" in update_fields
    if not (is_saved and User.objects.filter(pk=instance.pk, is_active=not instance.is_active)):
        return
    Token.objects.filter(user=instance).delete()
    passwords.end_links(instance)
    end_sessions(instance)
    if instance.is_active:
        void_approvals(instance)


def end_sessions(user: User) -> None:
    for session in Session.objects.iterator():
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
    pushes.recheck_sockets(user.pk)
