"""The imports' Celery tasks."""

from celery import shared_task

from kitebase.desk.imports import undo, uploads, worker


@shared_task(name=uploads.READ)
def read_upload(upload_id: int) -> None:
    worker.read_upload(upload_id)


@shared_task(name=undo.UNDO)
def undo_import(import_id: int) -> None:
    undo.take_up(import_id)
