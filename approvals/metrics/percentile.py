"""A percentile by nearest rank, in Python or as an aggregate on either database."""

import math
from collections.abc import Collection
from typing import Any, TypeVar

from django.db.models import Aggregate

Number = TypeVar("Number", bound=float)


def nearest_rank(values: Collection[Number], percent: int) -> Number | None:
    rank = math.ceil(len(values) * percent / 100)
    return sorted(values)[rank - 1] if rank else None


class Percentile(Aggregate):
    """Always a value that really occurred. NULLs are left out."""

    template = "PERCENTILE_DISC(%(percent)s / 100.0) WITHIN GROUP (ORDER BY %(expressions)s)"

    def __init__(self, column: str, percent: int) -> None:
        super().__init__(column, percent=percent)

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        connection.ensure_connection()
        connection.connection.create_aggregate("NEAREST_RANK", 2, _NearestRank)
        template = "NEAREST_RANK(%(expressions)s, %(percent)s)"
        return self.as_sql(compiler, connection, template=template, **context)


class _NearestRank:
    def __init__(self) -> None:
        self.values: list[int] = []
        self.percent = 0

    def step(self, value: int | None, percent: int) -> None:
        self.percent = percent
        if value is not None:
            self.values.append(value)

    def finalize(self) -> int | None:
        return nearest_rank(self.values, self.percent)
