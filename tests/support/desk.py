"""A whole desk as real processes, run by the `kitebase` command as an operator would run it."""

import atexit
import json
import os
import random
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from email.message import Message
from functools import cache, partial
from http.client import HTTPConnection
from pathlib import Path

from filelock import FileLock

from tests.environment import OURS
from tests.support import migrated
from tests.support.forks import Fork

KITEBASE = Path(sys.executable).with_name("kitebase")
PATIENCE = 60
"""Seconds. It only ends a test that has gone wrong, so it allows for a very busy machine."""

Executed = partial(subprocess.Popen, stdin=subprocess.DEVNULL)

CANCEL_THE_REST = """
from agent import runs
from approvals.audit import seals
from approvals.gate import review_queue

for card in review_queue.waiting().filter(mandate__gt=3):
    runs.erase(card.mandate_id, by=None, why="for a test")
# Or each copy of the desk would begin by sealing the same history.
seals.seal()
"""
ISSUE_TOKENS = """
import json
from approvals.models import User
from kitebase.models import Token

print(json.dumps({user.username: Token.issue(user) for user in User.objects.all()}))
"""
SHELF = "TEST_PREPARED_DESKS"
QUICK = {"KITEBASE_SEARCH_MODEL": "off", "KITEBASE_UNDO_SECONDS": "0"}


