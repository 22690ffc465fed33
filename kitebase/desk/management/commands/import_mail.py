"""`kitebase import_mail`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from kitebase.desk.imports.report import Report
from kitebase.desk.mail.archives import import_mail


class Command(BaseCommand):
    help = "Imports mail as tickets. It starts no run, and importing again adds nothing twice."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", metavar="PATH", nargs="+", type=Path, help="An .eml or mbox file, or a folder."
        )

    def handle(self, *, paths: list[Path], **options: Any) -> None:
        report = Report(self.stderr)
        import_mail(paths, report)
        self.stdout.write(f"Mails: {report.summary()}.")
        report.fail_if_incomplete()
