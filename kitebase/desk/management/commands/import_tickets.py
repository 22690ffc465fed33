"""`kitebase import_tickets`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from kitebase.desk.imports.dates import Order
from kitebase.desk.imports.report import Report
from kitebase.desk.imports.tickets import import_tickets


class Command(BaseCommand):
    help = "Imports tickets from CSV files. Importing again changes nothing, and no mail is sent."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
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

    def handle(self, *, files: list[Path], order: Order | None, **options: Any) -> None:
        report = Report(self.stderr)
        for file in files:
            import_tickets(file, order=order, report=report)
        self.stdout.write(f"Tickets: {report.summary()}.")
        report.fail_if_incomplete()
