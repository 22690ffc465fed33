"""The desk's Celery tasks."""

from celery import shared_task

from kitebase.desk.help import embedding
from kitebase.desk.mail import drafts, inbound, mailbox
from kitebase.desk.notices import all_clear
from kitebase.desk.translation import store, worker


@shared_task(name=mailbox.POLL)
def poll_mailbox(mailbox_id: int) -> None:
    mailbox.poll(mailbox_id)


@shared_task(name=inbound.FILE)
def file_mail(mail_id: int) -> None:
    inbound.file(mail_id)


@shared_task(name=drafts.START)
def start_draft(ticket_id: int) -> None:
    drafts.start(ticket_id)


@shared_task(name=embedding.EMBED)
def embed_articles(job_id: int) -> None:
    embedding.run(job_id)


@shared_task(name=all_clear.SEND)
def send_all_clear(all_clear_id: int) -> None:
    all_clear.work_on(all_clear_id)


@shared_task(name=store.TRANSLATE)
def translate(translation_id: int) -> None:
    worker.translate(translation_id)
