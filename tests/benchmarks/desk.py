"""A throw-away desk for a benchmark, on the server of TEST_DATABASE_URL or else on SQLite."""

import os
from contextlib import contextmanager
from statistics import median
from time import perf_counter

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.db import connection  # noqa: E402
from django.test import Client  # noqa: E402

from approvals.models import User  # noqa: E402
from kitebase.demo import history, sample  # noqa: E402


@contextmanager
def sample_desk():
    connection.settings_dict["TEST"]["NAME"] = (
        connection.settings_dict["TEST"]["NAME"] or "kitebase_benchmark"
    )
    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        sample.load()
        sample.apply_policy()
        history.load()
        yield
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)


def sql(statement, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)


def copy_rows(model, where, copies, **changed):
    """Insert rows again for each `n` in the range, with SQL in place of some columns."""
    columns = [field.column for field in model._meta.concrete_fields]
    names = ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(changed.get(column, f'"{column}"') for column in columns)
    table = model._meta.db_table
    sql(
        f"INSERT INTO {table} ({names}) SELECT {values} "
        f"FROM generate_series({copies.start}, {copies.stop - 1}) n, {table} WHERE {where}"
    )


def time_page(path, rounds=9):
    """The median, in seconds, after one visit to warm up."""
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username="admin"))
    times = []
    for _ in range(rounds + 1):
        began = perf_counter()
        assert client.get(path).status_code == 200
        times.append(perf_counter() - began)
    return median(times[1:])
