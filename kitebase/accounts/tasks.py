"""The accounts' Celery task."""

from celery import shared_task

from kitebase.accounts import passwords


@shared_task(name=passwords.MAIL_RESET)
def mail_reset(user_id: int) -> None:
    passwords.mail_reset(user_id)
