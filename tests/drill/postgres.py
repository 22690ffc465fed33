"""A PostgreSQL cluster of the drill's own, which it may crash."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.desk import steady_port


class Postgres:
    def __init__(self, *, durable=False):
        self._fsync = "on" if durable else "off"
        self.port = steady_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self._programs = _programs()
        # It refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="kitebase-drill-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        options = "--auth trust --username postgres --encoding UTF8 --locale C --no-sync"
        self._run("initdb", *options.split())
        self.start()
        return self

    def __exit__(self, *exception):
        if (self._folder / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        # Only processes die here, never the machine, so a commit is safe without fsync.
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "--log", self._folder / "log", "--options", options)

    def crash(self):
        """There is no checkpoint, so the next start recovers from the write-ahead log."""
        self._run("pg_ctl", "stop", "--mode", "immediate")

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, "--pgdata", self._folder, *arguments],
            user=self._user,
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )


def _programs():
    """Debian keeps them off PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if found is None:
        raise SystemExit("The drill needs PostgreSQL's server programs: initdb was not found.")
    return Path(found).resolve().parent
