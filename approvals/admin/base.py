"""What the record's admin pages share: no one can change them, and none reads a whole table."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Min, Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from approvals.views.paging import ShortPaginator


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class HoppingQuerySet(QuerySet[Any]):
    def datetimes(self, field_name: str, kind: str, *args: Any, **kwargs: Any) -> Any:
        """For the date hierarchy: one look at the index for each period, not a scan of them all."""
        found, rest = [], self
        while first := rest.aggregate(first=Min(field_name))["first"]:
            found.append(start := _start_of(kind, timezone.localtime(first)))
            longer = timedelta(days={"year": 366, "month": 31, "day": 1}[kind])
            rest = self.filter(**{f"{field_name}__gte": _start_of(kind, start + longer)})
        return found


class RecordAdmin(ReadOnly, admin.ModelAdmin[Any]):
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ["-pk"]
    sortable_by = ()
    list_per_page = 50

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return HoppingQuerySet(self.model).order_by(*self.ordering)

    def get_paginator(
        self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any
    ) -> ShortPaginator:
        return ShortPaginator(queryset, per_page, request.GET.get("p"))

    def get_view_on_site_url(self, obj: Model | None = None) -> str | None:
        address = getattr(obj, "get_absolute_url", None)
        return address() if address else None


def story_link(kind: str, key: object, label: object = "Read the story") -> str:
    return format_html('<a href="{}">{}</a>', reverse("admin:story", args=[kind, key]), label)


def _start_of(kind: str, moment: datetime) -> datetime:
    wider = {"year": {"month": 1, "day": 1}, "month": {"day": 1}, "day": {}}[kind]
    return moment.replace(hour=0, minute=0, second=0, microsecond=0, **wider)  # type: ignore[arg-type]
