"""Says which run and proposal a log entry is about."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType

from django.db import transaction

logger = logging.getLogger("approvals.events")

ids: ContextVar[Mapping[str, int]] = ContextVar("ids", default=MappingProxyType({}))


@contextmanager
def about(**more: int | None) -> Iterator[None]:
    """Whatever is logged in the block carries these ids. A run has the id of its mandate."""
    token = ids.set({**ids.get(), **{name: pk for name, pk in more.items() if pk is not None}})
    try:
        yield
    finally:
        ids.reset(token)


def announce(action: str, **named: int | None) -> None:
    """Log an audit event once it has committed."""

    def log() -> None:
        with about(**named):
            logger.info(action)

    if logger.isEnabledFor(logging.INFO):
        transaction.on_commit(log)
