"""`make bench`: each part on a desk of its own, then a table, and last a line of JSON."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, redirect_stdout
from functools import cache
from io import StringIO
from tempfile import TemporaryDirectory

from tests.benchmarks import cycles
from tests.drill.postgres import Postgres
from tests.environment import OURS
from tests.support.services import Redis, fresh_database

USUAL = ["cycles", "pushes", "pages", "paused", "throughput", "growth", "search"]
TARGETS = {
    "cycle_sqlite": 1.0,
    "cycle_postgres": 1.3,
    "push_vs_floor": 1.5,
    "pages_10x": 1.5,
    "paused_10x": 1.2,
    "dashboard_10x": 2.0,
    "growth_10x": 12,
    "small_mail_vs_plain": 2,
    "search_100x_sqlite_keywords": 3,
    "search_100x_sqlite_meaning": 3,
    "search_100x_postgresql_keywords": 3,
    "search_100x_postgresql_meaning": 3,
}
CLEAN = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
CLEAN["KITEBASE_SEARCH_MODEL"] = "off"


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=")
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(USUAL)}, audit and reports.")
    figures = {}
    with ExitStack() as servers:
        postgres = cache(lambda: servers.enter_context(Postgres(durable=True)).url)
        for part in parser.parse_args().parts or USUAL:
            print(f"Measuring {part}…", file=sys.stderr)
            with ExitStack() as stack:
                figures |= measure(part, postgres, stack)
    for key, value in rounded(figures).items():
        target = TARGETS.get(key)
        verdict = (
            f"  at most {target}: {'met' if figures[key] <= target else 'MISSED'}" if target else ""
        )
        for label, each in value.items() if isinstance(value, dict) else [("", value)]:
            print(f"{f'{key} {label}':<44}{each}{verdict}")
    print(json.dumps(rounded(figures)))


def measure(part, postgres, stack):
    def folder():
        return stack.enter_context(TemporaryDirectory())

    def database(_=None):
        return stack.enter_context(fresh_database(postgres()))

    env = CLEAN | {"KITEBASE_HOME": folder()}
    if part == "cycles":
        cycles.install_peers()
        on_sqlite = cycles.compare("sqlite", env, lambda peer: f"{folder()}/{peer}.sqlite3")
        return on_sqlite | cycles.compare("postgres", env | {"DATABASE_URL": database()}, database)

    if part == "search":
        return run(part, env) | run(part, env | {"DATABASE_URL": database()})

    if part != "growth":
        # Its log is printed as it stops, which is for tests.
        stack.enter_context(redirect_stdout(StringIO()))
        redis = stack.enter_context(Redis(shutil.which("redis-server"), folder()))
        env |= {"DATABASE_URL": database(), "REDIS_URL": redis.url}
    return run(part, env)


def run(part, env):
    command = [sys.executable, "-m", f"tests.benchmarks.{part}"]
    printed = subprocess.run(
        command, env=env, stdout=subprocess.PIPE, text=True, check=False
    ).stdout
    if "FIGURES " not in printed:
        sys.exit(f"{part} failed.\n{printed}")
    return json.loads(printed.partition("FIGURES ")[2].splitlines()[0])


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    return [rounded(each) for each in value] if isinstance(value, list) else round(value, 2)


main()
