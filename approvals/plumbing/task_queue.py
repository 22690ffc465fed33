"""Messages to workers, sent on commit. Losing one costs a delay, since a sweep finds its row."""

import logging

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)


def enqueue(task: str, pk: int) -> None:
    transaction.on_commit(lambda: _send(task, pk))


def _send(task: str, pk: int) -> None:
    try:
        current_app.send_task(task, (pk,), ignore_result=True)
    except Exception as error:
        logger.warning("Could not reach the task queue: %s", error)
