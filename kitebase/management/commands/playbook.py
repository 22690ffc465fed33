"""`kitebase playbook`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from approvals.models import User
from approvals.plumbing.errors import Invalid, Refusal
from kitebase.desk.imports.files import read_text
from kitebase.desk.teaching import playbook
from kitebase.desk.teaching.outline import made_public, split

ALL_PUBLIC = "It has no heading “Staff only”, so customers may be told all of it."


class Command(BaseCommand):
    help = "Shows the playbook, or puts a Markdown file in force as its next version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        show = actions.add_parser("show", help="Print the playbook.")
        show.add_argument("number", nargs="?", type=int, help="An earlier version.")
        apply = actions.add_parser("apply", help="Put a file in force as a new version.")
        apply.add_argument("file", metavar="FILE", type=Path)
        apply.add_argument("--reason", help="Why, for the history.")
        apply.add_argument("--by", metavar="USERNAME", help="The manager to record as its author.")

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "show":
            self._show(options["number"])
            return
        file: Path = options["file"]
        try:
            self._apply(file, options["by"], options["reason"] or f"Applied from {file.name}.")
        except Refusal as refusal:
            raise CommandError(f"{file} was refused, and nothing has changed.\n{refusal}") from None

    def _show(self, number: int | None) -> None:
        version = playbook.current() if number is None else playbook.version(number)
        if version is None:
            raise CommandError(f"There is no version {number}.")
        self.stdout.write(version.text)

    def _apply(self, file: Path, username: str | None, reason: str) -> None:
        author = User.objects.filter(username=username).first() if username else None
        if username and author is None:
            raise Invalid(f"There is no user named {username!r}.")
        before = playbook.current()
        version = playbook.apply(read_text(file, megabytes=1), by=author, reason=reason)
        already = "already " if version.number == before.number else ""
        self.stdout.write(f"Version {version.number} is {already}in force.")
        if not split(version.text)[1]:
            self.stdout.write(ALL_PUBLIC)
        for line in made_public(before.text, version.text):
            self.stdout.write(f"This was for staff only, and customers may now be told it: {line}")
