"""The imports' Celery task."""

from celery import shared_task

from kitebase.desk.imports import uploads, worker


@shared_task(name=uploads.READ)
def read_upload(upload_id: int) -> None:
    worker.read_upload(upload_id)
