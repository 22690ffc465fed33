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
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import cycles
from tests.drill import release
from tests.drill.postgres import Postgres
from tests.environment import OURS
from tests.support.services import Redis, fresh_database

USUAL = ["cycles", "pushes", "pages", "paused", "throughput", "burst", "growth", "search"]
OTHERS = ["reviewer", "audit", "reports", "peak"]
SHARED = ["reviewer", "throughput", "pages", "audit"]
"""Those that the last release can take too."""
TARGETS = {
    "cycle_sqlite": 2.0,
    "cycle_postgres": 2.5,
    "push_vs_floor": 1.2,
    "pages_10x": 1.3,
    "paused_10x": 1.2,
    "card_vs_admin": 1.5,
    "burst_10x": 1.3,
    "web_seconds_a_page_vs_release": 1 / 10,
    "next_card_ms_vs_release": 1 / 3,
    "on_screen_ms_vs_release": 1 / 3,
    "seconds_a_run_vs_release": 1 / 3,
    "dashboard_ms_vs_release": 1 / 4,
    "verify_audit_s_vs_release": 1 / 4,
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
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join([*USUAL, *OTHERS])}.")
    parser.add_argument("--release", action="store_true", help="Also measure the last release.")
    options = parser.parse_args()
    figures = {}
    with ExitStack() as servers:
        postgres = cache(lambda: servers.enter_context(Postgres(durable=True)).url)
        for part in options.parts or USUAL:
            print(f"Measuring {part}…", file=sys.stderr)
            with ExitStack() as stack:
                figures |= (ours := measure(part, postgres, stack))
            if options.release and part in SHARED:
                with ExitStack() as stack:
                    theirs = measure(part, postgres, stack, released(part, stack))
                figures |= beside(ours, theirs)
    for key, value in rounded(figures).items():
        target = TARGETS.get(key)
        verdict = (
            f"  at most {target:.2f}: {'met' if figures[key] <= target else 'MISSED'}"
            if target
            else ""
        )
        for label, each in value.items() if isinstance(value, dict) else [("", value)]:
            print(f"{f'{key} {label}':<44}{each}{verdict}")
    print(json.dumps(rounded(figures)))


def released(part, stack):
    """A folder with the release's code. It has its own `pages` and `audit`."""
    folder = release.unpack(Path(stack.enter_context(TemporaryDirectory()), "release"))
    for name in ("desk", *{part} - {"pages", "audit"}):
        shutil.copy(Path(__file__).with_name(f"{name}.py"), folder / "tests" / "benchmarks")
    return folder


def headlines(figures):
    """With those at a million rows, which the release gives only within its tables."""
    within = {
        "dashboard_ms": ("pages_ms", "dashboard"),
        "verify_audit_s": ("audit", "verify_audit s"),
    }
    found = {
        key: figures[table][row][-1] for key, (table, row) in within.items() if table in figures
    }
    return figures | found


def beside(ours, theirs):
    ratios = {
        f"{key}_vs_release": headlines(ours)[key] / figure
        for key, figure in headlines(theirs).items()
        if f"{key}_vs_release" in TARGETS
    }
    return ratios | {f"release {key}": figure for key, figure in theirs.items()}


def measure(part, postgres, stack, code=None):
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
    return run(part, env | {"PYTHONPATH": str(code)} if code else env, code)


def run(part, env, code=None):
    command = [sys.executable, "-m", f"tests.benchmarks.{part}"]
    printed = subprocess.run(
        command, env=env, cwd=code, stdout=subprocess.PIPE, text=True, check=False
    ).stdout
    if "FIGURES " not in printed:
        sys.exit(f"{part} failed.\n{printed}")
    return json.loads(printed.partition("FIGURES ")[2].splitlines()[0])


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    return [rounded(each) for each in value] if isinstance(value, list) else round(value, 2)


main()
