"""The notifications' Celery task."""

from celery import shared_task

from kitebase.notifications import digests


@shared_task(name=digests.TELL)
def tell(recipient_id: int) -> None:
    digests.tell(recipient_id)
