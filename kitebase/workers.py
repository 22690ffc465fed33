"""Runs the Celery workers and the sweep in threads, for `worker` and for embedded `serve`."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery.worker import state
from django.conf import settings
from django.db import connection

from agent import runs
from approvals import sweep as cards
from kitebase.celery import create_app

logger = logging.getLogger(__name__)

SWEEP_EVERY = 2
EFFECT_THREADS = 8


def sweep() -> None:
    cards.sweep()
    runs.sweep()


@contextmanager
def working() -> Iterator[list[threading.Thread]]:
    """Each queue has a pool of its own, so that an effect never waits behind model calls."""
    workers = [_worker("runs", settings.RUN_THREADS), _worker("effects", EFFECT_THREADS)]
    stopping = threading.Event()
    threads = [threading.Thread(target=w.start, name=w.hostname, daemon=True) for w in workers]
    threads.append(threading.Thread(target=_keep_sweeping, args=[stopping], daemon=True))
    for thread in threads:
        thread.start()
    try:
        yield threads
    finally:
        stopping.set()
        state.should_stop = 0  # type: ignore[attr-defined]
        for thread in threads:
            thread.join(settings.EMAIL_TIMEOUT)


def _worker(queue: str, threads: int) -> Any:
    # A worker's choice of queues is kept on its app, and Celery has one event loop per process.
    return create_app().WorkController(
        hostname=queue,
        queues=[queue],
        pool="threads",
        concurrency=threads,
        prefetch_multiplier=16,
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )


def _keep_sweeping(stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            sweep()
        except Exception:
            logger.exception("The sweep failed, and will run again")
        finally:
            connection.close()
        stopping.wait(SWEEP_EVERY)
