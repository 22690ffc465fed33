"""Makes sure that the database is ready before a command uses it."""

from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor


def ensure_ready(*, migrate: bool) -> None:
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise CommandError(f"The database can't be reached: {error}") from None
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if not migrate:
        raise CommandError("The database is not up to date. Run `kitebase migrate` first.")
    call_command("migrate", verbosity=0, interactive=False)
