"""`kitebase import_help`."""

from argparse import ArgumentParser

from kitebase.desk.imports.articles import import_help, web_address
from kitebase.desk.imports.models import Import
from kitebase.desk.imports.terminal import ImportCommand, checked


class Command(ImportCommand):
    help = (
        "Imports articles from Markdown, HTML or a helpdesk's JSON. Importing again updates them."
    )
    kind = Import.Kind.ARTICLES
    importer = staticmethod(import_help)

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--staff-only", action="store_true", help="Keep these articles from customers."
        )
        parser.add_argument(
            "--base-url",
            metavar="URL",
            default="",
            type=checked(lambda url: url and web_address(url)),
            help="Where customers can read the folder.",
        )
