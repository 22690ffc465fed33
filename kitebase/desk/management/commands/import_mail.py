"""`kitebase import_mail`."""

from argparse import ArgumentParser
from pathlib import Path

from kitebase.desk.imports.mail import import_mail
from kitebase.desk.imports.models import Import
from kitebase.desk.imports.terminal import ImportCommand


class Command(ImportCommand):
    help = "Imports mail as tickets. It starts no run, and importing again adds nothing twice."
    kind = Import.Kind.MAILS
    importer = staticmethod(import_mail)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", metavar="PATH", nargs="+", type=Path, help="An .eml or mbox file, or a folder."
        )
        # Each mail names its own encoding.
        parser.set_defaults(encoding="", dry_run=False)
