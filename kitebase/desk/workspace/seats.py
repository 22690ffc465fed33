"""Who has which ticket open, so that Next gives two people different ones. It bars no one."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from approvals.models import User
from kitebase.desk.models import Seat

HELD_FOR = timedelta(seconds=60)
"""A page that is in view renews it with its heartbeat."""


def of_others(user: User) -> set[str]:
    held = Seat.objects.filter(until__gt=timezone.now()).exclude(user=user)
    return set(held.values_list("subject", flat=True))


def keep(subject: str, user: User) -> None:
    """For a page that is catching up, whose reader may have moved on since it asked."""
    elsewhere = Seat.objects.filter(user=user, until__gt=timezone.now()).exclude(subject=subject)
    if not elsewhere.exists():
        take(subject, user)


def take(subject: str, user: User) -> bool:
    """Each person has one. Gives whether this one is now theirs."""
    now = timezone.now()
    # Most calls only read, since on SQLite a write waits for every other.
    held = Seat.objects.filter(subject=subject, until__gt=now).first()
    if held and held.user_id == user.pk and held.until > now + HELD_FOR / 2:
        return True
    if held and held.user_id != user.pk:
        if (theirs := Seat.objects.filter(user=user)).exists():
            theirs.delete()
        return False
    with transaction.atomic():
        Seat.objects.filter(Q(user=user) | Q(subject=subject, until__lte=now)).delete()
        wanted = {"user": user, "until": now + HELD_FOR}
        return Seat.objects.get_or_create(subject=subject, defaults=wanted)[0].user_id == user.pk
