"""`kitebase import_help`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from approvals.errors import Invalid
from kitebase.desk.imports.articles import import_help, web_address
from kitebase.desk.imports.report import Report


class Command(BaseCommand):
    help = "Imports help articles from Markdown or HTML. Importing again updates them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="A folder or file.")
        parser.add_argument(
            "--staff-only", action="store_true", help="Keep these articles from customers."
        )
        parser.add_argument(
            "--base-url", metavar="URL", default="", help="Where customers can read the folder."
        )

    def handle(self, *, paths: list[Path], staff_only: bool, base_url: str, **options: Any) -> None:
        try:
            base_url = base_url and web_address(base_url)
        except Invalid as error:
            raise CommandError(f"--base-url: {error}") from None
        report = Report(self.stderr)
        for path in paths:
            import_help(path, staff_only=staff_only, base_url=base_url, report=report)
        self.stdout.write(f"Articles: {report.summary()}.")
        report.fail_if_incomplete()
