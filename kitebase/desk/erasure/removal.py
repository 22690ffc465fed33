"""Erases what is held of an address. The audit log stays whole, and no figure changes."""

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection, transaction
from django.db.models import Q, QuerySet

from agent import runs
from agent.models import Run
from approvals import audit
from approvals.audit import AuditAction
from approvals.audit.erasure import ERASED
from approvals.gate.locks import lock_rows
from approvals.models import Mandate, Stop, User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, NoAuthority
from kitebase.desk import search
from kitebase.desk.erasure.holdings import Holdings, holdings
from kitebase.desk.imports import uploads
from kitebase.desk.imports.models import Upload
from kitebase.desk.models import (
    Company,
    Customer,
    Message,
    Refund,
    Ticket,
    TicketText,
)
from kitebase.desk.scopes import names_of

UNSCRUBBED = (
    "The data is erased, but another process is reading the database, so traces may be left in its "
    "files. Run `kitebase erase_customer` for that address again."
)


def erase(email: str, *, by: User | None) -> None:
    """`by` is None on the command line. Either all of it goes, or none."""
    if by and not by.is_admin:
        raise NoAuthority("Only an admin can erase a customer.")
    held = holdings(email)
    # The search for copies is slow, and so comes before any lock.
    if any(held.counts().values()):
        with transaction.atomic():
            _erase(held, by)
    # A colleague's run may have read the rows just before they went.
    for pk in held.mandates().filter(erased_at=None).values_list("pk", flat=True):
        runs.erase(pk, by=by, why="with a customer")
    _scrub_files()


def _erase(held: Holdings, by: User | None) -> None:
    customer = held.customer
    scopes = names_of(customer) if customer else []
    working = Run.objects.filter(status=Run.Status.RUNNING, mandate__customer__in=scopes)
    lock_rows(Mandate.objects.filter(Q(pk__in=held.mandates()) | Q(pk__in=working)).order_by("pk"))
    files, mails = list(held.saved_mail()), held.mails()
    written = Message.objects.filter(
        pk__in=list(held.written_elsewhere().values_list("pk", flat=True))
    )
    for pk in list(held.mandates().values_list("pk", flat=True)):
        runs.erase(pk, by=by, why="with a customer")

    strays = Message.objects.filter(mail__in=mails).exclude(ticket__in=held.ticket_ids)
    changing = Q(pk__in=written) | Q(pk__in=strays) | Q(pk__in=held.copies.messages())
    touched = {*Message.objects.filter(changing).values_list("ticket", flat=True)}
    held.copies.erase()
    written.update(body=ERASED)
    Stop.objects.filter(pk__in=held.stops()).update(reason=ERASED)
    strays.delete()
    mails.delete()
    for ticket in Ticket.objects.filter(pk__in=touched):
        if ticket.messages.exists():
            search.index_ticket(ticket)
        else:
            _delete_tickets(Ticket.objects.filter(pk=ticket.pk))
    if customer:
        _delete(customer.pk)
    # There is no telling whose tickets an uploaded file holds.
    uploads.forget(Upload.objects.all())
    _drop_unread_notices()
    audit.record(
        AuditAction.CUSTOMER_ERASED,
        None,
        by=by,
        detail=f"customer {customer.pk}" if customer else "",
    )
    pushes.refresh_pages(pushes.Topic.EVERYTHING)
    # Last, and before the commit: a file that won't go leaves the erasure to be run again.
    for path in files:
        path.unlink()


def _delete(customer_id: int) -> None:
    customer = Customer.objects.select_for_update().get(pk=customer_id)
    orders = customer.orders.all()
    alone = Company.objects.filter(pk=customer.company_id or 0).exclude(
        customers__in=Customer.objects.exclude(pk=customer_id)
    )
    _delete_tickets(customer.tickets.all())
    Refund.objects.filter(order__in=orders).delete()
    for rows in (orders, Customer.objects.filter(pk=customer_id), alone):
        # Django admin's own history names what was edited there.
        kind, ids = ContentType.objects.get_for_model(rows.model), rows.values_list("pk", flat=True)
        LogEntry.objects.filter(content_type=kind, object_id__in=list(map(str, ids))).delete()
        rows.delete()


def _delete_tickets(tickets: QuerySet[Ticket]) -> None:
    TicketText.objects.filter(pk__in=tickets).delete()
    tickets.delete()


def _drop_unread_notices() -> None:
    """A notice such as “Email Dana: sent” waits in a session until its page is opened."""
    for session in Session.objects.iterator():
        if (data := session.get_decoded()).pop("_messages", None):
            Session.objects.filter(pk=session.pk).update(session_data=SessionStore().encode(data))


def _scrub_files() -> None:
    """SQLite keeps deleted text in its full-text index, its free pages and its write-ahead log."""
    if connection.vendor != "sqlite":
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute(
                "INSERT INTO desk_tickettext_fts (desk_tickettext_fts) VALUES ('optimize')"
            )
            cursor.execute("VACUUM")
            if not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                return
    except OperationalError:
        pass
    raise Conflict(UNSCRUBBED)
