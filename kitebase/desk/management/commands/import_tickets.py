"""`kitebase import_tickets`."""

from argparse import ArgumentParser

from kitebase.desk.imports.models import Import
from kitebase.desk.imports.readers.columns import TICKETS
from kitebase.desk.imports.readers.dates import Order
from kitebase.desk.imports.readers.statuses import MEANINGS, read_meaning
from kitebase.desk.imports.terminal import ImportCommand, checked
from kitebase.desk.imports.tickets import import_tickets


class Command(ImportCommand):
    help = "Imports tickets from CSV, from Zendesk's or Freshdesk's JSON, or from export_tickets."
    kind = Import.Kind.TICKETS
    importer = staticmethod(import_tickets)
    layout = TICKETS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--status",
            metavar="WORD=STATUS",
            dest="statuses",
            action="append",
            type=checked(read_meaning),
            default=[],
            help=f"Read that status as one of {', '.join(MEANINGS)}.",
        )
        parser.add_argument(
            "--descriptions-as-notes",
            action="store_true",
            help="A CSV file's descriptions may be the team's words, so make them internal notes.",
        )
        orders = parser.add_mutually_exclusive_group()
        for flag, order, example in [
            ("--day-first", Order.DAY_FIRST, "1 February"),
            ("--month-first", Order.MONTH_FIRST, "2 January"),
        ]:
            orders.add_argument(
                flag,
                dest="order",
                action="store_const",
                const=order,
                help=f"Read 01/02/2024 as {example}.",
            )
