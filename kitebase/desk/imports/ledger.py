"""Writes down what an import changes, so that it can be undone."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from django.db import transaction

from approvals import audit
from approvals.audit import AuditAction
from approvals.models import User
from approvals.plumbing import pushes
from kitebase.desk.imports.models import Entry, Import
from kitebase.desk.models import Article, Message, Order, Ticket

State = dict[str, Any]
"""All that an import or a person can change of a row. It holds no customer's words."""
OF_A_MESSAGE = ("kind", "shareable", "automatic", "writer_id", "place")


@dataclass(frozen=True)
class Ledger:
    record: Import | None
    """A dry run has none."""

    @classmethod
    @transaction.atomic
    def begin(cls, kind: str, *, by: User | None) -> Self:
        record = Import.objects.create(kind=kind, by=by)
        audit.record(AuditAction.IMPORT_BEGUN, None, by=by, detail=f"{record} of {kind}")
        return cls(record)

    @property
    def dry_run(self) -> bool:
        return self.record is None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with transaction.atomic():
            yield
            if self.dry_run:
                transaction.set_rollback(True)

    def write(self, entries: Sequence[Entry]) -> None:
        """Call it in the transaction that makes the changes."""
        if self.record:
            for entry in entries:
                entry.record = self.record
            Entry.objects.bulk_create(entries)

    def end(self, summary: str) -> None:
        if self.record:
            Import.objects.filter(pk=self.record.pk).update(summary=summary)
            pushes.refresh_pages(pushes.Topic.UPLOADS)


def ticket_state(ticket: Ticket, messages: Iterable[Message]) -> State:
    return {
        "status": ticket.status,
        "assignee_id": ticket.assignee_id,
        "customer_id": ticket.customer_id,
        "updated_at": ticket.updated_at.timestamp(),
        "waiting_since": ticket.waiting_since and ticket.waiting_since.timestamp(),
        "spam": ticket.spam,
        "labels": [ticket.priority, ticket.topic, ticket.language],
        # In the order in which they joined. Their addresses would outlive an erasure.
        "standings": list(ticket.participants.values()),
        "messages": {str(each.pk): message_state(each) for each in messages},
    }


def message_state(message: Message) -> State:
    return {name: getattr(message, name) for name in OF_A_MESSAGE}


def article_state(article: Article) -> State:
    return {name: getattr(article, name) for name in ("title", "body", "public", "url")}


def order_state(order: Order) -> State:
    total = f"{order.total:.3f}"
    return {"customer_id": order.customer_id, "total": total, "currency": order.currency}
