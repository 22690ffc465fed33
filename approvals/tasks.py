"""The gate's Celery tasks."""

from celery import shared_task

from approvals.gate import execution


@shared_task(name=execution.DELIVER)
def deliver(proposal_id: int) -> None:
    execution.attempt(proposal_id)
