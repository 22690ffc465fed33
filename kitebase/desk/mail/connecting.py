"""Connects a mailbox by OAuth. A new connection is tested first, beside the one that is in use."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import DatabaseError, transaction
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import outages
from approvals.models import User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, NoAuthority
from kitebase import oauth
from kitebase.desk.imports.ledger import Ledger
from kitebase.desk.imports.models import Import
from kitebase.desk.mail import imap, mailbox, smtp, tokens
from kitebase.desk.mail.providers import account_of
from kitebase.desk.models import Connection, Mailbox
from kitebase.encryption import encrypt

OVERTAKEN = "The mailbox's connection has changed since. This is how it stands now."
DETAILS = ("provider", "grant", "address", "tenant", "client_id", "client_secret")


@dataclass(frozen=True)
class Inbox:
    mails: int
    uid_validity: int
    next_uid: int


@transaction.atomic
def draft(*, by: User, client_secret: str, **details: str) -> Connection:
    _take_turn(by)
    return _replace_draft(client_secret=encrypt(client_secret), **details)


@transaction.atomic
def take_consent(connection: Connection, answer: Mapping[str, Any], *, by: User) -> Connection:
    """New tokens make a draft too, so that signing in as the wrong person breaks nothing."""
    _take_turn(by, connection)
    if not answer.get("refresh_token"):
        raise oauth.Refused(
            f"{connection.get_provider_display()} gave no lasting access. Check the application's "
            "permissions, and sign in again."
        )
    details = {name: getattr(connection, name) for name in DETAILS}
    return _replace_draft(**details, **tokens.columns_of(answer))


def test(connection: Connection) -> Inbox:
    """Sign in to read and to send. It takes no mail, and sends none."""
    row, account = Connection.objects.filter(pk=connection.pk), account_of(connection)
    row.update(mails=None)
    tokens.access_token(connection)
    try:
        with imap.signed_in(account) as server:
            status = server.folder.status(account.folder, ["MESSAGES", "UIDVALIDITY", "UIDNEXT"])
    except DatabaseError:
        raise
    except Exception as error:
        raise oauth.Failed(f"Mail can't be read. {imap.explain(error, account)}") from None
    try:
        smtp.try_signing_in(connection)
    except oauth.Failed as error:
        raise oauth.Failed(f"Mail can be read, but not sent. {error}") from None
    row.update(mails=status["MESSAGES"])
    return Inbox(status["MESSAGES"], status["UIDVALIDITY"], status["UIDNEXT"])


def carries_on(connection: Connection) -> bool:
    """Whether its mailbox is the one being read, which leaves no old mail to ask about."""
    box = mailbox.current()
    is_begun = box and (box.started_at or box.succeeded_at)
    return bool(box and is_begun and box.name == account_of(connection).name)


@transaction.atomic
def put_in_use(connection: Connection, inbox: Inbox, *, by: User, imports_old_mail: bool) -> None:
    """`inbox` is what its test has just seen."""
    _take_turn(by, connection)
    box, now = Mailbox.objects.filter(pk=mailbox.row_of(account_of(connection)).pk), timezone.now()
    if not carries_on(connection):
        record = Ledger.begin(Import.Kind.MAILS, by=by).record if imports_old_mail else None
        box.update(
            started_at=now,
            uid_validity=inbox.uid_validity,
            first_uid=inbox.next_uid,
            next_uid=inbox.next_uid,
            old_uid=1 if record else None,
            import_id=record.pk if record else None,
        )
    box.filter(lease=None).update(due_at=now)
    Connection.objects.filter(in_use=True).delete()
    Connection.objects.filter(pk=connection.pk).update(in_use=True)
    detail = f"{connection}, by {connection.grant}"
    audit.record(AuditAction.MAILBOX_CONNECTED, None, by=by, detail=detail)
    transaction.on_commit(_end_outages)


@transaction.atomic
def forget(connection: Connection, *, by: User) -> None:
    _take_turn(by, connection)
    if connection.in_use:
        if settings.MAIL_FOLDER and outages.deliveries(smtp.MAIL_SERVER).exists():
            raise Conflict(
                "Replies are waiting to be sent, and would only be saved to a folder. Connect this "
                "mailbox or another, or set EMAIL_URL first."
            )
        audit.record(AuditAction.MAILBOX_DISCONNECTED, None, by=by, detail=str(connection))
        transaction.on_commit(_end_outages)
    connection.delete()


def _replace_draft(**columns: Any) -> Connection:
    Connection.objects.filter(in_use=False).delete()
    return Connection.objects.create(**columns)


def _take_turn(by: User, seen: Connection | None = None) -> None:
    if by not in User.objects.lock_admins():
        raise NoAuthority("Only an admin can connect a mailbox.")
    if seen and not Connection.objects.filter(pk=seen.pk, in_use=seen.in_use).exists():
        raise Conflict(OVERTAKEN)


def _end_outages() -> None:
    """They were the old connection's. This also sends the replies that were held."""
    outages.report_working(mailbox.MAILBOX)
    outages.report_working(smtp.MAIL_SERVER)
    pushes.refresh_pages(pushes.Topic.MAIL)
