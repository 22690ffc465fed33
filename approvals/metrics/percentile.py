"""A percentile by nearest rank, as an aggregate on either database."""

import math
from typing import Any

from django.db.models import Aggregate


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
        rank = math.ceil(len(self.values) * self.percent / 100)
        return sorted(self.values)[rank - 1] if rank else None
