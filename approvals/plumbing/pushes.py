"""Messages to open pages, sent on commit. Losing one costs a delay, until the next heartbeat."""

import asyncio
import logging
import threading
from enum import StrEnum
from functools import cache

from channels.layers import get_channel_layer
from django.db import connection, transaction

logger = logging.getLogger(__name__)

EVERYONE = "everyone"
PATIENCE = 3
"""Seconds to wait for a push to leave."""
MOST_TOPICS = 100


class Topic(StrEnum):
    """What a page can follow with `data-topics`, beside one run, ticket, customer or tool."""

    EVERYTHING = "everything"
    QUEUE = "queue"
    DECIDED = "decided"
    RUNS = "runs"
    LIMITS = "limits"
    CHECKS = "checks"
    TICKETS = "tickets"
    MAIL = "mail"
    NOTICES = "notices"
    UPLOADS = "uploads"
    SERVERS = "servers"
    SETUP = "setup"
    OUTAGES = "outages"
    """Failed runs too, and deliveries that are held up."""


def run(mandate_id: int) -> str:
    return f"run:{mandate_id}"


def ticket(key: str) -> str:
    return f"ticket:{key}"


def customer(name_in_scope: str) -> str:
    return f"customer:{name_in_scope}"


def tool(name: str) -> str:
    return f"tool:{name}"


class _Refresh(set[str]):
    """The topics of one transaction."""

    def __call__(self) -> None:
        topics = self if len(self) <= MOST_TOPICS else [Topic.EVERYTHING]
        _send({"type": "refresh", "topics": sorted(map(str, topics))})


def refresh_pages(topic: str, *more: str) -> None:
    """Add to this transaction's one push. A topic holds ids, and never anyone's words."""
    # Django drops a callback with its transaction or savepoint, so no topic outlives a rollback.
    for _, callback, _ in connection.run_on_commit:
        if isinstance(callback, _Refresh):
            callback.update([topic, *more])
            return
    transaction.on_commit(_Refresh([topic, *more]))


def refresh_run(mandate_id: int, subject: str) -> None:
    """Its status has changed, which the list of runs and its ticket show too."""
    refresh_pages(run(mandate_id), Topic.RUNS, ticket(subject))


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
