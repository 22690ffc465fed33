"""The desk of one part of the benchmark. Its database and Redis come from the environment."""

import json
import os
import re
from math import ceil
from pathlib import Path
from statistics import median
from time import perf_counter

import django

if not os.environ.get("KITEBASE_HOME"):
    raise SystemExit("This overwrites a desk. Name an empty folder in KITEBASE_HOME.")
os.environ["DJANGO_SETTINGS_MODULE"] = "kitebase.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection  # noqa: E402
from django.test import Client  # noqa: E402

from approvals.models import Batch, Mandate, Proposal, Tally, User  # noqa: E402
from kitebase.demo import sample  # noqa: E402
from tests.support.desk import KITEBASE, Desk  # noqa: E402

TICKS = os.sysconf("SC_CLK_TCK")


def load_sample():
    call_command("migrate", verbosity=0)
    sample.load()
    sample.apply_policy()
    return User.objects.get(username="sam")


def processes(**env):
    """For real `serve` and `worker` processes on the same desk."""
    shared = {name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL")}
    # This may be a release's code, which is not the installed one.
    return Desk(settings.HOME, command=KITEBASE, PYTHONPATH=str(Path.cwd()), **shared, **env)


def report(**figures):
    print(f"FIGURES {json.dumps(figures)}", flush=True)


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def use_database(name):
    connection.close()
    connection.close_pool()
    connection.settings_dict["NAME"] = name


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


def copy_history(part, seeds, copies, tickets=1):
    """Copy the demo's history into slices of the past year, and add a read to each call."""

    def moved(column):
        return f"{column} + n * {2 * seeds}"

    def slice_of_year(key):
        return f"now() - (n - 1 + {key}::float / {seeds}) * interval '{365 / copies} days'"

    at, first = slice_of_year("id"), f"id <= {seeds}"
    subject = f"'KITE-' || (1000 + (id + n * {seeds}) % {tickets})"
    copy_rows(Mandate, first, part, id=moved("id"), created_at=at, subject=subject)
    copy_rows(Batch, first, part, id=moved("id"), mandate_id=moved("mandate_id"))
    links = {name: moved(name) for name in ("mandate_id", "batch_id")} | {"created_at": at}
    copy_rows(Proposal, first, part, id=moved("id"), **links)
    read = {"call_id": "'read'", "tool": "'get_ticket'", "risk": "'read'", "verdict": "'run'"}
    read |= {"status": "'done'", "ending": "''", "decided_at": "NULL"}
    copy_rows(Proposal, first, part, id=moved(f"id + {seeds}"), **links, **read)
    keys = {name: moved(name) for name in ("proposal_id", "mandate_id")}
    copy_rows(Tally, f"proposal_id <= {seeds}", part, at=slice_of_year("proposal_id"), **keys)


def browser_of(username):
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username=username))
    return client


def session_of(username):
    return browser_of(username).cookies[settings.SESSION_COOKIE_NAME].value


def milliseconds(action, rounds=15):
    """The median, after once to warm up."""
    times = []
    for _ in range(rounds + 1):
        began = perf_counter()
        action()
        times.append(perf_counter() - began)
    return median(times[1:]) * 1_000


def p95(values):
    return sorted(values)[ceil(len(values) * 0.95) - 1]


def visit(client, path):
    assert client.get(path).status_code == 200, path


def processor_seconds(*pids):
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(user) + int(system) for user, system in (s[11:13] for s in stats)) / TICKS


def memory_of(pid, measure):
    """In MiB. `measure` is VmRSS or VmHWM; an exited process has neither."""
    found = re.search(rf"{measure}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1_024 if found else 0
