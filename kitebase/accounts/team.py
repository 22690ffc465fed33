"""Every change that an admin makes to the team."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from approvals.models import User
from approvals.plumbing.errors import Invalid, NoAuthority
from approvals.policy.terms import Role


def add(*, by: User, username: str, email: str, role: str) -> User:
    """With no password: they choose their own, by a link."""
    with _as_admin(by):
        if User.objects.filter(username__iexact=username).exists():
            raise Invalid(f"There is already an account named {username}. Open it in the list.")
        _check_address(email, None)
        return User.objects.create_user(username, email, role=role)


def change(
    user: User, *, by: User, email: str, role: str, takes_tickets: bool, is_active: bool
) -> None:
    with _as_admin(by):
        if user == by and not (is_active and role == Role.ADMIN):
            raise Invalid(
                "Ask another admin to do this, so that the desk is never left without one."
            )
        user = User.objects.select_for_update(no_key=True).get(pk=user.pk)
        if email.lower() != user.email.lower():
            _check_address(email, user)
        user.email, user.role = email, role
        user.takes_tickets, user.is_active = takes_tickets, is_active
        user.save()


@contextmanager
def _as_admin(by: User) -> Iterator[None]:
    """Admins take turns, or two could demote each other at once."""
    with transaction.atomic():
        admins = User.objects.filter(role=Role.ADMIN, is_active=True).order_by("pk")
        if by not in admins.select_for_update(no_key=True):
            raise NoAuthority("Only an admin can change the team.")
        yield


def _check_address(email: str, owner: User | None) -> None:
    others = User.objects.exclude(pk=owner.pk) if owner else User.objects.all()
    if email and (other := others.filter(email__iexact=email).first()):
        raise Invalid(f"{other} already has that address.")
