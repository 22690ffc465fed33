"""Takes a mail in: its bytes are saved first, then it is filed on a ticket or set aside."""

import hashlib
import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.sweep import AT_ONCE
from approvals.models import User
from approvals.plumbing import pushes, task_queue
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.plumbing.text import clean
from kitebase.desk import tickets
from kitebase.desk.mail import drafts, threads
from kitebase.desk.mail.addresses import own_address
from kitebase.desk.mail.history import without_history
from kitebase.desk.mail.reader import Letter, read, read_heading
from kitebase.desk.models import Mail, Message, Ticket

logger = logging.getLogger(__name__)

FILE = "desk.file_mail"
TIME_TO_FILE = timedelta(minutes=1)
MAX_ATTEMPTS = 5
NO_SUBJECT = "(no subject)"
NO_TEXT = "(This mail has no text.)"


def receive(raw: bytes, road: Mail.Road) -> tuple[Mail, bool]:
    """The mail as it stands once it has been dealt with, and whether it was new."""
    saved, is_new = save(raw, road)
    filed = file(saved.pk, raw) if is_new else None
    return filed or saved, filed == saved


def save(raw: bytes, road: Mail.Road, *, size: int = 0) -> tuple[Mail, bool]:
    """Once this returns, the mail can't be lost. `size` is for one that was too large to fetch."""
    digest = hashlib.sha256(raw.replace(b"\r\n", b"\n").strip()).hexdigest()
    columns = {"raw": raw, "size": size or len(raw), "road": road, "due_at": _deadline()}
    return Mail.objects.get_or_create(digest=digest, defaults=columns)


def file(pk: int, raw: bytes = b"") -> Mail | None:
    """Gives the mail, or the earlier one that it is a copy of. A repeat changes nothing.

    Whoever still has its `raw` bytes spares the memory for a second copy.
    """
    unfiled = Mail.objects.filter(pk=pk, state=Mail.State.SAVED)
    # Counted first, so that a mail that kills its reader is not tried for ever.
    unfiled.update(attempts=F("attempts") + 1, due_at=_deadline())
    try:
        if mail := (unfiled if raw else unfiled.defer(None)).first():
            return _file(mail, _read(mail, raw or bytes(mail.raw)))
    except (InterfaceError, OperationalError):
        raise
    except Invalid as error:
        _set_aside(pk, str(error))
    except RecursionError:
        _set_aside(pk, "A header of it is nested too deeply.")
    except Exception as error:
        logger.exception("Mail %s could not be read", pk)
        _set_aside(pk, f"It could not be read ({type(error).__name__}). The log has the details.")
    return Mail.objects.filter(pk=pk).first()


def retry(mail: Mail) -> Mail | None:
    aside = Mail.objects.filter(pk=mail.pk, state=Mail.State.SET_ASIDE)
    if not aside.update(state=Mail.State.SAVED, problem="", attempts=0, due_at=_deadline()):
        raise Conflict("This mail is no longer set aside.")
    pushes.refresh_pages(pushes.Topic.MAIL)
    return file(mail.pk)


@transaction.atomic
def discard(mail: Mail, *, by: User) -> None:
    if not by.is_manager:
        raise NoAuthority("Only a manager can discard a mail.")
    if not Mail.objects.filter(pk=mail.pk, state=Mail.State.SET_ASIDE).delete()[0]:
        raise Conflict("This mail is no longer set aside.")
    audit.record(AuditAction.MAIL_DISCARDED, None, by=by, detail=str(mail))
    pushes.refresh_pages(pushes.Topic.MAIL)


def sweep() -> None:
    """Finds the mail that was saved by a process that then died."""
    overdue = Mail.objects.filter(state=Mail.State.SAVED, due_at__lte=timezone.now())
    for pk in overdue.values_list("pk", flat=True)[:AT_ONCE]:
        if overdue.filter(pk=pk).update(due_at=_deadline()):
            task_queue.enqueue(FILE, pk)


def _read(mail: Mail, raw: bytes) -> Letter:
    if mail.attempts > MAX_ATTEMPTS:
        raise Invalid(f"Reading it was begun {MAX_ATTEMPTS} times, and never ended.")
    heading = read_heading(raw)
    Mail.objects.filter(pk=mail.pk).update(sender=heading.sender, subject=heading.subject)
    if mail.size > len(raw):
        raise Invalid(
            f"It was over the limit of {settings.MAX_MAIL_SIZE // 2**20} MiB, so only its headers "
            "were fetched. The whole of it is still in the mailbox."
        )
    return read(raw)


@transaction.atomic
def _file(saved: Mail, letter: Letter) -> Mail | None:
    _take_turn(letter.heading.sender)
    mail = Mail.objects.filter(pk=saved.pk).first()
    if mail is None or mail.state != Mail.State.SAVED:
        return mail
    if first := Mail.objects.exclude(identity="").filter(identity=letter.identity).first():
        mail.delete()
        return first

    mail.message = message = _add_to_ticket(mail, letter)
    message.mail_id = letter.message_id
    message.save(update_fields=["mail_id"])
    mail.state, mail.due_at, mail.identity = Mail.State.FILED, None, letter.identity
    mail.nature, mail.references = letter.nature, " ".join(letter.references)
    mail.full_text = letter.text if message.body != clean(letter.text) else ""
    if mail.road != Mail.Road.IMPORT and not letter.is_automatic:
        drafts.want(mail, message.ticket)
    mail.save()
    if letter.is_automatic:
        pushes.refresh_pages(pushes.Topic.MAIL)
    return mail


def _take_turn(sender: str) -> None:
    """One sender's mails are filed in turn, so that each sees the copies and threads before it.

    Their row won't do as the lock: it may not exist, and a refund takes it after the ticket's.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [sender])


def _add_to_ticket(mail: Mail, letter: Letter) -> Message:
    heading, at, files = letter.heading, mail.received_at, letter.files
    if mail.road == Mail.Road.IMPORT:
        at = min(heading.written_at or at, at)
        # Only an archive is believed when it says that a mail is the desk's own.
        if heading.sender == own_address() and (question := threads.answered_by(letter)):
            body = _body(letter, question.ticket)
            return tickets.add_message(
                question.ticket, Message.Kind.REPLY, body, at=at, attachments=files
            )

    reply = threads.reply_that_drew(letter)
    ticket = reply.ticket if reply else threads.senders_ticket(letter)
    body = _body(letter, ticket)
    if ticket is None:
        return tickets.open_ticket(
            subject=heading.subject or NO_SUBJECT,
            body=body,
            customer_email=heading.sender,
            customer_name=heading.sender_name,
            at=at,
            automatic=letter.is_automatic,
            attachments=files,
        ).messages.get()
    if reply and letter.nature == Mail.Nature.BOUNCE:
        tickets.set_status(ticket, Ticket.Status.OPEN)
        Message.objects.filter(pk=reply.pk).update(bounced=True)
    return tickets.add_message(
        ticket, Message.Kind.CUSTOMER, body, at=at, automatic=letter.is_automatic, attachments=files
    )


def _body(letter: Letter, ticket: Ticket | None) -> str:
    return without_history(clean(letter.text), ticket).strip() or ("" if letter.files else NO_TEXT)


def _set_aside(pk: int, problem: str) -> None:
    unfiled = Mail.objects.filter(pk=pk, state=Mail.State.SAVED)
    unfiled.update(state=Mail.State.SET_ASIDE, problem=problem, due_at=None)
    pushes.refresh_pages(pushes.Topic.MAIL)


def _deadline() -> datetime:
    return timezone.now() + TIME_TO_FILE
