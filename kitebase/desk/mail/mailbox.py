"""Fetches new mail, in one poll at a time. A poll may die at any point: a mail counts once."""

import re
from datetime import datetime, timedelta
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.encoding import force_str
from imap_tools import BaseMailBox

from approvals.gate import outages
from approvals.models.services import Service
from approvals.plumbing import pushes, task_queue
from approvals.plumbing.leases import kept_alive, lease_end
from approvals.plumbing.patience import next_try
from kitebase.desk.mail import imap, inbound
from kitebase.desk.mail.account import Account
from kitebase.desk.models import Mail, Mailbox

POLL = "desk.poll_mailbox"
MAILBOX = Service("mailbox", "The mailbox", "New mail waits there, and comes in once it is back.")


class Refused(Exception):
    """The server said no to one command, and will still take others."""


def sweep() -> None:
    if settings.IMAP_ACCOUNT and (mailbox := _row_of(settings.IMAP_ACCOUNT)).is_due:
        task_queue.top_up(POLL, [mailbox.pk])


def current() -> Mailbox | None:
    """How far IMAP_URL has been read, or None if it is not set."""
    if settings.IMAP_ACCOUNT is None:
        return None
    name = settings.IMAP_ACCOUNT.name
    return Mailbox.objects.filter(name=name).first() or Mailbox(name=name)


def poll_now(account: Account) -> None:
    """Unless a poll is under way."""
    pk = _row_of(account).pk
    Mailbox.objects.filter(pk=pk, lease=None).update(due_at=timezone.now())
    poll(pk)


def poll(pk: int) -> None:
    account, lease = settings.IMAP_ACCOUNT, uuid4()
    row = Mailbox.objects.filter(pk=pk, name=account.name if account else "")
    due = row.filter(due_at__lte=timezone.now())
    if account is None or not due.update(lease=lease, due_at=lease_end()):
        return
    try:
        with kept_alive(Mailbox(pk=pk, lease=lease)):
            _fetch_new(account, row)
    finally:
        row.filter(lease=lease).update(lease=None, due_at=_next_poll())


def _row_of(account: Account) -> Mailbox:
    return Mailbox.objects.get_or_create(name=account.name, defaults={"due_at": timezone.now()})[0]


def _fetch_new(account: Account, row: QuerySet[Mailbox]) -> None:
    # What a poll that died had saved goes first, or its answers would open tickets of their own.
    for mail in Mail.objects.filter(state=Mail.State.SAVED, road=Mail.Road.MAILBOX):
        inbound.file(mail.pk)
    try:
        with imap.signed_in(account) as server:
            _take_all(server, _new_uids(server, account.folder, row), row)
    except DatabaseError:
        raise
    except Exception as error:
        outages.report_failing(MAILBOX, imap.explain(error, account))
    else:
        is_first = row.filter(succeeded_at=None).exists()
        row.update(succeeded_at=timezone.now())
        outages.report_working(MAILBOX)
        if is_first:
            pushes.refresh_pages(pushes.Topic.MAIL)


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


def _next_poll() -> datetime:
    usual = timezone.now() + timedelta(seconds=settings.POLL_SECONDS)
    since = outages.failing(MAILBOX).values_list("failing_since", flat=True).first()
    return max(usual, next_try(since)) if since else usual
