"""The gate's Celery tasks."""

from celery import shared_task

from approvals.gate import execution, intake


@shared_task(name=intake.DELIVER)
def deliver(proposal_id: int) -> None:
    execution.deliver(proposal_id)
