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
from approvals.gate import outside_agents
from approvals.gate.locks import lock_rows
from approvals.gate.sweep import subject_changed
from approvals.models import Mandate, Stop, User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, NoAuthority
from kitebase.desk import search
from kitebase.desk.erasure.address import Address
from kitebase.desk.erasure.holdings import Holdings, holdings
from kitebase.desk.imports import uploads
from kitebase.desk.imports.models import Upload
from kitebase.desk.models import Company, Customer, Mail, Message, Order, Refund, Ticket, TicketText
from kitebase.desk.scopes import names_of
from kitebase.desk.translation import store as translations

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
    for late in Mandate.objects.filter(pk__in=held.mandates(), erased_at=None).order_by("pk"):
        runs.erase(late.pk, by=by, why="with a customer")
    _scrub_files()


def _erase(held: Holdings, by: User | None) -> None:
    theirs, mandates = held.theirs, held.mandates()
    scopes = [name for customer in theirs.customers for name in names_of(customer)]
    working = Run.objects.filter(status=Run.Status.RUNNING, mandate__customer__in=scopes)
    may_read = Q(pk__in=working) | Q(pk__in=outside_agents.standing().filter(customer__in=scopes))
    lock_rows(Mandate.objects.filter(Q(pk__in=mandates) | may_read).order_by("pk"))
    files = held.saved_mail(mandates)
    for pk in sorted(mandates):
        runs.erase(pk, by=by, why="with a customer")
    Stop.objects.filter(pk__in=held.stops()).update(reason=ERASED)

    changed = _erase_from_tickets(held)
    for customer in theirs.customers:
        changed |= _delete(customer.pk, is_a_relay=theirs.is_a_relay)
    drafted = Mandate.objects.filter(pk__in=mandates).values_list("subject", flat=True)
    translations.forget(
        changed | {each.pk for each in Ticket.objects.by_any_key({*drafted}).values()}
    )
    for ticket in Ticket.objects.filter(pk__in=changed).select_related("customer__company"):
        search.index_ticket(ticket)
        subject_changed(ticket.key)
    # There is no telling whose tickets an uploaded file holds.
    uploads.forget(Upload.objects.all())
    _drop_unread_notices()
    detail = ", ".join(f"customer {customer.pk}" for customer in theirs.customers)
    audit.record(AuditAction.CUSTOMER_ERASED, None, by=by, detail=detail)
    pushes.refresh_pages(pushes.Topic.EVERYTHING)
    # Last, and before the commit: a file that won't go leaves the erasure to be run again.
    for path in files:
        path.unlink()


def _erase_from_tickets(held: Holdings) -> set[int]:
    """Gives the tickets that it has changed."""
    theirs, listings = held.theirs, held.listings()
    emptied = set(held.messages_that_go().values_list("ticket", flat=True))
    changed = {*held.messages_that_change().values_list("ticket", flat=True)}
    changed |= {*theirs.tickets, *listings, *held.copies.subjects}
    lock_rows(Ticket.objects.filter(pk__in=changed).order_by("pk"))

    held.copies.erase()
    Message.objects.filter(pk__in=held.written_elsewhere).update(body=ERASED)
    held.messages_that_go().delete()
    Mail.objects.filter(pk__in=held.mails).delete()
    Ticket.objects.filter(pk__in=theirs.shared).update(customer=None)
    _delete_tickets(Ticket.objects.filter(pk__in=theirs.tickets - theirs.shared))
    # One that a person has given to someone else is that customer's, even with nothing on it.
    given = Q(pk__in=theirs.involved, customer__isnull=False)
    _delete_tickets(Ticket.objects.filter(pk__in=emptied, messages=None).exclude(given))
    for ticket in Ticket.objects.filter(pk__in=listings):
        _take_off(ticket, held.address)
    return changed


def _take_off(ticket: Ticket, address: Address) -> None:
    for spelling in address.spellings:
        ticket.participants.pop(spelling, None)
    if ticket.reply_to in address.spellings:
        # While any mail of it names someone else, no other ticket's run may read it.
        naming = Mail.objects.filter(message__ticket=ticket, from_customer=True, reply_to__gt="")
        ticket.reply_to = naming.values_list("reply_to", flat=True).first() or ""
    ticket.save(update_fields=["participants", "reply_to"])


def _delete(customer_id: int, *, is_a_relay: bool) -> set[int]:
    """With any mail that has come since the search. Gives the tickets that it has changed."""
    # The strongest lock, so that no new row can point at them.
    list(Customer.objects.select_for_update().filter(pk=customer_id))
    owned = Ticket.objects.filter(customer=customer_id)
    written = Message.objects.filter(writer=customer_id)
    changed = {*owned.values_list("pk", flat=True), *written.values_list("ticket", flat=True)}
    if is_a_relay:
        owned.update(customer=None)
        written.update(writer=None)
    _delete_tickets(owned)
    written.delete()

    orders = Order.objects.filter(customer=customer_id)
    company = Company.objects.filter(customers=customer_id).first()
    alone = Company.objects.filter(pk=company.pk if company else 0).exclude(
        customers__in=Customer.objects.exclude(pk=customer_id)
    )
    Refund.objects.filter(order__in=orders).delete()
    for rows in (orders, Customer.objects.filter(pk=customer_id), alone):
        # Django admin's own history names what was edited there.
        kind, ids = ContentType.objects.get_for_model(rows.model), rows.values_list("pk", flat=True)
        LogEntry.objects.filter(content_type=kind, object_id__in=list(map(str, ids))).delete()
        rows.delete()
    return changed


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
            for index in ("desk_tickettext_fts", "desk_tickettext_terms"):
                # 'optimize' is quicker, but in a newer SQLite it may leave deleted words in place.
                cursor.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
            cursor.execute("VACUUM")
            if not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                return
    except OperationalError:
        pass
    raise Conflict(UNSCRUBBED)
