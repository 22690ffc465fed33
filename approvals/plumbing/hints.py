"""Messages to workers and browsers, sent on commit. Losing one costs a delay and nothing else."""

import asyncio
import logging
import threading
from collections.abc import Callable
from functools import cache

from celery import current_app
from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

EVERYONE = "everyone"
PATIENCE = 3
"""Seconds to wait for a push to leave."""


def enqueue(task: str, pk: int) -> None:
    _on_commit("the task queue", lambda: current_app.send_task(task, (pk,), ignore_result=True))


def refresh_pages() -> None:
    _push({"type": "refresh"})


def recheck_sockets(user_id: int) -> None:
    _push({"type": "recheck", "user": user_id})


def _push(message: dict[str, object]) -> None:
    def send() -> None:
        sending = get_channel_layer().group_send(EVERYONE, message)
        asyncio.run_coroutine_threadsafe(asyncio.wait_for(sending, PATIENCE), _loop()).result()

    _on_commit("open pages", send)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for the process. With a loop for each push, each would connect to Redis afresh."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="pushes", daemon=True).start()
    return loop


def _on_commit(recipient: str, send: Callable[[], object]) -> None:
    def attempt() -> None:
        try:
            send()
        except Exception as error:
            logger.warning("Could not reach %s: %s", recipient, error)

    transaction.on_commit(attempt)
