"""`kitebase policy`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from approvals import amendments, policies
from approvals.errors import Refusal
from approvals.models import User
from kitebase.desk.imports.files import read_text


class Command(BaseCommand):
    help = "Shows the policy in force, checks a policy file, or puts one in force."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        show = actions.add_parser("show", help="Print the policy as a file.")
        show.add_argument("number", nargs="?", type=int, help="An earlier version.")
        check = actions.add_parser("check", help="Name each fault in a file, and change nothing.")
        apply = actions.add_parser("apply", help="Put a file in force as a new version.")
        for action in (check, apply):
            action.add_argument("file", metavar="FILE", type=Path)
        apply.add_argument("--reason", help="Why, for the history.")
        apply.add_argument("--by", metavar="USERNAME", help="The admin to record as its author.")

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "show":
            self._show(options["number"])
            return
        file: Path = options["file"]
        try:
            source = read_text(file, megabytes=1)
            rules = len(amendments.check(source).rules)
            if action == "check":
                self.stdout.write(f"{file} is a valid policy. Rules: {rules}.")
            else:
                self._apply(
                    source, options["by"], options["reason"] or f"Applied from {file.name}."
                )
        except Refusal as refusal:
            raise CommandError(f"{file} was refused, and nothing has changed.\n{refusal}") from None

    def _show(self, number: int | None) -> None:
        version = policies.current_version() if number is None else policies.version(number)
        if version is None:
            raise CommandError(f"There is no version {number}.")
        self.stdout.write(version.source)

    def _apply(self, source: str, username: str | None, reason: str) -> None:
        author = User.objects.filter(username=username).first() if username else None
        if username and author is None:
            raise CommandError(f"There is no user named {username!r}.")
        before = policies.current_version().number
        version = amendments.apply(source, by=author, reason=reason)
        already = "already " if version.number == before else ""
        self.stdout.write(f"Version {version.number} is {already}in force.")
