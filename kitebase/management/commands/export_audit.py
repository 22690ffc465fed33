"""`kitebase export_audit`."""

from argparse import ArgumentParser
from datetime import date
from typing import Any

from django.core.management import BaseCommand

from approvals.audit.export import export
from approvals.metrics.selection import EARLIEST, LATEST
from kitebase.management.progress import progress


def day(written: str) -> date:
    return min(max(date.fromisoformat(written), EARLIEST), LATEST)


class Command(BaseCommand):
    help = "Prints the audit log, an event a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=["jsonl", "csv"], default="jsonl", type=str.lower)
        parser.add_argument("--since", type=day, metavar="YYYY-MM-DD", help="The first day.")
        parser.add_argument("--until", type=day, metavar="YYYY-MM-DD", help="The last day.")

    def handle(
        self, *, format: str, since: date | None, until: date | None, **options: Any
    ) -> None:
        with progress("Exporting", self.stderr) as report:
            for line in export(as_csv=format == "csv", since=since, until=until, progress=report):
                self.stdout.write(line, ending="")
