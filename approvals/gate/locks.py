"""The lock on a mandate, under which all of its proposals move."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.db.models import QuerySet, Subquery

from approvals import audit
from approvals.gate import controls
from approvals.models import Mandate, Proposal
from approvals.plumbing import log_context, pushes
from approvals.plumbing.statements import compiled, first

RUNNING_RECORD = (
    *("seen", "sources", "read_private", "closed_tools", "resumed_after"),
    *("allowances", "cost_micros", "tokens", "cancelled_at", "holder_id"),
)

Annotations = Callable[..., Mapping[str, Subquery]]


@contextmanager
def locked(mandate_id: int, *values: object, also: Annotations = dict) -> Iterator[Mandate]:
    """A transaction that holds a mandate. Take it before any other row lock.

    What the block assigns to the mandate's `RUNNING_RECORD` is saved once, as it ends.
    `also(*values)` is fetched with it, and is `compiled`.
    """
    with log_context.about(run=mandate_id), audit.atomic():
        mandate = first(_fetch(mandate_id, *values, also=also, if_free=True))
        if mandate is None:
            # What a statement fetches beside a row is from before its wait for that row's lock.
            lock_rows(Mandate.objects.filter(pk=mandate_id))
            if (mandate := first(_fetch(mandate_id, *values, also=also, if_free=False))) is None:
                raise Mandate.DoesNotExist
        before = {name: getattr(mandate, name) for name in RUNNING_RECORD}
        with controls.as_fetched_with(mandate):
            yield mandate
        if changed := [name for name, old in before.items() if getattr(mandate, name) != old]:
            mandate.save(update_fields=changed)
            pushes.refresh_pages(pushes.run(mandate_id))


@contextmanager
def locked_proposal(proposal: Proposal) -> Iterator[Proposal]:
    """A fresh copy of the proposal, which nothing else can move meanwhile."""
    with locked(proposal.mandate_id) as mandate:
        yield mandate.calls[mandate.calls.index(proposal)]


def lock_rows(rows: QuerySet[Any]) -> None:
    """For a tool. Outside a transaction its call is only being previewed, and holds no one up."""
    if connection.in_atomic_block and connection.features.has_select_for_update:
        list(
            rows.select_related(None).select_for_update(no_key=True, of=["self"]).values_list("pk")
        )


@compiled
def _fetch(pk: int, *values: object, also: Annotations, if_free: bool) -> QuerySet[Mandate]:
    row = Mandate.objects.filter(pk=pk).select_related("requester")
    row = row.annotate(**controls.COLUMNS, **also(*values))
    return row.select_for_update(no_key=True, of=["self"], skip_locked=True) if if_free else row
