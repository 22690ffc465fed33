"""`kitebase undo_import`."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from approvals.plumbing.errors import Refusal
from kitebase.desk.imports import undo
from kitebase.desk.imports.models import Import
from kitebase.desk.imports.report import printable


class Command(BaseCommand):
    help = "Takes back an import, apart from what people have worked on since."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "number", metavar="NUMBER", nargs="?", help="Without it, the imports are listed."
        )

    def handle(self, *, number: str | None, **options: Any) -> None:
        records = {str(record.pk): record for record in Import.objects.order_by("pk")}
        if number is None:
            self.stdout.write("\n".join(map(_listed, records.values())) or "There are no imports.")
        elif number in records:
            self._undo(records[number])
        else:
            raise CommandError(f"There is no import {number}. `kitebase undo_import` lists them.")

    def _undo(self, record: Import) -> None:
        try:
            undo.ask(record, by=None)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        undo.carry_out(record)
        for entry in record.what_stayed().iterator():
            self.stderr.write(printable(f"{entry.row} stays. {entry.get_kept_display()}"))
        self.stdout.write(f"Import {record.pk} is undone. {record.outcome_of_undoing()}")


def _listed(record: Import) -> str:
    at = f"{timezone.localtime(record.created_at):%Y-%m-%d %H:%M}"
    return f"{record.pk}  {at}  {record.outcome}{' Undone.' if record.undone_at else ''}"
