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
    """The name of one on that PostgreSQL server."""
    name, unfinished = f"kitebase_template_{_digest()}", "kitebase_template"
    with psycopg.connect(url_of("postgres", server_url), autocommit=True) as server:
        server.execute("SELECT pg_advisory_lock(hashtext(%s))", [unfinished])
        if not server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
            server.execute(f"DROP DATABASE IF EXISTS {unfinished}")
            server.execute(f"CREATE DATABASE {unfinished}")
            with tempfile.TemporaryDirectory() as home:
                _migrate(KITEBASE_HOME=home, DATABASE_URL=url_of(unfinished, server_url))
            server.execute(f"ALTER DATABASE {unfinished} RENAME TO {name}")
    return name


def url_of(name, server_url):
    """`geturl` would drop the slashes of a URL that has no host."""
    url = urlsplit(server_url)
    return f"{url.scheme}://{url.netloc}/{name}?{url.query}".removesuffix("?")


def _digest():
    packages = (ROOT / name for name in ("agent", "approvals", "kitebase"))
    sources = [path for package in packages for path in package.glob("**/migrations/*.py")]
    sources += [ROOT / "constraints.txt", ROOT / "approvals" / "audit" / "triggers.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:16]


def _migrate(**settings):
    env = {k: v for k, v in os.environ.items() if not k.startswith((*OURS, "DJANGO_"))}
    command = [sys.executable, "-c", "from kitebase.cli import main; main()", "migrate", "-v0"]
    subprocess.run(command, env=env | settings, check=True)
