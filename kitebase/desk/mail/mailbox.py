"""Fetches new mail, in one poll at a time. A poll may die at any point: a mail counts once."""

import logging
import re
from datetime import datetime, timedelta
from uuid import uuid4

from dateutil.parser import parse
from django.conf import settings
from django.db import DatabaseError
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.encoding import force_str
from imap_tools import AND, BaseMailBox

from approvals.gate import outages
from approvals.models.services import Service
from approvals.plumbing import pushes, task_queue
from approvals.plumbing.leases import kept_alive, lease_end
from approvals.plumbing.patience import next_try
from kitebase.desk.imports.ledger import Ledger
from kitebase.desk.imports.mail import write_down
from kitebase.desk.imports.models import Entry, Import
from kitebase.desk.mail import imap, inbound
from kitebase.desk.mail.account import Account
from kitebase.desk.mail.providers import account_of
from kitebase.desk.models import Connection, Mail, Mailbox

logger = logging.getLogger(__name__)

POLL = "desk.poll_mailbox"
MAILBOX = Service("mailbox", "The mailbox", "New mail waits there, and comes in once it is back.")
OLD_AT_ONCE = 50
"""New mail is looked for between one such batch and the next."""
CLOCKS_DIFFER = timedelta(hours=1)


class Refused(Exception):
    """The server said no to one command, and will still take others."""


def in_use() -> Account | None:
    """The mailbox that is connected, or else that of IMAP_URL."""
    connection = Connection.current()
    return account_of(connection) if connection else settings.IMAP_ACCOUNT


def sweep() -> None:
    if (account := in_use()) and (mailbox := row_of(account)).is_due:
        task_queue.top_up(POLL, [mailbox.pk])


def current() -> Mailbox | None:
    """How far the mailbox has been read, or None if there is none."""
    if (account := in_use()) is None:
        return None
    return Mailbox.objects.filter(name=account.name).first() or Mailbox(name=account.name)


def poll_now(account: Account) -> None:
    """Unless a poll is under way."""
    pk = row_of(account).pk
    Mailbox.objects.filter(pk=pk, lease=None).update(due_at=timezone.now())
    poll(pk)


def poll(pk: int) -> None:
    account, lease = in_use(), uuid4()
    row = Mailbox.objects.filter(pk=pk, name=account.name if account else "")
    due = row.filter(due_at__lte=timezone.now())
    if account is None or not due.update(lease=lease, due_at=lease_end()):
        return
    try:
        with kept_alive(Mailbox(pk=pk, lease=lease)):
            _fetch_new(account, row)
    finally:
        row.filter(lease=lease).update(lease=None, due_at=_next_poll(row))


def row_of(account: Account) -> Mailbox:
    return Mailbox.objects.get_or_create(name=account.name, defaults={"due_at": timezone.now()})[0]


def _fetch_new(account: Account, row: QuerySet[Mailbox]) -> None:
    # What a poll that died had saved goes first, or its answers would open tickets of their own.
    for mail in Mail.objects.filter(state=Mail.State.SAVED, road=Mail.Road.MAILBOX):
        inbound.file(mail.pk)
    try:
        with imap.signed_in(account) as server:
            _take_all(server, _new_uids(server, account.folder, row), row)
            _import_some(server, row)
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
    refusal, started_at = None, row.get().started_at
    for uid in uids:
        try:
            mail = _save(server, uid, _road_of(server, uid, started_at))
        except Refused as error:
            mail, refusal = None, error
        # Not `flag`, which would also expunge what people have marked as deleted.
        _ask(server, "STORE", uid, "+FLAGS.SILENT" if mail else "-FLAGS.SILENT", r"(\Seen)")
        if mail:
            inbound.file(mail.pk)
        row.filter(next_uid__lte=uid).update(next_uid=uid + 1)
    if refusal:
        raise refusal


def _road_of(server: BaseMailBox, uid: int, started_at: datetime | None) -> Mail.Road:
    """Old mail that someone moves into the inbox starts no run, since there may be thousands."""
    if started_at:
        answer = _ask(server, "FETCH", uid, "(INTERNALDATE)")
        stated = re.search(r'INTERNALDATE "([^"]+)"', str(answer))
        if stated and parse(stated[1]) < started_at - CLOCKS_DIFFER:
            return Mail.Road.IMPORT
    return Mail.Road.MAILBOX


