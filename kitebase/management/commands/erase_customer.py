"""`kitebase erase_customer`."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from approvals.plumbing.errors import Refusal
from kitebase.desk.erasure.holdings import holdings
from kitebase.desk.erasure.removal import erase


class Command(BaseCommand):
    help = "Erases a customer's words and details for good. Without --yes, it says what would go."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email", metavar="EMAIL")
        parser.add_argument("--yes", action="store_true", help="Erase it. This can't be undone.")

    def handle(self, *, email: str, yes: bool, **options: Any) -> None:
        try:
            held = holdings(email)
            counts, listed, files = held.counts(), held.tickets_to_read(), held.copies.files
            lessons = [f"{each} ({each.outcome or 'deleted'})" for each in held.lessons()]
            if yes:
                erase(email, by=None)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        if not any(counts.values()):
            raise CommandError(f"Nothing is stored under {held.email}.")
        lines = [f"{what}: {count:,}" for what, count in counts.items()]
        lines += [f"{fate}: {', '.join(map(str, tickets))}" for fate, tickets in listed.items()]
        if files:
            lines.append(f"Files that go from those: {', '.join(map(ascii, files.values()))}")
        if lessons:
            lines.append(f"Lessons drawn from their tickets, which stay: {', '.join(lessons)}")
        if warning := held.warning():
            lines.append(warning)
        lines.append("Erased." if yes else "Nothing was erased. Add --yes to erase all that.")
        self.stdout.write("\n".join(lines))
