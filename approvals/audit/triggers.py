"""Has the database refuse every change to an event or a seal.

They are dropped for a migration and made again after it, since SQLite would lose them unsaid.
"""

from typing import Any

from django.db import connection

from approvals.models import AuditEvent, Seal

REFUSAL = "The audit log is append-only."
CHANGES = {"sqlite": ["UPDATE", "DELETE"], "postgresql": ["UPDATE", "DELETE", "TRUNCATE"]}
CREATE = {
    "sqlite": "CREATE TRIGGER IF NOT EXISTS {name} BEFORE {change} ON {table} "
    f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END",
    "postgresql": "CREATE OR REPLACE TRIGGER {name} BEFORE {change} ON {table} "
    "FOR EACH STATEMENT EXECUTE FUNCTION kitebase_append_only()",
}
DROP = {
    "sqlite": "DROP TRIGGER IF EXISTS {name}",
    "postgresql": "DROP TRIGGER IF EXISTS {name} ON {table}",
}
FUNCTION = f"""
    CREATE OR REPLACE FUNCTION kitebase_append_only() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$
"""


def create(**_: Any) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(FUNCTION)
    _for_each_trigger(CREATE[connection.vendor])


def drop(**_: Any) -> None:
    _for_each_trigger(DROP[connection.vendor])


def _for_each_trigger(statement: str) -> None:
    ours = {model._meta.db_table for model in (AuditEvent, Seal)}
    with connection.cursor() as cursor:
        for table in sorted(ours.intersection(connection.introspection.table_names(cursor))):
            for change in CHANGES[connection.vendor]:
                name = f"{table}_no_{change.lower()}"
                cursor.execute(statement.format(name=name, change=change, table=table))
