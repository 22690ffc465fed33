"""The desk's Celery tasks."""

from celery import shared_task

from kitebase.desk.help import embedding
from kitebase.desk.mail import drafts, inbound, mailbox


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
