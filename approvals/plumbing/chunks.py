"""Reads a whole table in flat memory, and with no read left open between chunks."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from django.db.models import Max, Model, QuerySet

SIZE = 500

Progress = Callable[[float], None]
"""Is told the share that is done."""

M = TypeVar("M", bound=Model)


def chunks(rows: QuerySet[M], progress: Progress | None = None) -> Iterator[list[M]]:
    """Rows that are added meanwhile are left out, so that it ends."""
    last = rows.model._default_manager.aggregate(last=Max("pk"))["last"] or 0
    rows = rest = rows.filter(pk__lte=last).order_by("pk")
    while chunk := list(rest[:SIZE]):
        yield chunk
        rest = rows.filter(pk__gt=chunk[-1].pk)
        if progress:
            progress(chunk[-1].pk / max(last, 1))
