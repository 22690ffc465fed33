"""Runs the Celery workers and the sweep in threads, for `worker` and for embedded `serve`."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from celery.concurrency.base import BasePool, apply_target
from django.conf import settings
from django.db import connection

from agent import retention, runs
from agent.mcp import servers
from approvals.audit import seals
from approvals.gate import sweep as cards
from kitebase.celery import create_app
from kitebase.desk.imports import uploads
from kitebase.desk.mail import drafts, inbound, mailbox
from kitebase.notifications import digests
from kitebase.setup import probes

logger = logging.getLogger(__name__)

SWEEP_EVERY = 2
EFFECT_THREADS = 8
RUN_GRACE = 2
SWEEPS = (
    cards.sweep,
    runs.sweep,
    seals.seal,
    mailbox.sweep,
    inbound.sweep,
    drafts.sweep,
    uploads.sweep,
    digests.sweep,
    retention.sweep,
    servers.sweep,
)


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

    def drain(self, timeout: float) -> None:
        """Take no more tasks, and give those under way some time to end."""
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: self._free == self._size, timeout)

    def _run(self, *task: Any) -> None:
        try:
            apply_target(*task)
        finally:
            with self._changed:
                self._free += 1
                self._changed.notify_all()


def sweep() -> None:
    for each in (*SWEEPS, probes.sweep):
        each()


def sweep_past_failures() -> None:
    """The desk counts as swept only if its cards and runs were."""
    failed = {each for each in SWEEPS if not _succeeds(each)}
    if not failed & {cards.sweep, runs.sweep}:
        _succeeds(probes.sweep)


@contextmanager
def working() -> Iterator[list[threading.Thread]]:
    """Work until the block ends, and the process with it.

    Each queue has a pool of its own, so that an effect never waits behind model calls.
    """
    agent, effects = _worker("runs", settings.RUN_THREADS), _worker("effects", EFFECT_THREADS)
    stopping = threading.Event()
    threads = [
        threading.Thread(target=agent.start, name="runs", daemon=True),
        threading.Thread(target=effects.start, name="effects", daemon=True),
        threading.Thread(target=_keep_sweeping, args=[stopping], name="sweep", daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield threads
    finally:
        stopping.set()
        # A model call that is cut short is made again. A mail cut short has an unknown fate.
        agent.pool.drain(RUN_GRACE)
        effects.pool.drain(settings.EMAIL_TIMEOUT)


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
        sweep_past_failures()
        connection.close()
        stopping.wait(SWEEP_EVERY)


def _succeeds(step: Callable[[], object]) -> bool:
    try:
        step()
    except Exception:
        logger.exception("The sweep of %s failed, and will run again", step.__module__)
        connection.close()
        return False
    return True
