"""Takes back what an import did, apart from whatever people have worked on since."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import TypeVar

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Model, Prefetch, Q, QuerySet
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.locks import lock_rows
from approvals.gate.sweep import subject_changed
from approvals.models import Mandate, User
from approvals.plumbing import pushes, task_queue
from approvals.plumbing.errors import Conflict, NoAuthority
from approvals.plumbing.leases import lease_end
from kitebase.desk import refunds, search
from kitebase.desk.articles import article_changed
from kitebase.desk.imports.ledger import (
    OF_A_MESSAGE,
    State,
    article_state,
    message_state,
    order_state,
    ticket_state,
)
from kitebase.desk.imports.models import Entry, Import, Upload
from kitebase.desk.models import Article, Company, Customer, Message, Order, Ticket, TicketText
from kitebase.desk.scopes import names_of, sources_of

UNDO = "imports.undo_import"
# Few enough that the desk's own writes never wait long behind a batch.
BATCH = 200
Reason = Entry.Reason
M = TypeVar("M", bound=Model)


@transaction.atomic
def ask(record: Import, *, by: User | None) -> None:
    """`by` is None on the command line. Asking again takes what can be taken by then."""
    if by and not by.is_admin:
        raise NoAuthority("Only an admin can undo an import.")
    if record.uploads.filter(state=Upload.State.IMPORTING).exists():
        raise Conflict("It is still being imported. Stop it first.")
    # The command does the work itself. A worker carries on only if it is cut short.
    due_at = timezone.now() if by else lease_end()
    if Import.objects.filter(pk=record.pk, due_at=None).update(due_at=due_at, undone_by=by):
        audit.record(AuditAction.IMPORT_UNDONE, None, by=by, detail=f"{record} of {record.kind}")
        pushes.refresh_pages(pushes.Topic.UPLOADS)
        if by:
            task_queue.enqueue(UNDO, record.pk)


def take_up(pk: int) -> None:
    if Import.objects.filter(pk=pk, due_at__lte=timezone.now()).update(due_at=lease_end()):
        carry_out(Import.objects.get(pk=pk))


def carry_out(record: Import) -> None:
    """Newest first. Each batch is whole or not at all, so two at once, or a crash, do no harm."""
    this = Import.objects.filter(pk=record.pk)
    newest_first = rest = record.entries.order_by("-pk")
    while True:
        with transaction.atomic():
            this.update(due_at=lease_end())
            if not (batch := list(rest[:BATCH])):
                break
            rest = newest_first.filter(pk__lt=batch[-1].pk)
            _undo(batch)
    this.update(due_at=None, undone_at=timezone.now())
    pushes.refresh_pages(pushes.Topic.EVERYTHING)


def sweep() -> None:
    due = Import.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    task_queue.top_up(UNDO, list(due.values_list("pk", flat=True)))


def _undo(batch: Sequence[Entry]) -> None:
    kept = _tickets([each for each in batch if each.ticket_id])
    kept |= {each: why for each in batch if each.article_id and (why := _article(each))}
    kept |= {each: why for each in batch if each.order_id and (why := _order(each))}
    for reason in set(kept.values()):
        Entry.objects.filter(pk__in=[e.pk for e in kept if kept[e] == reason]).update(kept=reason)
    undone = [each for each in batch if each not in kept]
    Entry.objects.filter(pk__in=[each.pk for each in undone]).delete()
    customers = {each.after["customer_id"] for each in undone if not each.article_id}
    messages = (state for each in undone for state in each.after.get("messages", {}).values())
    customers |= {state["writer_id"] for state in messages}
    _remove_the_unused(Customer.objects.filter(pk__in=customers))


def _tickets(entries: Sequence[Entry]) -> dict[Entry, Reason]:
    rows = Ticket.objects.filter(pk__in=[each.ticket_id for each in entries])
    lock_rows(rows.order_by("pk"))
    messages = Prefetch("messages", Message.objects.only("ticket", *OF_A_MESSAGE))
    tickets = rows.select_related("customer").prefetch_related(messages).in_bulk()
    states = {pk: ticket_state(each, each.messages.all()) for pk, each in tickets.items()}
    customers = [each.customer for each in tickets.values() if each.customer]
    runs = _runs_on(customers, map(str, tickets.values()))
    # The outgoing check goes back to the notes that a run has read.
    in_runs = {key for run in runs for key in [run.subject, *sources_of(run, "ticket")]}
    kept, added = {}, []
    for entry in entries:
        if (ticket := tickets.get(entry.ticket_id)) is None:
            continue
        if in_runs & {ticket.key, ticket.pk}:
            kept[entry] = Reason.RUN
        elif states[ticket.pk] != entry.after or _is_erased(entry.before):
            kept[entry] = Reason.CHANGED
        elif entry.before is None:
            added.append(ticket.pk)
        else:
            _restore(ticket, entry.before)
            states[ticket.pk] = entry.before
    TicketText.objects.filter(pk__in=added).delete()
    Ticket.objects.filter(pk__in=added).delete()
    return kept


def _restore(ticket: Ticket, before: State) -> None:
    for message in Message.objects.filter(ticket=ticket).only(*OF_A_MESSAGE):
        if (was := before["messages"].get(str(message.pk))) is None:
            message.delete()
        elif was != message_state(message):
            Message.objects.filter(pk=message.pk).update(**was)
    updated_at = datetime.fromtimestamp(before["updated_at"], UTC)
    row = Ticket.objects.filter(pk=ticket.pk)
    participants = dict(zip(ticket.participants, before["standings"], strict=False))
    since = before["waiting_since"]
    row.update(
        customer=before["customer_id"],
        participants=participants,
        updated_at=updated_at,
        waiting_since=since and datetime.fromtimestamp(since, UTC),
    )
    search.index_ticket(row.get())
    subject_changed(ticket.key)


def _article(entry: Entry) -> Reason | None:
    article = Article.objects.select_for_update().filter(pk=entry.article_id or 0).first()
    if article is None:
        return None
    article_changed(article.pk)
    return _revert(article, entry, article_state)


def _order(entry: Entry) -> Reason | None:
    if (order := Order.objects.filter(pk=entry.order_id or 0).first()) is None:
        return None
    refunds.lock_account(order.customer)
    if order.refunds.exists() or refunds.counted([order]):
        return Reason.REFUNDED
    refunds.order_changed(order)
    return _revert(order, entry, order_state)


def _revert(row: M, entry: Entry, state_of: Callable[[M], State]) -> Reason | None:
    if state_of(row) != entry.after or _is_erased(entry.before):
        return Reason.CHANGED
    if entry.before is None:
        _history_of(type(row), [row.pk]).delete()
        row.delete()
    else:
        type(row)._default_manager.update_or_create(pk=row.pk, defaults=entry.before)
    return None


def _is_erased(before: State | None) -> bool:
    """The customer whom the row would go back to."""
    pk = (before or {}).get("customer_id")
    return pk is not None and not Customer.objects.filter(pk=pk).exists()


def _remove_the_unused(customers: QuerySet[Customer]) -> None:
    """Erasure finds a run through its customer, so one whom a run may have read stays."""
    lock_rows(customers.order_by("pk"))
    unused = _never_edited(
        customers.filter(tickets=None, orders=None, messages=None, is_relay=False)
    )
    scopes = {run.customer for run in _runs_on(unused)}
    gone = [each for each in unused if scopes.isdisjoint(names_of(each))]
    Customer.objects.filter(pk__in=[each.pk for each in gone]).delete()
    empty = Company.objects.filter(pk__in=[each.company_id for each in gone], customers=None)
    Company.objects.filter(pk__in=[each.pk for each in _never_edited(empty)]).delete()


def _runs_on(customers: Iterable[Customer], keys: Iterable[str] = ()) -> QuerySet[Mandate]:
    scopes = {name for customer in customers for name in names_of(customer)}
    runs = Mandate.objects.filter(Q(customer__in=scopes) | Q(subject__in=list(keys)))
    # A rehearsal holds nothing back. Its runs are erased once their tickets have gone.
    return runs.filter(stage=None).only("subject", "customer", "sources")


def _never_edited(rows: QuerySet[M]) -> list[M]:
    history = _history_of(rows.model, [row.pk for row in rows])
    edited = set(history.values_list("object_id", flat=True))
    return [row for row in rows if str(row.pk) not in edited]


def _history_of(model: type[Model], pks: Iterable[int]) -> QuerySet[LogEntry]:
    """In the admin site."""
    kind = ContentType.objects.get_for_model(model)
    return LogEntry.objects.filter(content_type=kind, object_id__in=list(map(str, pks)))
