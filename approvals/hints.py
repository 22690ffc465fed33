"""Messages to workers and browsers, sent on commit. Losing one costs a delay and nothing else."""

import logging
from collections.abc import Callable

from asgiref.sync import async_to_sync
from celery import current_app
from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

EVERYONE = "everyone"


def enqueue(task: str, pk: int) -> None:
    _on_commit("the task queue", lambda: current_app.send_task(task, (pk,), ignore_result=True))


def refresh_pages() -> None:
    _push({"type": "refresh"})


def recheck_sockets(user_id: int) -> None:
    _push({"type": "recheck", "user": user_id})


def _push(message: dict[str, object]) -> None:
    _on_commit(
        "open pages", lambda: async_to_sync(get_channel_layer().group_send)(EVERYONE, message)
    )


def _on_commit(recipient: str, send: Callable[[], object]) -> None:
    def attempt() -> None:
        try:
            send()
        except Exception as error:
            logger.warning("Could not reach %s: %s", recipient, error)

    transaction.on_commit(attempt)
