"""The desk under test: its servers and processes, and the faults that can be done to them."""

import json
import os
import shutil
import signal
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import redis

from tests.drill.plan import Fault, Mishap
from tests.drill.postgres import Postgres
from tests.support.desk import KITEBASE, Desk, Process, eventually
from tests.support.services import Redis

CHECKOUT = Path(__file__).parents[2]
WEB_PROCESSES = 2
PATIENCE = 600
"""Seconds for a command or a start, on a machine that may be very busy."""


class Service:
    """A `kitebase` process that is started again when it ends, as systemd would do it."""

    def __init__(self, desk, *arguments):
        self.desk, self._arguments = desk, arguments
        self.lives = []
        self._ready = None

    @property
    def is_ready(self):
        process = self.lives[-1]
        if self._ready is not process and "Kitebase is " in process.log:
            self._ready = process
        return self._ready is process and process.is_running

    def keep_running(self):
        if not self.lives or not self.lives[-1].is_running:
            command = [KITEBASE, *self._arguments]
            self.lives.append(Process(command, cwd=self.desk.home, env=self.desk.env))

    def signal(self, how=signal.SIGKILL):
        if (process := self.lives[-1]).is_running:
            with suppress(ProcessLookupError):
                os.kill(process.pid, how)


class Site:
    def __init__(self, folder, env, code):
        self._folder, self._env, self._code = folder, env, code
        self._starting = threading.Lock()
        self.webs, self.workers = [], []
        self._outage = False
        self._closing = threading.Event()

    def __enter__(self):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if program is None:
            raise SystemExit("The drill needs redis-server on PATH.")
        with ExitStack() as stack:
            self.postgres = stack.enter_context(Postgres())
            self.redis = stack.enter_context(Redis(program, self._folder))
            self.desk = stack.enter_context(self._desk())
            stack.callback(self._close_processes)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def load(self, plan):
        """Migrate, make the team and the tickets, and give each person's token."""
        tickets = len(plan.cases) + len(Mishap) + plan.mails
        return self._call("load", tickets)

    def admit(self):
        """Give the outside agent's token, and each person's session."""
        return self._call("admit")

    def run(self, *command, check=True):
        return self.desk.run(*command, check=check, timeout=PATIENCE)

    def start(self, workers):
        """`workers` holds the environment of each, beyond what they share."""
        for desk in (self._desk() for _ in range(WEB_PROCESSES)):
            self.webs.append(Service(desk, "serve", "--port", str(desk.port)))
        self.workers += [Service(self._desk(**env), "worker") for env in workers]
        for service in self._services:
            service.keep_running()
        keeper = threading.Thread(target=self._keep_running, daemon=True)
        keeper.start()
        self._stack.callback(keeper.join)
        self._stack.callback(self._closing.set)
        self._wait_until_ready()

    @contextmanager
    def stopped(self):
        """Every process is killed, and none is started until the block ends."""
        with self._starting:
            for service in self._services:
                service.signal()
            eventually(lambda: not any(each.lives[-1].is_running for each in self._services))
            yield
        self._wait_until_ready()

    def upgrade(self):
        """To this checkout. Gives the number of migrations that it took."""
        for desk in (self.desk, *(service.desk for service in self._services)):
            desk.env["PYTHONPATH"] = str(CHECKOUT)
        return self.run("migrate").stdout.count("Applying ")

    @property
    def can_work(self):
        return not self._outage and any(worker.is_ready for worker in self.workers)

    @property
    def log(self):
        return "".join(life.log for service in self._services for life in service.lives)

    def strike(self, fault, dice):
        match fault:
            case Fault.KILL_WORKER:
                _one_of(self.workers, dice).signal()
            case Fault.STOP_WORKER:
                _one_of(self.workers, dice).signal(signal.SIGTERM)
            case Fault.KILL_WEB:
                _one_of(self.webs, dice).signal()
            case Fault.FLUSH_REDIS:
                with redis.Redis.from_url(self.redis.url) as client:
                    client.flushall()
            case Fault.RESTART_REDIS:
                self._take_down(self.redis.kill, self.redis.start, dice)
            case Fault.RESTART_POSTGRES:
                self._take_down(self.postgres.crash, self.postgres.start, dice)

    def _call(self, function, argument=""):
        code = f"from tests.drill.app.load import {function}; {function}({argument})"
        return json.loads(self.run("shell", "--no-imports", "--command", code).stdout)

    def _take_down(self, stop, start, dice):
        self._outage = True
        stop()
        time.sleep(dice.uniform(0.5, 3))
        start()
        self._outage = False

    def _desk(self, **more):
        return Desk(
            self._folder / "home",
            command=KITEBASE,
            DATABASE_URL=self.postgres.url,
            REDIS_URL=self.redis.url,
            PYTHONPATH=str(self._code),
            KITEBASE_APPS="tests.drill.app",
            **self._env | more,
        )

    @property
    def _services(self):
        return [*self.webs, *self.workers]

    def _wait_until_ready(self):
        eventually(lambda: all(service.is_ready for service in self._services), timeout=PATIENCE)

    def _keep_running(self):
        while not self._closing.wait(0.5):
            with self._starting:
                for service in self._services:
                    service.keep_running()

    def _close_processes(self):
        for service in self._services:
            for life in service.lives:
                life.close()


def _one_of(services, dice):
    """One that is up, since killing a process that is still starting shows nothing."""
    shuffled = dice.sample(services, len(services))
    return eventually(
        lambda: next((each for each in shuffled if each.is_ready), None), timeout=PATIENCE
    )
