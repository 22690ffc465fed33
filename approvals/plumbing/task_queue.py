"""Messages to workers. Losing one costs a delay, since a sweep finds its row."""

import logging
from enum import StrEnum

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)


class Queue(StrEnum):
    """Each has threads of its own in every worker, so that none can hold up another."""

    RUNS = "runs"
    TAKEOVERS = "takeovers"
    REHEARSALS = "rehearsals"
    EFFECTS = "effects"
    MCP = "mcp"
    TRANSLATIONS = "translations"
    POLLS = "polls"
    NOTIFICATIONS = "notifications"


def enqueue(task: str, pk: int, queue: Queue | None = None) -> None:
    """Send it on commit. With no queue named, it goes where `CELERY_TASK_ROUTES` says."""

    def send() -> None:
        try:
            _send(task, pk, queue)
        except Exception as error:
            logger.warning("Could not reach the task queue: %s", error)

    transaction.on_commit(send)


def top_up(task: str, waiting: list[int], queue: Queue | None = None) -> None:
    """For a sweep: send the rows that wait, oldest first, until the queue is as long as they are.

    A queue that is shorter lacks a message. It can't say whose, but it is worked in order, so a
    row without one soon is the oldest. A wrong guess costs one message that finds nothing to do.
    """
    try:
        for pk in waiting:
            # Measured each time, since other workers are sweeping too.
            if length(queue or _route(task)) >= len(waiting):
                return
            _send(task, pk, queue)
    except Exception as error:
        logger.warning("Could not reach the task queue: %s", error)


def length(queue: Queue) -> int:
    with current_app.connection_or_acquire() as connection:
        return int(connection.default_channel.queue_declare(queue.value).message_count)


def _route(task: str) -> Queue:
    return Queue(current_app.amqp.router.route({}, task)["queue"].name)


def _send(task: str, pk: int, queue: Queue | None) -> None:
    current_app.send_task(task, (pk,), queue=(queue or _route(task)).value, ignore_result=True)