def eventually(condition, timeout=PATIENCE):
    """The condition's first true value. It asks ever less often, since asking takes work too."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < timeout, f"Still not true after {timeout} seconds"
        time.sleep(min(0.05 + waited / 20, 1))
    return value


def steady_port():
    """Free, and below the range that the system lends to clients, so still free on a restart."""
    # It may be bound much later, so each process of the tests draws from a share of its own.
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    share = range(12_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
    for port in random.SystemRandom().sample(share, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("No loopback port is free")


class Process:
    def __init__(self, command, *, start=Executed, **options):
        self.name = " ".join(map(str, command))
        descriptor, path = tempfile.mkstemp(prefix="kitebase-", suffix=".log")
        os.close(descriptor)
        self._log = Path(path)
        with self._log.open("ab") as log:
            self._process = start(command, stdout=log, stderr=log, **options)
        self.pid = self._process.pid

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    @property
    def is_running(self):
        return self._process.poll() is None

    def wait_until(self, condition):
        eventually(lambda: not self.is_running or condition())
        assert self.is_running, f"{self.name} has exited:\n{self.log}"

    def stop(self, how=signal.SIGTERM):
        """Its exit status."""
        self._process.send_signal(how)
        return self._process.wait(PATIENCE)

    def kill(self):
        self.stop(signal.SIGKILL)

    def close(self):
        """Kill it, and print its log, which pytest shows if the test has failed."""
        self.kill()
        print(f"$ {self.name}\n{self.log}")
        self._log.unlink()


class Desk:
    """Use it as a context manager. `env` holds all the settings: none of the caller's leak in.

    With no `command`, its processes are forks, which start quickly. Name one, such as KITEBASE,
    where Python's own start or exit matters: for PYTHONPATH, what is imported, or a measurement.
    """

    def __init__(self, home, *, command=None, **env):
        self.home, self.command = Path(home), command
        self.port = steady_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith((*OURS, "DJANGO_", "PYTHONPATH"))
        } | {"KITEBASE_HOME": str(home), **QUICK, **env}
        self.is_new = command is not None
        """Its first command must make its database. Otherwise it is given an empty one."""
        self.server = None
        self.tokens = {}
        self._processes = []

    def __enter__(self):
        self.home.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *exception):
        while self._processes:
            self._processes.pop(0).close()

    def prepare(self, recipe):
        """Be as `recipe(desk)` leaves a desk. On SQLite it runs once a session, and is copied."""
        if "DATABASE_URL" in self.env:
            recipe(self)
        else:
            home, self.tokens = _prepared(recipe)
            shutil.copytree(home, self.home, dirs_exist_ok=True)
        return self

    def start(self, *arguments):
        """Start `demo` or `serve`, and wait until it answers."""
        self.server = self._spawn(*arguments, "--port", str(self.port))
        self.server.wait_until(self._is_healthy)
        return self

    def worker(self):
        worker = self._spawn("worker")
        worker.wait_until(lambda: "Kitebase is working" in worker.log)
        return worker

    def stop(self, how=signal.SIGTERM):
        """Stop the server, and give its exit status."""
        return self.server.stop(how)

    def kill(self):
        self.server.kill()

    def run(self, *arguments, check=True, timeout=PATIENCE):
        """Run a command to its end."""
        command = ["kitebase", *map(str, arguments)]
        with tempfile.NamedTemporaryFile("w+") as out, tempfile.NamedTemporaryFile("w+") as errors:
            process = self._start(command, stdout=out, stderr=errors)
            try:
                status = process.wait(timeout)
            finally:
                process.send_signal(signal.SIGKILL)
            said = [Path(file.name).read_text() for file in (out, errors)]
        result = subprocess.CompletedProcess(command, status, *said)
        assert not check or result.returncode == 0, result.stderr
        return result

    def sql(self, statement):
        """Run it on the desk's SQLite, commit, and give its rows."""
        with closing(sqlite3.connect(self.home / migrated.NAME, timeout=30)) as database, database:
            return database.execute(statement).fetchall()

    def api(self, username):
        token = self.tokens.get(username) or self.run("token", username).stdout.strip()
        return Api(self, token)

    def request(self, method, path, body=None, headers=None):
        """One plain request, with no cookies and no redirect followed."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def _start(self, command, **outputs):
        stored = self.home / migrated.NAME
        if not (self.is_new or "DATABASE_URL" in self.env or stored.exists()):
            shutil.copy(migrated.database(), stored)
        if self.command:
            return Executed([self.command, *command[1:]], cwd=self.home, env=self.env, **outputs)
        return Fork(command, cwd=self.home, env=self.env, **outputs)

    def _spawn(self, *arguments):
        process = Process(["kitebase", *arguments], start=self._start)
        self._processes.append(process)
        return process

    def _is_healthy(self):
        try:
            return self.request("GET", "/healthz").status == 200
        except OSError:
            return False


@cache
def _shelf():
    """The processes of one run of the tests share it."""
    if shared := os.environ.get(SHELF):
        return Path(shared)
    own = tempfile.mkdtemp(prefix="kitebase-prepared-")
    atexit.register(shutil.rmtree, own, ignore_errors=True)
    return Path(own)


def share_prepared_desks():
    """With the processes that this one starts from now on."""
    os.environ[SHELF] = str(_shelf())


def _prepared(recipe):
    home = _shelf() / f"{recipe.__module__}-{recipe.__name__}"
    tokens = home.with_name(f"{home.name}.json")
    with FileLock(f"{home}.lock"):
        if not tokens.exists():
            with Desk(home) as desk:
                recipe(desk)
            tokens.write_text(json.dumps(desk.tokens))
    return home, json.loads(tokens.read_text())


def issue_tokens(desk, first=""):
    """One for each account, in one process: `kitebase token` would start one for each."""
    desk.tokens = json.loads(
        desk.run("shell", "--no-imports", "--command", first + ISSUE_TOKENS).stdout
    )


def the_demo(desk):
    """A recipe: what the demo's first start leaves behind, with only sam's three cards waiting."""
    assert desk.start("demo", "--no-browser").stop() == 0
    issue_tokens(desk, first=CANCEL_THE_REST)


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Api:
    """`get` and `post` expect success and give the JSON; `request` gives the whole answer."""

    def __init__(self, desk, token):
        self._desk = desk
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def request(self, method, route, body=None):
        data = None if body is None else json.dumps(body)
        return self._desk.request(method, f"/api/v1/{route}", data, self.headers)

    def get(self, route):
        return _succeeded(self.request("GET", route))

    def post(self, route, **body):
        return _succeeded(self.request("POST", route, body))

    def cards(self):
        return self.get("proposals?status=pending")["items"]

    def card(self, ticket, tool):
        """Wait for that card."""
        return eventually(
            lambda: next(
                (card for card in self.cards() if (card["ticket"], card["tool"]) == (ticket, tool)),
                None,
            )
        )

    def decide(self, card, action="approve", **more):
        route = f"proposals/{card['id']}/decision"
        return self.post(route, action=action, digest=card["digest"], **more)

    def finished(self, run_id):
        """Wait for that run to end."""
        eventually(lambda: self.get(f"runs/{run_id}")["status"] not in ("running", "waiting"))
        return self.get(f"runs/{run_id}")


def _succeeded(answer):
    assert answer.status < 300, f"{answer.status}: {answer.text}"
    return answer.json
