"""`kitebase token`."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from approvals.models import User
from approvals.plumbing.errors import Refusal
from kitebase.models import Token


class Command(BaseCommand):
    help = "Prints a new API token, with the rights of that user, or for an agent of theirs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--agent",
            metavar="NAME",
            help="For an agent that runs elsewhere. It can propose for them, and decide nothing.",
        )

    def handle(self, *, username: str, agent: str | None, **options: Any) -> None:
        user = User.objects.filter(username=username, is_active=True).first()
        if user is None:
            raise CommandError(
                f"There is no active user named {username!r}. "
                "For the demo's accounts, set KITEBASE_DEMO=1."
            )
        try:
            self.stdout.write(Token.issue(user, agent=agent))
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
