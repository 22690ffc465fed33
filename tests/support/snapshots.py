"""Makes a database's first rows once, and copies them into it for each later test."""

from itertools import chain

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction

_made = {}


def fill(load):
    """Leave the empty database as `load()` does, in a fraction of the time."""
    if load in _made:
        _insert(_made[load])
    else:
        empty = [model for model in apps.get_models(True) if not model._base_manager.exists()]
        load()
        _made[load] = {model: rows for model in empty if (rows := _rows(model))}


def _table_and_columns(model):
    quote = connection.ops.quote_name
    columns = [quote(field.column) for field in model._meta.local_concrete_fields]
    return quote(model._meta.db_table), ", ".join(columns)


def _rows(model):
    table, columns = _table_and_columns(model)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {table} ORDER BY 1")
        return cursor.fetchall()


@transaction.atomic
def _insert(tables):
    with connection.cursor() as cursor:
        for model, rows in tables.items():
            table, columns = _table_and_columns(model)
            places = ", ".join([f"({', '.join(['%s'] * len(rows[0]))})"] * len(rows))
            cursor.execute(f"INSERT INTO {table} ({columns}) VALUES {places}", [*chain(*rows)])
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables)):
            cursor.execute(statement)
