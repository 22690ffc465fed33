"""Makes sure that the database is ready before a command uses it."""

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

SECONDS_FOR_A_STATEMENT = 30


def expect_quick_answers() -> None:
    """For a server or a worker. A command's statement may rightly be long, as a migration's is."""
    connection.settings_dict["PATIENCE"] = SECONDS_FOR_A_STATEMENT
    connection.close()


def connect() -> None:
    try:
        if connection.vendor == "postgresql":
            # The pool would keep trying, and then report a timeout in place of the reason.
            with connection.wrap_database_errors:
                driver = connection.Database  # type: ignore[attr-defined]
                driver.connect(**connection.get_connection_params()).close()
        connection.ensure_connection()
    except DatabaseError as error:
        raise CommandError(f"The database can't be reached: {error}") from None


def ensure_ready(*, migrate: bool) -> None:
    # Commands that start together on an empty folder take turns, and only the first migrates.
    with FileLock(settings.HOME / "migrate.lock"):
        connect()
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if not migrate:
            raise CommandError("The database is not up to date. Run `kitebase migrate` first.")
        call_command("migrate", verbosity=0, interactive=False)
