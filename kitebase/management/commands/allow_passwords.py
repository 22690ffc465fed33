"""`kitebase allow_passwords`."""

from argparse import ArgumentParser
from typing import Any

from axes.utils import reset as lift_lockout
from django.core.management import BaseCommand, CommandError

from approvals.models import User
from kitebase.accounts import passwords, sso


class Command(BaseCommand):
    help = "Turns passwords back on, for when single sign-on lets no one in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", help="Also print a link that sets theirs.")

    def handle(self, *, username: str | None, **options: Any) -> None:
        user = User.objects.filter(username=username or "", is_active=True).first()
        if username and user is None:
            raise CommandError(f"There is no active user named {username!r}.")
        sso.turn_passwords_on(by=None)
        self.stdout.write("Passwords are on.")
        if user:
            lift_lockout(username=user.username)
            self.stdout.write(f"This sets that of {user}, once: {passwords.link_for(user)}")
