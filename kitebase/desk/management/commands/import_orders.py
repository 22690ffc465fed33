"""`kitebase import_orders`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from kitebase.desk.imports.amounts import Mark
from kitebase.desk.imports.orders import import_orders
from kitebase.desk.imports.report import Report


class Command(BaseCommand):
    help = "Imports orders from CSV files with order_id, customer_email, total and currency."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
        marks = parser.add_mutually_exclusive_group()
        for mark, example in {Mark.POINT: "1,234.50", Mark.COMMA: "1.234,50"}.items():
            marks.add_argument(
                f"--decimal-{mark.name.lower()}",
                dest="mark",
                action="store_const",
                const=mark,
                help=f"Amounts are written like {example}.",
            )

    def handle(self, *, files: list[Path], mark: Mark | None, **options: Any) -> None:
        report = Report(self.stderr)
        for file in files:
            import_orders(file, mark=mark, report=report)
        self.stdout.write(f"Orders: {report.summary()}.")
        report.fail_if_incomplete()
