"""The agent's Celery tasks."""

from celery import shared_task

from agent import loop, runs


@shared_task(name=runs.ADVANCE)
def advance(run_id: int) -> None:
    loop.advance(run_id)
