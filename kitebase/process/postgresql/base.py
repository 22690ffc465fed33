"""Django's PostgreSQL backend, made to get over a server that restarts or stops answering."""

from typing import Any

import psycopg
from django.db.backends.postgresql import base

SECONDS_FOR_A_CHECK = 3


class Connection(psycopg.Connection[Any]):
    """The deadline is kept here, since a server that has frozen applies none of its own."""

    patience: float | None = None

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, self.patience if timeout is None else timeout)
        except psycopg.OperationalError as error:
            if self.pgconn.transaction_status != psycopg.pq.TransactionStatus.ACTIVE:
                raise
            # Its answer is still to come, so it is of no more use.
            self.pgconn.finish()
            raise psycopg.OperationalError(f"The database did not answer: {error}") from None


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, settings_dict: dict[str, Any], *more: Any, **options: Any) -> None:
        super().__init__(settings_dict, *more, **options)
        if isinstance(pool := settings_dict["OPTIONS"].get("pool"), dict):
            pool.setdefault("connection_class", Connection)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """One dead connection condemns the rest.

        The pool's own check finds them one by one, and waits twice as long after each.
        """
        connection = super().get_new_connection(conn_params)
        if self.pool is None:
            return connection
        try:
            connection.patience = SECONDS_FOR_A_CHECK
            self.pool.check_connection(connection)
        except psycopg.OperationalError:
            self.pool.drain()
            self.pool.putconn(connection)
            connection = super().get_new_connection(conn_params)
        connection.patience = self.settings_dict.get("PATIENCE")
        return connection
