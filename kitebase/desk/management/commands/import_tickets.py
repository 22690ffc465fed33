"""`kitebase import_tickets`."""

from argparse import ArgumentParser

from kitebase.desk.imports.readers.columns import TICKETS
from kitebase.desk.imports.readers.dates import Order
from kitebase.desk.imports.terminal import ImportCommand
from kitebase.desk.imports.tickets import import_tickets


class Command(ImportCommand):
    help = "Imports tickets from CSV, from Zendesk's or Freshdesk's JSON, or from export_tickets."
    things = "Tickets"
    importer = staticmethod(import_tickets)
    layout = TICKETS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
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
