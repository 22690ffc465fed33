"""Runs in Django admin, to read only."""

from django.contrib import admin

from agent.models import Run, Turn
from approvals.admin.base import ReadOnly, story_link
from approvals.admin.search import Searchable


class TurnInline(ReadOnly, admin.StackedInline[Turn, Run]):
    model = Turn


@admin.register(Run)
class RunAdmin(Searchable):
    list_display = ["pk", "mandate__subject", "mandate__requester", "status", "model", "story"]
    list_filter = ["status"]
    list_select_related = ["mandate__requester"]
    people_columns = ("mandate__requester",)
    readonly_fields = ["story"]
    inlines = [TurnInline]

    def story(self, run: Run) -> str:
        return story_link("run", run.pk)
