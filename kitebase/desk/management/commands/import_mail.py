"""`kitebase import_mail`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from kitebase.desk.imports.terminal import reporting
from kitebase.desk.mail.archives import import_mail


class Command(BaseCommand):
    help = "Imports mail as tickets. It starts no run, and importing again adds nothing twice."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", metavar="PATH", nargs="+", type=Path, help="An .eml or mbox file, or a folder."
        )

    def handle(self, *, paths: list[Path], **options: Any) -> None:
        with reporting(self, "Mails") as report:
            import_mail(paths, report)
