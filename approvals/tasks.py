"""The gate's Celery tasks."""

from celery import shared_task

from approvals import batches, effects


@shared_task(name=batches.DELIVER)
def deliver(proposal_id: int) -> None:
    effects.deliver(proposal_id)
