"""Reads the database twice a second, to time how long any task lies untouched."""

import statistics
import threading
import time
from dataclasses import dataclass, field

import psycopg

from tests.support.desk import eventually

TASKS = """
    SELECT 'run ' || mandate_id, lease, due_at FROM agent_run WHERE due_at IS NOT NULL
    UNION ALL
    SELECT 'effect ' || id, lease, due_at FROM approvals_proposal WHERE due_at IS NOT NULL
"""
RUNS = "agent_run JOIN approvals_mandate ON id = mandate_id"
OPEN_RUNS = f"SELECT subject FROM {RUNS} WHERE status IN ('running', 'waiting')"
TICK = 0.5
LOST_AFTER = 10
"""Seconds. A living worker touches its task more often than this."""


@dataclass
class Wait:
    """A task that is due and untaken, or held and not renewed."""

    task: str
    seconds: float = 0
    workable: float = 0
    """Those of them in which PostgreSQL, Redis and a worker were all up."""
    slowdowns: list = field(default_factory=list)

    @property
    def slowdown(self):
        return statistics.fmean(self.slowdowns or [1])


class Watch:
    def __init__(self, site):
        self._site = site
        self.lost = []
        self.slowdowns = [1]
        self.open_runs = set()
        """Their subjects."""
        self.looks = 0
        self._waits = {}
        self._connection = None
        self._leaving = threading.Event()

    def __enter__(self):
        self._thread = threading.Thread(target=self._keep_looking, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._leaving.set()
        self._thread.join()

    @property
    def worst(self):
        return max(self.lost, key=lambda wait: wait.workable, default=Wait("none"))

    def runs(self):
        """Each run's subject and id, the oldest first."""
        return self.query(f"SELECT subject, id FROM {RUNS} ORDER BY id")

    def statuses(self, subject):
        """Of its runs."""
        rows = self.query(f"SELECT status FROM {RUNS} WHERE subject = %s", subject)
        return [status for [status] in rows]

    def has_run(self, case):
        return bool(self.statuses(case.ticket))

    def has_ended(self, subject, runs=1):
        statuses = [] if subject in self.open_runs else self.statuses(subject)
        return len(statuses) >= runs and not {"running", "waiting"} & set(statuses)

    def query(self, sql, *values):
        """It waits for a database that is down."""

        def read():
            try:
                with psycopg.connect(self._site.postgres.url) as connection:
                    return [connection.execute(sql, values).fetchall()]
            except psycopg.OperationalError:
                return None

        return eventually(read)[0]

    def _keep_looking(self):
        last, tasks = time.monotonic(), []
        while not self._leaving.wait(TICK):
            try:
                tasks = self._look()
            except psycopg.OperationalError:
                self._connection = None
            if self.looks % 4 == 0:
                self.slowdowns.append(_slowdown())
            passed, last = time.monotonic() - last, time.monotonic()
            self._count(tasks, passed)

    def _look(self):
        self._connection = self._connection or psycopg.connect(
            self._site.postgres.url,
            autocommit=True,
            prepare_threshold=None,  # A prepared statement may not outlive a migration.
        )
        self.open_runs = {row[0] for row in self._connection.execute(OPEN_RUNS)}
        tasks = self._connection.execute(TASKS).fetchall()
        self.looks += 1
        return tasks

    def _count(self, tasks, passed):
        """Any change to a task's lease or due time begins a new wait."""
        self._waits = {
            (task, lease, due): self._waits.get((task, lease, due)) or Wait(task)
            for task, lease, due in tasks
            if lease or due.timestamp() <= time.time()
        }
        can_work = self._site.can_work
        for wait in self._waits.values():
            if wait.seconds <= LOST_AFTER < wait.seconds + passed:
                self.lost.append(wait)
            wait.seconds += passed
            wait.workable += passed * can_work
            wait.slowdowns.append(self.slowdowns[-1])


def _slowdown():
    """How many times longer a little computing takes than it would on an idle core."""
    wall, cpu = time.perf_counter(), time.thread_time()
    while time.thread_time() - cpu < 0.02:
        pass
    return (time.perf_counter() - wall) / (time.thread_time() - cpu)
