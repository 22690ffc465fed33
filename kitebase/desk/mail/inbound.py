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
from kitebase.desk.mail import drafts
from kitebase.desk.mail.filing import Filing
from kitebase.desk.mail.reader import Letter, read, read_heading
from kitebase.desk.models import Mail, in_ascii

logger = logging.getLogger(__name__)

FILE = "desk.file_mail"
TIME_TO_FILE = timedelta(minutes=1)
MAX_ATTEMPTS = 5


def receive(raw: bytes, road: Mail.Road) -> tuple[Mail, bool]:
    """The mail as it stands once it has been dealt with, and whether it was new."""
    saved, is_new = save(raw, road)
    filed = file(saved.pk, raw, from_an_archive=road == Mail.Road.IMPORT) if is_new else None
    return filed or saved, filed == saved


def save(raw: bytes, road: Mail.Road, *, size: int = 0) -> tuple[Mail, bool]:
    """Once this returns, the mail can't be lost. `size` is for one that was too large to fetch."""
    digest = hashlib.sha256(raw.replace(b"\r\n", b"\n").strip()).hexdigest()
    columns = {"raw": raw, "size": size or len(raw), "road": road, "due_at": _deadline()}
    with transaction.atomic():
        # Or a twin's row could refuse this one, and be dropped as a copy before it is fetched.
        _take_turn(digest)
        return Mail.objects.get_or_create(digest=digest, defaults=columns)


def file(pk: int, raw: bytes = b"", *, from_an_archive: bool = False) -> Mail | None:
    """Gives the mail, or the earlier one that it is a copy of. A repeat changes nothing.

    Whoever still has its `raw` bytes spares the memory for a second copy. The row can't tell
    an archive's mail from an inbox's old mail, so only whoever has read the archive can say so.
    """
    unfiled = Mail.objects.filter(pk=pk, state=Mail.State.SAVED)
    # Counted first, so that a mail that kills its reader is not tried for ever.
    unfiled.update(attempts=F("attempts") + 1, due_at=_deadline())
    try:
        if mail := (unfiled if raw else unfiled.defer(None)).first():
            return _file(mail, _read(mail, raw or bytes(mail.raw)), from_an_archive)
    except (InterfaceError, OperationalError):
        raise
    except Conflict:
        logger.info("The ticket of mail %s was merged meanwhile. The sweep will file it.", pk)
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
def _file(saved: Mail, letter: Letter, from_an_archive: bool) -> Mail | None:
    # One sender's mails are filed in turn, so that each sees the copies and threads before it.
    # Their row won't do as the lock: it may not exist, and a refund takes it after the ticket's.
    _take_turn(in_ascii(letter.heading.sender))
    mail = Mail.objects.filter(pk=saved.pk).first()
    if mail is None or mail.state != Mail.State.SAVED:
        return mail
    if first := Mail.objects.exclude(identity="").filter(identity=letter.identity).first():
        mail.delete()
        return first

    mail.message = message = Filing(mail, letter, from_an_archive).message()
    mail.state, mail.due_at, mail.identity = Mail.State.FILED, None, letter.identity
    mail.references = " ".join(letter.references)
    drafts.want(mail, message)
    mail.save()
    if message.automatic or mail.reply_to:
        pushes.refresh_pages(pushes.Topic.MAIL)
    return mail


def _take_turn(name: str) -> None:
    """Until the transaction ends. On SQLite, every transaction takes its turn already."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])


def _set_aside(pk: int, problem: str) -> None:
    unfiled = Mail.objects.filter(pk=pk, state=Mail.State.SAVED)
    unfiled.update(state=Mail.State.SET_ASIDE, problem=problem, due_at=None)
    pushes.refresh_pages(pushes.Topic.MAIL)


def _deadline() -> datetime:
    return timezone.now() + TIME_TO_FILE
