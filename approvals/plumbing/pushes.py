"""Messages to open pages, sent on commit. Losing one costs a delay, until the next heartbeat."""

import asyncio
import logging
import threading
from functools import cache

from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

EVERYONE = "everyone"
PATIENCE = 3
"""Seconds to wait for a push to leave."""


def refresh_pages() -> None:
    transaction.on_commit(lambda: _send({"type": "refresh"}))


def recheck_sockets(user_id: int) -> None:
    transaction.on_commit(lambda: _send({"type": "recheck", "user": user_id}))


def _send(message: dict[str, object]) -> None:
    try:
        sending = get_channel_layer().group_send(EVERYONE, message)
        asyncio.run_coroutine_threadsafe(asyncio.wait_for(sending, PATIENCE), _loop()).result()
    except Exception as error:
        logger.warning("Could not reach open pages: %s", error)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for the process. With a loop for each push, each would connect to Redis afresh."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="pushes", daemon=True).start()
    return loop
