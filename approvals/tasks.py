"""The gate's Celery tasks."""

from celery import shared_task

from approvals import effects


@shared_task(name="approvals.deliver")
def deliver(proposal_id: int) -> None:
    effects.deliver(proposal_id)
