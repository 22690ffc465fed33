"""`kitebase import_orders`."""

from argparse import ArgumentParser

from kitebase.desk.imports.models import Import
from kitebase.desk.imports.orders import ORDERS, import_orders
from kitebase.desk.imports.readers.amounts import Mark
from kitebase.desk.imports.terminal import ImportCommand


class Command(ImportCommand):
    help = "Imports orders from CSV files with order_id, customer_email, total and currency."
    kind = Import.Kind.ORDERS
    importer = staticmethod(import_orders)
    layout = ORDERS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        marks = parser.add_mutually_exclusive_group()
        for mark, example in {Mark.POINT: "1,234.50", Mark.COMMA: "1.234,50"}.items():
            marks.add_argument(
                f"--decimal-{mark.name.lower()}",
                dest="mark",
                action="store_const",
                const=mark,
                help=f"Amounts are written like {example}.",
            )
