"""Empty databases with every migration applied, kept until one of them changes.

Migrating takes seconds, which each process of the tests, and many a test, would otherwise spend.
"""

import hashlib
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from filelock import FileLock

from tests.environment import OURS

ROOT = Path(__file__).parents[2]
KEPT_IN = ROOT / ".pytest_cache" / "migrated"
NAME = "kitebase.sqlite3"
TEMPLATE = "kitebase_tests_template"


@cache
def database():
    """The path of one for SQLite."""
    path = KEPT_IN / f"{_digest()}.sqlite3"
    KEPT_IN.mkdir(parents=True, exist_ok=True)
    with FileLock(KEPT_IN / "lock"), tempfile.TemporaryDirectory(dir=KEPT_IN) as home:
        if not path.exists():
            _migrate(KITEBASE_HOME=home)
            with closing(sqlite3.connect(Path(home, NAME))) as made:
                made.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            Path(home, NAME).rename(path)
    return path


@cache
def template(server_url):
    """The name of one on that PostgreSQL server. Its comment says what it was made from."""
    url = urlsplit(server_url)
    made_from = "SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = %s"
    with psycopg.connect(url._replace(path="/postgres").geturl(), autocommit=True) as server:
        server.execute("SELECT pg_advisory_lock(hashtext(%s))", [TEMPLATE])
        if server.execute(made_from, [TEMPLATE]).fetchone() != (_digest(),):
            server.execute(f"DROP DATABASE IF EXISTS {TEMPLATE}")
            server.execute(f"CREATE DATABASE {TEMPLATE}")
            with tempfile.TemporaryDirectory() as home:
                _migrate(KITEBASE_HOME=home, DATABASE_URL=url._replace(path=TEMPLATE).geturl())
            server.execute(f"COMMENT ON DATABASE {TEMPLATE} IS '{_digest()}'")
    return TEMPLATE


def _digest():
    packages = (ROOT / name for name in ("agent", "approvals", "kitebase"))
    sources = [path for package in packages for path in package.glob("**/migrations/*.py")]
    sources += [ROOT / "constraints.txt", ROOT / "approvals" / "audit" / "triggers.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:16]


def _migrate(**settings):
    env = {k: v for k, v in os.environ.items() if not k.startswith((*OURS, "DJANGO_"))}
    command = [sys.executable, "-c", "from kitebase.cli import main; main()", "migrate", "-v0"]
    subprocess.run(command, env=env | settings, check=True)
