"""`kitebase verify_audit`."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from approvals.audit.anchor import Anchor
from approvals.audit.verification import verify
from kitebase.management.progress import progress


def seal(written: str) -> Anchor:
    return Anchor.parse(written)


class Command(BaseCommand):
    help = "Checks that the audit log has not been tampered with, and names the place if it has."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--seal", type=seal, metavar="NUMBER:VALUE", help="One that an earlier run printed."
        )

    def handle(self, *, seal: Anchor | None, **options: Any) -> None:
        with progress("Verifying", self.stderr) as report:
            found = verify(kept=seal, progress=report)
        for fault in found.named:
            self.stdout.write(fault)
        if found.faults >= found.events > 0:
            self.stdout.write("If every event fails, check that the audit key is the desk's own.")
        if found.faults:
            raise CommandError(f"The audit log does not verify. {found}")
        self.stdout.write(f"The audit log verifies. {found}\nThe newest seal is {found.newest}")
