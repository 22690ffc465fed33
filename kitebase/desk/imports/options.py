"""What a person can say about the files of an import, by command or on the page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import transaction

from kitebase.desk.imports.readers.amounts import Mark
from kitebase.desk.imports.readers.dates import Order


@dataclass(frozen=True)
class Options:
    dry_run: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """The heading of each column that isn't called by a usual name."""
    order: Order | None = None
    mark: Mark | None = None
    staff_only: bool = False
    base_url: str = ""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with transaction.atomic():
            yield
            if self.dry_run:
                transaction.set_rollback(True)
