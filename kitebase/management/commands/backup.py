"""`kitebase backup`."""

import shutil
import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from approvals import audit
from approvals.audit import AuditAction
from kitebase.desk.models import Connection
from kitebase.models import Issuer


class Command(BaseCommand):
    help = "Copies the desk, while it runs, into a new folder that can serve as its data folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="FOLDER", type=Path, help="It must not exist yet.")

    def handle(self, *, folder: Path, **options: Any) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True)
            audit.record(AuditAction.EXPORT_BACKUP, None)
            _copy(folder)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"The backup failed: {error}") from None
        self.stdout.write(f"The backup is in {folder}.")
        if connection.vendor != "sqlite":
            self.stdout.write("It lacks the database: run pg_dump next.")
        if Connection.objects.exists() or Issuer.objects.exists():
            self.stdout.write("It lacks the key to the stored secrets, which is best kept apart.")


def _copy(folder: Path) -> None:
    # The seal goes first, so that the copy of the log reaches at least as far.
    files = {"newest_seal": settings.AUDIT_ANCHOR, "secret_key": settings.HOME / "secret_key"}
    for name, path in files.items():
        if path.exists():
            shutil.copy(path, folder / name)
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(folder / "kitebase.sqlite3")) as copy:
            connection.connection.backup(copy)
    if (mail := settings.HOME / "mail").exists():
        shutil.copytree(mail, folder / "mail")
