"""An empty SQLite database with every migration applied, kept until one of them changes."""

import hashlib
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from filelock import FileLock

from tests.environment import OURS

ROOT = Path(__file__).parents[2]
KEPT_IN = ROOT / ".pytest_cache" / "migrated"
NAME = "kitebase.sqlite3"


@cache
def database():
    """Migrating takes seconds, which each test of a real process would otherwise spend."""
    packages = (ROOT / name for name in ("agent", "approvals", "kitebase"))
    sources = [path for package in packages for path in package.glob("**/migrations/*.py")]
    sources += [ROOT / "constraints.txt", ROOT / "approvals" / "audit" / "triggers.py"]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources)))
    path = KEPT_IN / f"{digest.hexdigest():.16}.sqlite3"
    KEPT_IN.mkdir(parents=True, exist_ok=True)
    with FileLock(KEPT_IN / "lock"):
        if not path.exists():
            _make(path)
    return path


def _make(path):
    env = {k: v for k, v in os.environ.items() if not k.startswith((*OURS, "DJANGO_"))}
    with tempfile.TemporaryDirectory(dir=KEPT_IN) as home:
        command = [sys.executable, "-c", "from kitebase.cli import main; main()", "migrate", "-v0"]
        subprocess.run(command, env=env | {"KITEBASE_HOME": home}, check=True)
        with closing(sqlite3.connect(Path(home, NAME))) as made:
            made.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        Path(home, NAME).rename(path)
