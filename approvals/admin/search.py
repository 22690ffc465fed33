"""Search and filters for tables that are too large to scan."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from approvals.admin.base import RecordAdmin
from approvals.audit.actions import AuditAction, Topic
from approvals.models import Mandate, User
from approvals.plumbing.text import clean
from approvals.policy.terms import Ruling
from approvals.tools import registered


class Searchable(RecordAdmin):
    """Each word is looked up first, so that the big table is only ever read by an index."""

    search_fields = ["id"]
    search_help_text = "A ticket's key, a username or an id."
    mandate_column = "mandate"
    people_columns: tuple[str, ...] = ()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        for word in clean(search_term).split()[:5]:
            found = self.meaning(word)
            queryset = queryset.filter(found) if found else queryset.none()
        return queryset, False

    def meaning(self, word: str) -> Q:
        found = Q(pk=int(word)) if word.isdecimal() and len(word) < 19 else Q()
        if mandates := list(
            Mandate.objects.filter(subject=word.upper()).values_list("pk", flat=True)
        ):
            found |= Q(**{f"{self.mandate_column}__in": mandates})
        for person in User.objects.filter(username__iexact=word):
            for column in self.people_columns:
                found |= Q(**{column: person})
        return found


class FixedFilter(admin.SimpleListFilter):
    """Its choices come from the code, where Django would scan the table for them."""

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        return queryset.filter(**{str(self.parameter_name): clean(value)}) if value else queryset


class ToolFilter(FixedFilter):
    title = parameter_name = "tool"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in sorted(registered())]


class VerdictFilter(FixedFilter):
    title = parameter_name = "verdict"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(ruling, ruling.capitalize()) for ruling in Ruling]


class TopicFilter(admin.SimpleListFilter):
    title = parameter_name = "topic"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(topic, topic) for topic in Topic]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        actions = [action for action in AuditAction if action.topic == self.value()]
        return queryset.filter(action__in=actions) if actions else queryset
