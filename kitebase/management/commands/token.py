"""`kitebase token`."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from approvals.models import User
from kitebase.models import Token


class Command(BaseCommand):
    help = "Prints a new API token, with the rights of that user."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        user = User.objects.filter(username=username, is_active=True).first()
        if user is None:
            raise CommandError(
                f"There is no active user named {username!r}. "
                "For the demo's accounts, set KITEBASE_DEMO=1."
            )
        self.stdout.write(Token.issue(user))
