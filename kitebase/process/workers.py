"""Runs the Celery workers and the sweep in threads, for `worker` and for embedded `serve`."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from celery.concurrency.base import BasePool, apply_target
from django.conf import settings
from django.db import connection

from agent import retention, runs
from agent.mcp import servers
from approvals.audit import seals
from approvals.gate import sweep as cards
from approvals.plumbing.task_queue import Queue
from kitebase import outages
from kitebase.celery import create_app
from kitebase.desk import chasers
from kitebase.desk.help import embedding
from kitebase.desk.imports import undo, uploads
from kitebase.desk.mail import drafts, inbound, mailbox
from kitebase.desk.notices import all_clear, board
from kitebase.desk.rehearsals import progress as rehearsals
from kitebase.desk.translation import store as translations
from kitebase.notifications import digests
from kitebase.setup import probes

logger = logging.getLogger(__name__)

SWEEP_EVERY = 2
SHORT_GRACE, LONG_GRACE = 2, 30
SWEEPS = (
    cards.sweep,
    runs.sweep,
    seals.seal,
    mailbox.sweep,
    inbound.sweep,
    chasers.sweep,
    drafts.sweep,
    board.sweep,
    all_clear.sweep,
    rehearsals.sweep,
    uploads.sweep,
    undo.sweep,
    embedding.sweep,
    translations.sweep,
    digests.sweep,
    retention.sweep,
    servers.sweep,
    outages.sweep,
)


class Pool(NamedTuple):
    threads: int
    grace: float
    """Seconds that its tasks get to end, when the process stops."""


# A model call or a poll that is cut short is made again. A mail cut short has an unknown fate.
POOLS = {
    Queue.RUNS: Pool(settings.RUN_THREADS, SHORT_GRACE),
    # A run keeps its thread here too, so there must be room for several workers that die in turn.
    Queue.TAKEOVERS: Pool(4 * settings.RUN_THREADS, SHORT_GRACE),
    # Few, since they share Anthropic's rate limit with live drafts.
    Queue.REHEARSALS: Pool(4, SHORT_GRACE),
    Queue.EFFECTS: Pool(8, LONG_GRACE),
    Queue.MCP: Pool(8, LONG_GRACE),
    Queue.TRANSLATIONS: Pool(8, SHORT_GRACE),
    Queue.POLLS: Pool(2, SHORT_GRACE),
    Queue.NOTIFICATIONS: Pool(4, SHORT_GRACE),
}


class Threads(BasePool):
    """A pool that can be left behind. Celery's own holds up exit until every model call ends."""

    def __init__(self, limit: int, **options: Any) -> None:
        super().__init__(limit, **options)
        self._free, self._size, self._closed = limit, limit, False
        self._changed = threading.Condition()

    def on_apply(self, target: Callable[..., Any], *arguments: Any, **options: Any) -> None:
        """Waits for a free thread, which leaves the rest of the queue to other workers."""
        with self._changed:
            self._changed.wait_for(lambda: self._free and not self._closed)
            self._free -= 1
        task = [target, *arguments, options["callback"], options["accept_callback"]]
        threading.Thread(target=self._run, args=task, daemon=True).start()

    def refuse_more(self) -> None:
        with self._changed:
            self._closed = True

    def wait_until_idle(self, timeout: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._free == self._size, timeout)

    def _run(self, *task: Any) -> None:
        try:
            apply_target(*task)
        finally:
            with self._changed:
                self._free += 1
                self._changed.notify_all()


def sweep() -> None:
    """A part that fails holds up no other. The desk counts as swept if its cards and runs were."""
    failures = {}
    for part in SWEEPS:
        try:
            part()
        except Exception as error:
            failures[part] = error
            outages.note(error)
            connection.close()
    if not failures.keys() & {cards.sweep, runs.sweep}:
        probes.sweep()
    if failures:
        raise ExceptionGroup(", ".join(part.__module__ for part in failures), [*failures.values()])


@contextmanager
def working() -> Iterator[list[threading.Thread]]:
    """Work every queue, and sweep, until the block ends, and the process with it."""
    workers = {queue: _worker(queue.value, pool.threads) for queue, pool in POOLS.items()}
    stopping = threading.Event()
    threads = [
        *(threading.Thread(target=w.start, name=name, daemon=True) for name, w in workers.items()),
        threading.Thread(target=_keep_sweeping, args=[stopping], name="sweep", daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield threads
    finally:
        stopping.set()
        stopped_at = time.monotonic()
        for worker in workers.values():
            worker.pool.refuse_more()
        for queue, worker in workers.items():
            worker.pool.wait_until_idle(stopped_at + POOLS[queue].grace - time.monotonic())


def _worker(queue: str, threads: int) -> Any:
    # A worker's choice of queues is kept on its app, and Celery has one event loop per process.
    return create_app().WorkController(
        hostname=queue,
        queues=[queue],
        pool=Threads,
        concurrency=threads,
        # No limit but the pool's: without the event loop, reaching one stalls for two seconds.
        prefetch_multiplier=0,
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )


def _keep_sweeping(stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            sweep()
        except Exception as error:
            logger.exception("A part of the sweep failed, and will run again")
            outages.note(error)
            digests.tell_without_the_database()
        connection.close()
        stopping.wait(SWEEP_EVERY)
