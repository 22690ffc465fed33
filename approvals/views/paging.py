"""Pages through a list without counting all of it."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.functional import cached_property

PAGE_SIZE = 50
COUNTED_AHEAD = 1_000


class ShortPaginator(Paginator[Any]):
    """Counts only a little way past the page that is wanted."""

    def __init__(self, rows: QuerySet[Any], per_page: int, wanted: str | None) -> None:
        super().__init__(rows, per_page)
        self.wanted = int(wanted[:7]) if wanted and wanted.isdecimal() else 1
        self._horizon = (max(self.wanted, 1) - 1) * per_page + COUNTED_AHEAD
        self._in_sight = rows.order_by().values("pk")[: self._horizon]

    @cached_property
    def count(self) -> int:
        return self._in_sight.count()

    @property
    def has_more(self) -> bool:
        return self.count == self._horizon


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = PAGE_SIZE) -> Page[Any]:
    paginator = ShortPaginator(rows, size, request.GET.get("page"))
    return paginator.get_page(paginator.wanted)
