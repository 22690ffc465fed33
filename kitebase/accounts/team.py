"""Every change that an admin makes to the team."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction

from approvals.models import User
from approvals.plumbing.errors import Invalid, NoAuthority


def add(*, by: User, username: str, email: str, role: str) -> User:
    """With no password: they choose their own, by a link."""
    with _as_admin(by):
        return User.objects.create_user(username, email, role=role)


def change(
    user: User, *, by: User, email: str, role: str, takes_tickets: bool, is_active: bool
) -> None:
    with _as_admin(by):
        user = User.objects.select_for_update(no_key=True).get(pk=user.pk)
        user.email, user.role, user.changed_by = email, role, by
        user.takes_tickets, user.is_active = takes_tickets, is_active
        user.save()


@contextmanager
def _as_admin(by: User) -> Iterator[None]:
    """The rules themselves are the model's, so that Django admin and the commands meet them too."""
    with transaction.atomic():
        if by not in User.objects.lock_admins():
            raise NoAuthority("Only an admin can change the team.")
        try:
            yield
        except ValidationError as error:
            raise Invalid(" ".join(error.messages)) from None