def _import_some(server: BaseMailBox, row: QuerySet[Mailbox]) -> None:
    """The next of the mails that were there before, which are left as read or unread as they were.

    One that the server won't hand over is passed over once it hands over a later one.
    """
    box, refusal = row.get(), None
    if box.old_uid is None:
        return
    # An import that is being undone goes no further.
    wanted = Import.objects.filter(pk=box.import_id or 0, due_at=None, undone_at=None)
    ledger = Ledger(wanted.first())
    found = server.uids(f"UID {box.old_uid}:* UNDELETED", charset=None) if ledger.record else ()
    left = sorted(uid for uid in map(int, found) if box.old_uid <= uid < box.first_uid)
    for uid in left[:OLD_AT_ONCE]:
        try:
            saved = _save(server, uid, Mail.Road.IMPORT)
        except Refused as error:
            logger.warning("The old mail with UID %s was not handed over", uid)
            refusal = error
            continue
        if saved and saved.state == Mail.State.SAVED:
            filed = inbound.file(saved.pk)
            if filed and filed == saved and filed.message:
                write_down(filed.message, ledger)
        row.update(old_uid=uid + 1)
        refusal = None
    if refusal:
        raise refusal
    if len(left) <= OLD_AT_ONCE:
        row.update(old_uid=None)
        tickets = Entry.objects.filter(record=ledger.record).count()
        ledger.end(f"The mailbox's old mail: {tickets:,} ticket{pluralize(tickets)}.")
        pushes.refresh_pages(pushes.Topic.MAIL)


def _new_uids(server: BaseMailBox, folder: str, row: QuerySet[Mailbox]) -> list[int]:
    """All that is unread, and all that came since the last poll, even if a person has opened it."""
    status = server.folder.status(folder, ["UIDVALIDITY", "UIDNEXT"])
    server.folder.set(folder)
    if (box := row.get()).uid_validity != status["UIDVALIDITY"]:
        _renumber(server, box, status["UIDVALIDITY"], status["UIDNEXT"])
    unread = map(int, server.uids(f"UID {box.first_uid}:* UNSEEN UNDELETED", charset=None))
    # A range that ends in * always holds the last mail, however old.
    since = map(int, server.uids(f"UID {box.next_uid}:* UNDELETED", charset=None))
    new = {*unread, *(uid for uid in since if uid >= box.next_uid)}
    return sorted(uid for uid in new if uid >= box.first_uid)


def _renumber(server: BaseMailBox, box: Mailbox, validity: int, next_uid: int) -> None:
    """Only dates now say where the old mail ends. An import begins again, and doubles nothing."""
    box.uid_validity, box.next_uid = validity, next_uid
    if box.started_at:
        # The server counts days in a zone of its own.
        since = AND(date_gte=(box.started_at - timedelta(days=1)).date())
        box.first_uid = min(map(int, server.uids(since, charset=None)), default=next_uid)
        box.old_uid = box.old_uid and 1
    box.save(update_fields=["uid_validity", "next_uid", "first_uid", "old_uid"])


def _save(server: BaseMailBox, uid: int, road: Mail.Road) -> Mail | None:
    """None if it has just been removed. The library's `fetch` would not give the bytes."""
    stated = re.search(r"RFC822\.SIZE (\d+)", str(_ask(server, "FETCH", uid, "(RFC822.SIZE)")))
    if stated is None:
        return None
    too_large = int(stated[1]) > settings.MAX_MAIL_SIZE
    answer = _ask(server, "FETCH", uid, f"(BODY.PEEK[{'HEADER' if too_large else ''}])")
    raw = next((item[1] for item in answer if isinstance(item, tuple)), b"")
    if not raw and int(stated[1]):
        raise Refused(f"It did not hand over the mail with UID {uid}.")
    return inbound.save(raw, road, size=int(stated[1]) if too_large else 0)[0]


def _ask(server: BaseMailBox, command: str, uid: int, *arguments: str) -> list[object]:
    status, answer = server.client.uid(command, str(uid), *arguments)
    if status != "OK":
        raise Refused(f"{command} of UID {uid}: {force_str(answer[0], errors='replace')}")
    return list(answer)


def _next_poll(row: QuerySet[Mailbox]) -> datetime:
    usual = timezone.now() + timedelta(seconds=settings.POLL_SECONDS)
    if since := outages.failing(MAILBOX).values_list("failing_since", flat=True).first():
        return max(usual, next_try(since))
    return timezone.now() if row.exclude(old_uid=None).exists() else usual
