"""Fetches new mail over IMAP. Polls may overlap or die at any point, since a mail counts once."""

import logging
import re
import ssl
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.encoding import force_str
from imap_tools import BaseMailBox, MailBox, MailboxLoginError, MailBoxStartTls

from approvals.plumbing import pushes, task_queue
from approvals.plumbing.text import clean
from kitebase.desk.mail import inbound
from kitebase.desk.mail.account import Account
from kitebase.desk.models import Mail, Mailbox

logger = logging.getLogger(__name__)

POLL = "desk.poll_mailbox"
TIMEOUT = 20
MAX_PROBLEM = 300


class Refused(Exception):
    """The server said no to one command, and will still take others."""


def sweep() -> None:
    if settings.IMAP_ACCOUNT is None:
        return
    mailbox, _ = Mailbox.objects.get_or_create(name=settings.IMAP_ACCOUNT.name)
    due = Mailbox.objects.filter(pk=mailbox.pk, due_at__lte=timezone.now())
    if mailbox.due_at <= timezone.now() and due.update(due_at=_next_poll()):
        task_queue.top_up(POLL, [mailbox.pk])


def current() -> Mailbox | None:
    """How the polls of IMAP_URL have gone, or None if it is not set."""
    if settings.IMAP_ACCOUNT is None:
        return None
    name = settings.IMAP_ACCOUNT.name
    return Mailbox.objects.filter(name=name).first() or Mailbox(name=name)


def poll(pk: int) -> None:
    account = settings.IMAP_ACCOUNT
    row = Mailbox.objects.filter(pk=pk, name=account.name if account else "")
    if account is None or (before := row.first()) is None:
        return
    # What a poll that died had saved goes first, or its answers would open tickets of their own.
    for mail in Mail.objects.filter(state=Mail.State.SAVED, road=Mail.Road.MAILBOX):
        inbound.file(mail.pk)
    try:
        _fetch_new(account, row)
    except DatabaseError:
        raise
    except Exception as error:
        problem = _explain(error)
        if not before.is_failing:
            logger.warning("The mailbox could not be read. %s", problem)
        row.update(failed_at=timezone.now(), problem=problem)
    else:
        row.update(succeeded_at=timezone.now())
    if before.succeeded_at is None or row.get().is_failing != before.is_failing:
        pushes.refresh_pages(pushes.Topic.MAIL)


def _fetch_new(account: Account, row: QuerySet[Mailbox]) -> None:
    connect = MailBoxStartTls if account.starttls else MailBox
    # Without a context, imaplib would accept any certificate.
    tls = ssl.create_default_context()
    server = connect(account.host, account.port, timeout=TIMEOUT, ssl_context=tls)
    try:
        login = server.login if f"{account.user}{account.password}".isascii() else server.login_utf8
        login(account.user, account.password, initial_folder=None)
        _take_all(server, _new_uids(server, account.folder, row), row)
        server.logout()
    finally:
        with suppress(OSError):
            server.client.shutdown()


def _take_all(server: BaseMailBox, uids: list[int], row: QuerySet[Mailbox]) -> None:
    """A mail that the server won't hand over holds up no other. It is left unread for next time."""
    refusal = None
    for uid in uids:
        try:
            mail = _save(server, uid)
        except Refused as error:
            mail, refusal = None, error
        # Not `flag`, which would also expunge what people have marked as deleted.
        _ask(server, "STORE", uid, "+FLAGS.SILENT" if mail else "-FLAGS.SILENT", r"(\Seen)")
        if mail:
            inbound.file(mail.pk)
        row.filter(next_uid__lte=uid).update(next_uid=uid + 1)
        row.update(due_at=_next_poll())
    if refusal:
        raise refusal


def _new_uids(server: BaseMailBox, folder: str, row: QuerySet[Mailbox]) -> list[int]:
    """All that is unread, and all that came since the last poll, even if a person has opened it."""
    status = server.folder.status(folder, ["UIDVALIDITY", "UIDNEXT"])
    server.folder.set(folder)
    renumbered = row.exclude(uid_validity=status["UIDVALIDITY"])
    renumbered.update(uid_validity=status["UIDVALIDITY"], next_uid=status["UIDNEXT"])
    first = row.get().next_uid
    unread = map(int, server.uids("UNSEEN UNDELETED", charset=None))
    # A range that ends in * always holds the last mail, however old.
    since = map(int, server.uids(f"UID {first}:* UNDELETED", charset=None))
    return sorted({*unread, *(uid for uid in since if uid >= first)})


def _save(server: BaseMailBox, uid: int) -> Mail | None:
    """None if it has just been removed. The library's `fetch` would not give the bytes."""
    stated = re.search(r"RFC822\.SIZE (\d+)", str(_ask(server, "FETCH", uid, "(RFC822.SIZE)")))
    if stated is None:
        return None
    too_large = int(stated[1]) > settings.MAX_MAIL_SIZE
    answer = _ask(server, "FETCH", uid, f"(BODY.PEEK[{'HEADER' if too_large else ''}])")
    raw = next((item[1] for item in answer if isinstance(item, tuple)), b"")
    if not raw and int(stated[1]):
        raise Refused(f"It did not hand over the mail with UID {uid}.")
    return inbound.save(raw, Mail.Road.MAILBOX, size=int(stated[1]) if too_large else 0)[0]


def _ask(server: BaseMailBox, command: str, uid: int, *arguments: str) -> list[object]:
    status, answer = server.client.uid(command, str(uid), *arguments)
    if status != "OK":
        raise Refused(f"{command} of UID {uid}: {force_str(answer[0], errors='replace')}")
    return list(answer)


def _explain(error: Exception) -> str:
    if isinstance(error, MailboxLoginError):
        return "The server refused the user name or password in IMAP_URL."
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"The server's certificate is not trusted: {error.verify_message}."
    cause = "could not be reached" if isinstance(error, OSError) else "gave an error"
    return clean(f"The server {cause}: {error}")[:MAX_PROBLEM]


def _next_poll() -> datetime:
    return timezone.now() + timedelta(seconds=settings.POLL_SECONDS)
